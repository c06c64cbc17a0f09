"""From an outage to green with each of the UI's buttons, after which `status` agrees."""

import shutil
from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest
import time_machine

from tests.support.dagster_ui import ui_of
from tests.support.importer import write
from tests.support.project import Project
from tests.support.upstreams import Site, small_repository
from tests.support.webhook import serving_webhook

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("plain_report")]

ALL_WELL = {"kernelbench": "ok", "sol-execbench": "ok"}
SOL_DOWN = {"kernelbench": "ok", "sol-execbench": "failing"}
SNAPSHOT, HEALTH = "sol_execbench/snapshot", "sol_execbench/health"
WAYS_TO_GREEN = {
    "re-execute from failure": lambda ui, run: ui.reexecute(run),
    "re-execute from asset failure": lambda ui, run: ui.reexecute(run, "FROM_ASSET_FAILURE"),
    "re-execute all steps": lambda ui, run: ui.reexecute(run, "ALL_STEPS"),
    "materialize the source's group": lambda ui, run: ui.materialize("sol_execbench/"),
    "materialize all": lambda ui, run: ui.materialize(),
}


@pytest.fixture
def webhook():
    with serving_webhook() as webhook:
        yield webhook


@pytest.fixture
def ui(both, site, webhook):
    site.enter(1, 1, 0.01)
    both.configure(webhook_url=webhook.url)
    with ui_of(both) as ui:
        yield ui


def later(hours):
    return time_machine.travel(datetime.now(UTC) + timedelta(hours=hours))


@pytest.fixture(scope="module")
def outage(tmp_path_factory):
    """A folder whose only run found the leaderboard down."""
    site, folder = Site(), tmp_path_factory.mktemp("outage")
    site.faults["/kernels"] = (503, b"")
    with site.serve() as url:
        project = Project(folder / "data", small_repository(folder / "upstream").path, url)
        with ui_of(project) as ui:
            failed = ui.failed_steps(ui.launch())
            assert failed == {"sol_execbench__snapshot", "sol_execbench__health"}
            assert ui.red() == {SNAPSHOT, HEALTH}
            assert ui.agreed_states() == SOL_DOWN
    assert project.value("SELECT count(*) FROM ranks") == 4
    return project


@pytest.fixture
def after_the_outage(outage, both):
    shutil.copytree(outage.data_dir, both.data_dir, symlinks=True)


@pytest.mark.parametrize("way", WAYS_TO_GREEN)
def test_from_an_outage_to_green(after_the_outage, ui, both, way):
    assert WAYS_TO_GREEN[way](ui, ui.newest_run()).is_success
    assert ui.red() == set()
    assert ui.agreed_states() == ALL_WELL
    assert both.value("SELECT count(*) FROM ranks") == 5
    assert ui.shown("sol_execbench/runs")["dagster/row_count"] == 1
    assert "001_norm" in both.folder.report.read_text()
    assert both.value("SELECT count(*) FROM ingests WHERE source = 'sol-execbench'") == 2
    assert ui.tick() == []


def test_reexecution_fetches_again_what_came_but_was_unusable(ui, both, site):
    site.enter(2, 1, 0.01)
    site.faults["/kernels/2"] = (200, b"<html>Down for maintenance</html>")
    failed = ui.launch()
    assert ui.red() == {HEALTH}
    assert both.value("SELECT count(*) FROM ranks") == 5

    still_failing = ui.reexecute(failed, "FROM_ASSET_FAILURE")
    assert ui.agreed_states() == SOL_DOWN
    site.faults.clear()
    assert ui.reexecute(still_failing).is_success
    assert ui.agreed_states() == ALL_WELL
    assert both.value("SELECT count(*) FROM ranks") == 6
    assert both.value("SELECT count(*) FROM ingests WHERE source = 'kernelbench'") == 1


def test_health_alone_neither_fetches_nor_freshens(ui, site):
    assert ui.launch().is_success
    site.requests.clear()
    key = dg.AssetKey.from_user_string(HEALTH)
    fresh_since = ui.instance.get_latest_materialization_event(key).timestamp
    with later(30):
        assert ui.materialize(HEALTH).is_success
        assert ui.instance.get_latest_materialization_event(key).timestamp == fresh_since
    with later(40):
        assert ui.materialize(HEALTH).is_failure
        assert ui.red() == {HEALTH}
        assert (
            "failures"
            not in ui.instance.get_latest_materialization_event(key).asset_materialization.metadata
        )
        # Nobody has to press anything for the other source.
        assert len(ui.tick()) == 1
        assert ui.agreed_states() == {"kernelbench": "stale", "sol-execbench": "stale"}
        assert ui.tick() == []
    assert site.requests == []


def test_ui_follows_what_happens_outside_it(ui, both, site, webhook):
    assert ui.launch().is_success
    site.faults["/kernels"] = (503, b"")
    both.ingest()
    assert len(ui.tick()) == 1
    assert ui.agreed_states() == SOL_DOWN
    ui.alerts()
    assert webhook.messages == []

    site.faults.clear()
    site.enter(1, 2, 0.02)
    both.ingest()
    ui.tick()
    assert ui.agreed_states() == ALL_WELL
    assert ui.shown("views/leaderboard")["dagster/row_count"] == both.value(
        "SELECT count(*) FROM leaderboard"
    )


def test_reexecuted_command_keeps_its_flags_and_alerts(ui, both, site, repository, webhook):
    flags = ["--source", "kernelbench", "--kernelbench-ref", "next"]
    assert both.invoke("ingest", *flags).exit_code == 1
    command = ui.newest_run()
    ui.alerts()
    assert len(webhook.take_texts()) == 1

    again = ui.reexecute(command, "ALL_STEPS")
    ui.alerts()
    [message] = webhook.messages
    [cause] = message["failures"]
    assert "no branch, tag or commit is called 'next'" in cause

    (repository.path / ".git/refs/heads/next").write_text(
        (repository.path / ".git/refs/heads/main").read_text()
    )
    assert ui.reexecute(again).is_success
    assert site.requests == []
    assert ui.red() == set()
    assert ui.colours()[SNAPSHOT] == "missing"
    assert both.column("SELECT DISTINCT source FROM runs") == ["kernelbench"]


def test_launchpad_chooses_the_sources_and_the_others_keep_their_colour(kb, site):
    site.enter(1, 1, 0.01)
    kb.configure(sol_url=site.url)
    with ui_of(kb) as ui:
        assert ui.launch().is_success
        assert site.requests == []

        site.faults["/kernels"] = (503, b"")
        assert ui.launch(sources=["sol-execbench"]).is_failure
        assert ui.red() == {SNAPSHOT, HEALTH}
        assert ui.launch().is_success
        assert ui.red() == {SNAPSHOT, HEALTH}
    assert kb.column("SELECT source FROM ingests ORDER BY ingest_id") == [
        "kernelbench",
        "sol-execbench",
        "kernelbench",
    ]


def test_run_on_another_folder_leaves_this_one_s_assets_alone(ui, both, site, tmp_path):
    assert ui.launch().is_success
    before = ui.colours(), {key: ui.shown(key) for key in ui.keys}
    site.enter(1, 2, 0.02)
    other = Project(tmp_path / "other")
    assert ui.launch(data_dir=str(other.data_dir), kernelbench_ref="missing").is_failure
    assert other.value("SELECT count(*) FROM ranks") == 2
    assert (ui.colours(), {key: ui.shown(key) for key in ui.keys}) == before


def test_bad_setting_is_refused_and_the_alert_names_it(ui, both, site, webhook):
    bad = [("sol_delay", -1.0), ("data_dir", "data"), ("sources", ["nvidia"]), ("sources", [])]
    for name, value in bad:
        ui.launch(**{name: value})
        ui.alerts()
        [cause] = webhook.messages.pop()["failures"]
        assert cause.startswith(f"bad setting {name}")
    assert site.requests == []
    assert ui.red() == set()


def test_failed_materialize_all_reaches_the_webhook(ui, site, webhook):
    site.faults["/kernels"] = (503, b"")
    ui.materialize()
    ui.alerts()
    [message] = webhook.messages
    [cause] = message["failures"]
    assert cause.startswith("sol-execbench: ")
    assert "HTTP 503" in cause


@pytest.mark.parametrize("step", ["warehouse", "watch"])
def test_night_is_backed_up_although_a_later_step_fails(sol, webhook, step, tmp_path):
    sol.configure(backup_url=str(tmp_path / "copy"), webhook_url=webhook.url)
    # A file stands where the step needs a folder, or readable JSON.
    write(sol.data_dir / {"warehouse": "warehouse/generations", "watch": "watches.json"}[step], "")
    with ui_of(sol) as ui:
        ui.launch()
        assert step in ui.red()
    journals = [path.name for path in (tmp_path / "copy").rglob("*.jsonl.gz")]
    assert journals == [file.path.name for file in sol.folder.journal.sealed()] != []


def test_night_with_a_failed_source_is_backed_up_and_damage_turns_red(both, site, tmp_path):
    site.faults["/kernels"] = (503, b"")
    both.configure(backup_url=str(tmp_path / "invented-secret"))
    with ui_of(both) as ui:
        run = ui.launch()
        assert ui.red() == {SNAPSHOT, HEALTH}
        assert "invented-secret" not in str([run, ui.shown("backup")])
        journals = {path.name for path in (tmp_path / "invented-secret").rglob("*.jsonl.gz")}
        assert journals == {file.path.name for file in both.folder.journal.sealed()}

        pack = both.file_holding(both.value("SELECT min(raw_sha256) FROM runs"))
        kept = pack.rename(tmp_path / "kept")
        ui.tick()
        assert ui.red() == {SNAPSHOT, HEALTH, "archive"}
        kept.rename(pack)
        ui.materialize("archive")
        assert ui.red() == {SNAPSHOT, HEALTH}
