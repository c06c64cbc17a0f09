"""Each type of record is stored in the one table, and comes back as it was given."""

from datetime import UTC, datetime

import duckdb
import pytest

from connectors.batch import Batch
from connectors.rows import Entry, Timing, parameters_of
from connectors.sol_execbench.rows import SolEntry
from connectors.workers.changes import changes_of
from warehouse import schema
from warehouse.load import Ingest, Load
from warehouse.recall import Recall

AT = "2026-05-21T01:19:00.934Z"
ENTRY = Entry("entries", "e", "1", "op", "raw", user_id=2**53 + 1, submitted_at=AT, flags=("a",))
TIMING = Timing("timings", "t", "2", "op", "raw", host="lab", peak_memory_mb=1.5, latency_ns=7)
SOL_ENTRY = SolEntry("sol", "s", "3", "op", "raw", sol_score=0.5, was_on_board=True, alias_id="4")


@pytest.fixture(scope="module")
def stored():
    with duckdb.connect() as connection:
        schema.create(connection)
        now = datetime(2026, 6, 1, tzinfo=UTC)
        load = Load(connection, [Ingest(1, "source", "journal", "address", now, now, "{}")], None)
        for records in ([ENTRY, TIMING], [SOL_ENTRY]):
            load.apply(*changes_of([(1, Batch(records))]))
        yield connection


@pytest.mark.parametrize("record", [ENTRY, TIMING, SOL_ENTRY], ids=lambda record: record.scope)
def test_memory_gives_a_record_back_as_its_own_type(stored, record):
    [recalled] = Recall(stored, "source").records(type(record), [record.scope])
    assert (type(recalled), recalled) == (type(record), record)


def test_the_fields_that_a_type_lacks_are_stored_empty(stored):
    query = "SELECT host, user_id, sol_score, was_on_board FROM record_history ORDER BY version"
    assert stored.sql(query).fetchall() == [
        (None, 2**53 + 1, None, False),
        ("lab", None, None, False),
        (None, None, 0.5, True),
    ]


def test_a_field_of_another_type_is_refused():
    with pytest.raises(TypeError, match="host"):
        ENTRY._replace(host="lab")
    with pytest.raises(TypeError, match="host"):
        Timing("timings", "t", "2", "op", "raw")


def test_parameters_are_the_sizes_and_the_scalars_as_a_manifest_spells_them():
    spelled = parameters_of({"n": 8}, {"stride": 2.0, "eps": 1e-5, "causal": True})
    assert spelled == '{"causal":true,"eps":0.00001,"n":8,"stride":2}'
    assert parameters_of({"n": 8}, {}) is None
