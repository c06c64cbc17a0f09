"""People query the published file while the nightly replaces it."""

import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

from warehouse.store import Store

pytestmark = pytest.mark.slow

ANALYST = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read-only")
for query in sys.stdin:
    print(connection.execute(query).fetchall(), flush=True)
"""
POLLER = """
import duckdb, select, sys
while not select.select([sys.stdin], [], [], 0)[0]:
    with duckdb.connect(sys.argv[1], read_only=True) as connection:
        counts = "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM ranks)"
        print(*connection.execute(counts).fetchone(), flush=True)
"""


def python(script, *arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", script, *arguments], text=True, **pipes)


@contextmanager
def analyst(project, mode):
    """Ends by being killed, which leaves its write-ahead log behind."""
    with python(ANALYST, project.folder.store.published, mode) as process:

        def ask(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        try:
            yield ask
        finally:
            process.kill()


@pytest.mark.parametrize("mode", ["read-only", "read-write"])
def test_open_file_neither_blocks_nor_damages(sol, site, mode):
    site.enter(1, 1, 0.01)
    sol.ingest()
    with analyst(sol, mode) as ask:
        assert ask("SELECT count(*) FROM runs") == "[(1,)]"
        if mode == "read-write":
            ask("CREATE TABLE mine AS FROM runs; DELETE FROM internal.manifest_store; CHECKPOINT")
        assert sol.invoke("show", "submission/1").exit_code == 0
        site.enter(1, 2, 0.02)
        assert sol.ingest() == []
        assert ask("SELECT count(*) FROM ranks") == "[(1,)]"
        if mode == "read-write":
            assert ask("DELETE FROM internal.record_history") == "[(1,)]"
    for _ in range(2):
        assert sol.value("SELECT count(*) FROM runs JOIN manifests ON digest = run_digest") == 2
        assert sol.rows("FROM duckdb_tables() WHERE table_name = 'mine'") == []
        sol.ingest()
    copies = list((sol.data_dir / "warehouse").rglob("*.duckdb"))
    assert len(copies) == 2 + (mode == "read-write")


def test_readers_never_see_half_a_load(sol, site, monkeypatch):
    # These ingests skip the report, during which a client has time to open the old copy.
    monkeypatch.setattr(Store, "clear_old_generations", lambda store: None)
    sol.ingest()
    with python(POLLER, sol.folder.store.published) as poller:
        seen = [poller.stdout.readline().strip()]
        for night in range(4):
            for kernel_id in (1, 2):
                for user_id in range(5):
                    site.enter(kernel_id, user_id, 0.1 - night / 100)
            sol.ingest()
        seen += poller.communicate("stop")[0].splitlines()
    assert poller.returncode == 0
    assert len(set(seen)) > 2
    assert set(seen) <= {f"{count} {count}" for count in range(0, 41, 10)}


def test_two_ingests_take_turns(both, site):
    site.enter(1, 1, 0.01)
    with both.folder.lock():
        processes = [both.start("ingest"), both.start("ingest")]
        for process in processes:
            assert any("waiting for another ingest" in line for line in process.stderr)
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0]
    sources = both.column("SELECT source FROM ingests ORDER BY ingest_id")
    assert {*sources[:2]} == {*sources[2:]} == {"kernelbench", "sol-execbench"}
    assert both.value("SELECT count(*) FROM changes WHERE change = 'new_result'") == 5


def test_attach_as_the_docs_advise(kb, tmp_path):
    kb.ingest()
    with duckdb.connect(tmp_path / "mine.duckdb") as mine:
        mine.execute(f"ATTACH '{kb.folder.store.published}' AS k (READ_ONLY); USE k")
        mine.execute("CREATE TABLE mine.favourites AS FROM ranks_as_of(now())")
    kb.ingest()
    with duckdb.connect(tmp_path / "mine.duckdb") as mine:
        assert mine.sql("SELECT count(*) FROM favourites").fetchall() == [(4,)]


@pytest.mark.plain_duckdb
def test_file_has_the_storage_format_that_duckdb_1_reads(kb):
    kb.ingest()
    kb.ingest()
    tags = kb.value("SELECT tags FROM duckdb_databases() WHERE NOT internal")
    assert tags["storage_version"] == "v1.0.0+"
