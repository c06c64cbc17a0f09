"""Ingesting at another ref, and into a folder that an earlier reader loaded."""

from pipelines.etl import steps
from tests.support.upstreams import EAGER, timings

RETIREMENTS = "SELECT message FROM notices WHERE kind = 'retired'"
CURRENT = "SELECT run_digest FROM runs WHERE 'retired' NOT IN flags ORDER BY 1"


def test_an_older_ref_says_what_it_retires_and_the_way_back(kb, repository):
    old = repository.commit("2026-01-02T00:00:00Z", {"README.md": "Timed on Lab."})
    new_host = EAGER.replace("Lab", "New")
    repository.commit("2026-02-01T00:00:00Z", {new_host: timings(0.1), EAGER: timings(0.4)})
    kb.ingest()
    today = kb.column(CURRENT)
    assert (len(today), kb.column(RETIREMENTS)) == (6, [])
    kb.configure(kernelbench_ref=old)
    assert kb.ingest() == []
    [message] = kb.column(RETIREMENTS)
    assert "retires 2 runs, whose timing files it lacks, and supersedes 1." in message
    assert "--kernelbench-ref main`" in message
    kb.configure(kernelbench_ref="main")
    kb.ingest()
    assert kb.column(CURRENT) == today


def test_a_newer_ref_that_deleted_a_host_does_not_advise_going_back(kb, repository):
    new_host = EAGER.replace("Lab", "New")
    kb.configure(
        kernelbench_ref=repository.commit("2026-01-02T00:00:00Z", {new_host: timings(0.1)})
    )
    kb.ingest()
    repository.commit("2026-02-01T00:00:00Z", {new_host: None})
    kb.configure(kernelbench_ref="main")
    kb.ingest()
    [message] = kb.column(RETIREMENTS)
    assert "retires 2 runs" in message and "go back" not in message


def test_unchanged_files_are_read_again_after_an_earlier_reader(kb):
    kb.ingest()
    tensors = kb.tables("tensors", "runs")
    [capture] = kb.folder.journal.read(kb.folder.journal.sealed()[-1]).captures
    with steps.draft(kb.folder) as connection:
        connection.execute("UPDATE scope_states SET fingerprint = ?", [capture.fingerprint()])
        connection.execute("UPDATE argument_history SET dtype = 'misread'")
    kb.ingest()
    assert kb.tables("tensors", "runs") == tensors
