"""Whatever one source does, the rest is published."""

import dataclasses
import random

import pytest

from connectors.journal import Capture, Snapshot
from connectors.kernelbench import CONNECTOR as KERNELBENCH
from connectors.rows import Sighting, User
from connectors.sol_execbench.kernel import KernelNight
from pipelines.etl import steps
from pipelines.etl.hold_back import MAX_CAPTURES, find_culprits
from pipelines.sources import BY_NAME
from tests.support.upstreams import EAGER, timings

RELU = "SELECT latency_ns FROM runs WHERE external_id = 'Lab/torch/level1/1_ReLU.py'"
SOL_RUNS = "SELECT count(*) FROM runs WHERE source = 'sol-execbench'"
TABLES = ("runs", "ranks", "exclusions", "changes", "notices", "manifests", "ingests")


def spoil_record(**changes):
    def spoil(batch):
        batch.records[0] = batch.records[0]._replace(**changes)

    return spoil


FAULTS = {
    "ZeroDivisionError": lambda batch: 1 / 0,
    "ConversionException": spoil_record(observed_at="never"),
    "intervals_ordered": spoil_record(latency_ns=0),
    "references_resolve": spoil_record(run_digest="sha256:none"),
    "records_accounted_for": lambda batch: batch.sightings.append(Sighting("x", "unseen")),
    "relation held_records": lambda batch: batch.records.append(
        batch.records[0]._replace(reason="failed")
    ),
    "relation counted_records": lambda b: b.records.append(
        b.records[0]._replace(record_key="twin")
    ),
    "relation held_users": lambda b: b.replace("user_history", "u", [User(1, "a"), User(1, "b")]),
}


@pytest.fixture
def spoil(monkeypatch):
    """Spoils KernelBench's batch on the nights when its ReLU takes 0.4 ms."""

    def install(fault):
        def normalize(*arguments):
            for batch in KERNELBENCH.normalize(*arguments):
                if any(record.latency_ns == 400_000 for record in batch.records):
                    fault(batch)
                yield batch

        connector = dataclasses.replace(KERNELBENCH, normalize=normalize)
        spoilt = BY_NAME["kernelbench"]._replace(connector=connector)
        monkeypatch.setitem(BY_NAME, "kernelbench", spoilt)

    return install


@pytest.mark.parametrize("named", FAULTS)
def test_a_bad_night_is_held_back_for_its_source_alone(both, site, repository, spoil, named):
    spoil(FAULTS[named])
    site.enter(1, 1, 0.01)
    repository.commit("2026-02-01T00:00:00Z", {EAGER: timings(relu=0.4)})
    [failure] = both.ingest()
    assert failure.startswith("the ingest is held back") and named in failure
    assert both.rows("SELECT source FROM runs") == [("sol-execbench",)]


def test_status_tells_rebuild_agrees_and_the_next_good_night_clears(both, repository, spoil):
    both.ingest()
    spoil(FAULTS["intervals_ordered"])
    repository.commit("2026-02-01T00:00:00Z", {EAGER: timings(relu=0.4)})
    both.ingest()
    status = both.invoke("status")
    assert status.exit_code == 1
    assert "intervals_ordered" in status.stdout and "Lab/" in status.stdout
    assert both.value(RELU) == 500_000
    repository.commit("2026-03-01T00:00:00Z", {EAGER: timings(relu=0.3)})
    assert both.ingest() == []
    assert both.value(RELU) == 300_000
    published = both.tables(*TABLES)
    both.rebuild()
    assert both.tables(*TABLES) == published


def test_rebuild_does_not_drop_a_published_night_unasked(kb, repository, spoil):
    kb.ingest()
    repository.commit("2026-02-01T00:00:00Z", {EAGER: timings(relu=0.4)})
    kb.ingest()
    spoil(FAULTS["references_resolve"])
    refused = kb.invoke("rebuild")
    assert refused.exit_code == 1 and "ingest 2 was published before" in refused.stderr
    assert kb.value(RELU) == 400_000
    assert kb.invoke("rebuild", "--accept-loss").exit_code == 0
    assert kb.value(RELU) == 500_000


def test_one_kernel_is_held_back_alone(sol, site, monkeypatch):
    apply = KernelNight.apply

    def fail_for_the_first(night, *rest):
        return 1 / 0 if night.scope == "kernel/1" else apply(night, *rest)

    monkeypatch.setattr(KernelNight, "apply", fail_for_the_first)
    site.enter(1, 1, 0.01)
    site.enter(2, 1, 0.02)
    [failure] = sol.ingest()
    assert failure.startswith("kernel/1 is held back") and "ZeroDivisionError" in failure
    assert sol.column("SELECT kernel_id FROM runs") == [2]
    monkeypatch.setattr(KernelNight, "apply", lambda *arguments: 1 / 0)
    assert "ingest 1 was published before" in sol.invoke("rebuild").stderr
    monkeypatch.undo()
    assert sol.ingest() == []
    assert sol.value(SOL_RUNS) == 2


def test_a_pass_finds_a_fault_that_a_later_night_has_mended(sol, site, monkeypatch):
    apply, row = KernelNight.apply, site.enter(1, 1, 0.01)

    def give_the_first_twice(night, *rest):
        apply(night, *rest)
        night._batch.records += [r for r in night._batch.records if r.latency_ms == 0.01]

    monkeypatch.setattr(KernelNight, "apply", give_the_first_twice)
    steps.snapshot(sol.settings, BY_NAME["sol-execbench"])
    row["latency_ms"] = 0.02
    assert sol.ingest() == []
    held_back = "SELECT ingest_id, scope FROM notices WHERE kind = 'held_back'"
    assert sol.rows(held_back) == [(1, "kernel/1")]
    assert sol.column("SELECT latency_ms FROM record_history") == [0.02]


@pytest.mark.parametrize("damaged", ["journal/*", "packs/*.pack"])
def test_a_night_damaged_before_its_load_costs_that_night(sol, site, damaged):
    site.enter(1, 1, 0.01)
    steps.snapshot(sol.settings, BY_NAME["sol-execbench"])
    [path] = sol.folder.archive.root.glob(damaged)
    path.write_bytes(b"damaged")
    steps.publish(sol.folder)
    assert sol.ingest() == []
    assert sol.value(SOL_RUNS) == 1
    message = sol.value("SELECT min(message) FROM notices WHERE kind = 'held_back'")
    assert "Restore it from a back-up" in message


def test_a_damaged_index_costs_no_night(sol, site):
    site.enter(1, 1, 0.01)
    steps.snapshot(sol.settings, BY_NAME["sol-execbench"])
    [path] = sol.folder.archive.root.glob("packs/*.index")
    path.write_bytes(b"damaged")
    steps.publish(sol.folder)
    assert sol.value(SOL_RUNS) == 1


def test_a_night_that_memory_cannot_hold_waits_and_stops_no_other(both, site, repository, spoil):
    shortages = [MemoryError()]

    def run_short(batch):
        for error in shortages:
            raise error

    spoil(run_short)
    site.enter(1, 1, 0.01)
    repository.commit("2026-02-01T00:00:00Z", {EAGER: timings(relu=0.4)})
    [failure] = both.ingest()
    assert failure.startswith("cannot be loaded")
    assert both.value(SOL_RUNS) == 1
    shortages.clear()
    steps.publish(both.folder)
    assert both.value(RELU) == 400_000


def test_a_garbled_open_journal_stops_no_source(sol, site):
    sol.ingest()
    killed = sol.folder.archive.root / "journal/000000_20260101T000000000000Z_kernelbench.jsonl"
    killed.write_text("garbled\n")
    assert sol.ingest() == []


def test_any_fault_of_a_fetch_is_its_sources_alone(both, site, monkeypatch):
    monkeypatch.setattr("connectors.kernelbench.fetch.read_repository", lambda *arguments: 1 / 0)
    site.enter(1, 1, 0.01)
    assert both.ingest() == ["ZeroDivisionError('division by zero')"]
    assert both.value(SOL_RUNS) == 1


def test_a_view_with_a_row_too_many_is_not_published(sol, site):
    site.enter(1, 1, 0.01)
    sol.ingest()
    with steps.draft(sol.folder) as connection:
        connection.execute("INSERT INTO user_history FROM user_history")
    with pytest.raises(steps.BrokenInvariant, match="2 rows for 1 runs, subject the view"):
        steps.publish(sol.folder)
    assert sol.ingest() == []
    assert sol.value(SOL_RUNS) == 1


def test_exactly_the_culprits_are_found():
    chance = random.Random(3)
    for _ in range(200):
        scopes = [str(number) for number in range(chance.randint(2, 40))]
        bad = set(chance.sample(scopes, chance.randint(0, min(len(scopes), MAX_CAPTURES + 2))))
        clash = sorted(chance.sample(scopes, 2), key=int)

        def fault_of(snapshot, bad=bad, clash=clash):
            present = {capture.scope for capture in snapshot.captures}
            return "fault" if present & bad or present >= {*clash} else None

        snapshot = Snapshot(1, "", "", "", None, captures=[Capture(s, {}, {}) for s in scopes])
        expected = bad if bad & {*clash} else bad | {clash[1]}
        found = find_culprits(snapshot, "fault", fault_of)
        if len(expected) > MAX_CAPTURES:
            assert found is None
        else:
            assert {held.scope for held in found[1]} == expected
            assert [c.scope for c in found[0].captures] == [s for s in scopes if s not in expected]
