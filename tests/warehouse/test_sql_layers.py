"""Each layer of SQL reads only those below it, and only staging reads the stored tables."""

import re

import pytest

from pipelines.report.document import QUERIES
from pipelines.sources import SOURCES
from warehouse.catalog import LAYERS, SQL_FOLDER, declarations

NAMES = {layer: {each.name for each in declarations(layer)} for layer in LAYERS}
# These write the stored tables, or declare others in their place.
WRITERS = ("load", "spell", "rewind", "shareable")
STATEMENTS = [path for path in (SQL_FOLDER / "statements").iterdir() if path.name not in WRITERS]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("staging", ("core", "marts")),
        ("core", ("tables", "marts")),
        ("marts", ("tables",)),
        *(pytest.param(path, ("tables",), id=path.name) for path in (QUERIES, *STATEMENTS)),
    ],
)
def test_a_layer_reads_only_those_below(folder, forbidden):
    names = set().union(*(NAMES[layer] for layer in forbidden))
    read = {each.name: each.reads for each in declarations(folder)}
    assert any(found & set().union(*NAMES.values()) for found in read.values())
    assert {name: found & names for name, found in read.items() if found & names} == {}


def test_core_names_no_source():
    sources = "|".join(name for source in SOURCES for name in source.row_sources)
    naming = re.compile(rf"'({sources}|local)\b", re.IGNORECASE)
    assert any(naming.search(view.sql) for view in declarations("marts"))
    assert [view.name for view in declarations("core") if naming.search(view.sql)] == []


def test_only_staging_tells_held_rows_from_removed_ones():
    above = [each for folder in ("core", "marts", QUERIES) for each in declarations(folder)]
    assert [each.name for each in above if "removed_by IS" in each.sql] == []
