"""Hold a rebuild, which loads many nights in one pass, to what the nights gave one by one."""

from unittest import mock

from warehouse import checks
from warehouse.catalog import declarations

_COMPARED = [table.name for table in declarations("tables")]


def assert_rebuilt_alike(project):
    """In every stored table. Returns how many of the leaderboard's nights each pass had."""
    tables = project.tables(*_COMPARED, "manifests")
    nights = {*project.column("SELECT ingest_id FROM ingests WHERE source = 'sol-execbench'")}
    for generation in {path.resolve() for path in project.data_dir.rglob("*.duckdb")}:
        generation.unlink()
    with mock.patch.object(checks, "require_sound", wraps=checks.require_sound) as checked:
        project.rebuild()
    for name, rows in project.tables(*tables).items():
        assert rows == tables[name], name
    passes = dict.fromkeys(tuple(call.args[1]) for call in checked.call_args_list)
    loaded = [ids for ids in passes if ids[0] in nights]
    assert sum(map(len, loaded)) == len(nights), "a pass failed, and its nights were loaded alone"
    return [len(ids) for ids in loaded]
