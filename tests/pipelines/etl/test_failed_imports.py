"""An import that fails leaves nothing behind."""

import errno
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from connectors.storage.publications import Publications
from pipelines.etl import import_publishing, importing, loading, steps
from pipelines.sources import BY_NAME, IMPORTS
from tests.connectors.liger.files import csv_text, speed
from tests.support.damage import archived
from warehouse import checks, ranks
from warehouse.store import Store

OWN_RUNS = "SELECT count(*) FROM runs WHERE source = 'local'"


@pytest.fixture
def command(sol, site, tmp_path):
    site.enter(1, 1, 0.01)
    sol.ingest()
    (tmp_path / "own.csv").write_text(csv_text([speed()]))
    return "import", "liger", str(tmp_path / "own.csv"), "--host=big"


@pytest.mark.parametrize(
    ("owner", "step", "error", "said"),
    [
        (checks, "require_sound", MemoryError(), "not enough memory"),
        (ranks, "recompute_if_stale", MemoryError(), "not enough memory"),
        (Publications, "record", OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "No space"),
    ],
)
def test_a_failure_at_any_step(sol, command, monkeypatch, owner, step, error, said):
    def fail(*_):
        raise error

    before = archived(sol, "**/*")
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, fail)
        result = sol.invoke(*command)
    assert result.exit_code == 1 and said in result.stderr
    assert archived(sol, "**/*") == before
    assert sol.ingest() == []
    assert sol.value(OWN_RUNS) == 0


def test_a_fetch_does_not_wait_for_an_import(sol, site, command, monkeypatch):
    sol.configure(lock_wait_seconds=0.1)
    site.enter(1, 2, 0.02)
    sources, recompute = [BY_NAME["sol-execbench"]], ranks.recompute_if_stale

    def fetch_meanwhile(connection):
        if sources:
            with ThreadPoolExecutor() as other:
                other.submit(steps.snapshot, sol.settings, sources.pop()).result()
        recompute(connection)

    monkeypatch.setattr(ranks, "recompute_if_stale", fetch_meanwhile)
    assert sol.invoke(*command).exit_code == 0
    assert [(file.number, file.source) for file in sol.folder.journal.sealed()] == [
        (1, "sol-execbench"),
        (2, "sol-execbench"),
        (3, "local"),
    ]
    assert (sol.value(OWN_RUNS), sol.value("SELECT count(*) FROM runs")) == (1, 3)
    assert sol.invoke("verify").exit_code == 0


def die_before_publishing():
    Store.publishing = lambda *_: os.kill(os.getpid(), 9)


@pytest.mark.slow
def test_a_kill_after_the_load(sol, command):
    before = archived(sol, "**/*")
    assert sol.run(*command, prepare=die_before_publishing).returncode == -9
    assert archived(sol, "**/*") == before
    assert sol.ingest() == []
    assert sol.value(OWN_RUNS) == 0
    assert not (sol.data_dir / "importing").exists()


@pytest.mark.parametrize("is_repeated", [False, True])
def test_one_that_an_earlier_release_journalled(sol, site, command, monkeypatch, is_repeated):
    with monkeypatch.context() as patch:
        patch.setattr(
            import_publishing, "publish_recorded", lambda folder, record: record(folder.journal)
        )
        importing.import_file(sol.folder, "liger", sol.data_dir.parent / "own.csv", "big")
        if is_repeated:  # and it failed only after its load
            patch.setattr(loading, "is_unfinished", lambda *_: False)
            with steps.draft(sol.folder) as connection:
                loading.load_pending(connection, sol.folder, IMPORTS)
    site.enter(1, 2, 0.02)
    with monkeypatch.context() as patch:
        patch.setattr(
            sys.modules["connectors.local.normalize"],
            "read_import",
            lambda *_, **__: sys.exit("tried"),
        )
        [failure] = sol.ingest()
        sol.rebuild()
    assert "own.csv did not finish" in failure
    assert sol.value("SELECT count(*) FROM runs") == 2
    assert "did not finish" in sol.invoke("import", "list").stdout
    assert sol.invoke(*(command if is_repeated else ("import", "remove", "big"))).exit_code == 0
    listed = json.loads(sol.invoke("import", "list", "--json").stdout)
    assert [each["records"] for each in listed] == [1] * is_repeated
    assert sol.invoke("status").exit_code == 0
