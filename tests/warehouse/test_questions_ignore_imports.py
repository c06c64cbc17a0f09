import shutil

import duckdb

from warehouse import schema
from warehouse.catalog import declarations, statement

CALLS = {
    "head_to_head": "(1, 2)",
    "head_to_head_summary": "(1, 2)",
}
# The worst that an import could be: the same operations and users, faster and later.
# Every import is a timing, and so has a host.
IMPORT_EVERYTHING = """
    INSERT INTO record_history SELECT * REPLACE (
        'local' AS source, 'local/' || scope AS scope, -version AS version, 99 AS added_by,
        'local/' || record_key AS record_key, 'local/' || run_digest AS run_digest,
        'local/' || comparison_key AS comparison_key, latency_ns // 2 AS latency_ns,
        coalesce(host, 'Lab') AS host, 'v9' AS stack, ['unknown_gpu'] AS flags
    ) FROM record_history;
    INSERT INTO operation_history
        SELECT * REPLACE ('local' AS source, 'local/' || scope AS scope) FROM operation_history;
    INSERT INTO change_log SELECT * REPLACE (99 AS ingest_id, 'local' AS source) FROM change_log;
    INSERT INTO ingest_log SELECT * REPLACE (
        99 AS ingest_id, 'local' AS source,
        '2999-01-01'::TIMESTAMPTZ AS started_at, '2999-01-01'::TIMESTAMPTZ AS published_at
    ) FROM ingest_log LIMIT 1;
"""


def test_imports_alter_no_public_answer(both, site, tmp_path):
    for user, latency_ms in ((1, 0.01), (2, 0.003)):
        site.enter(1, user, latency_ms)
        both.ingest()
    questions = ["changes_since('2020-01-01')", "doubtful_runs"] + [
        each.name + CALLS.get(each.name, "")
        for each in (*declarations("marts/contests"), *declarations("marts/timings"))
        if each.kind != "MACRO"
    ]
    before = both.tables(*questions)
    copy = shutil.copyfile(both.data_dir / "kernelrank.duckdb", tmp_path / "copy.duckdb")
    with duckdb.connect(copy) as connection:
        schema.use(connection, "copy")
        connection.execute(IMPORT_EVERYTHING + statement("store_ranks"))
        assert connection.execute("FROM runs NATURAL JOIN ranks WHERE source = 'local'").fetchall()
        after = {q: connection.execute(f"FROM {q} ORDER BY ALL").fetchall() for q in questions}
    assert after == before
