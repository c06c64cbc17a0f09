import json
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import dagster as dg
import pytest
import time_machine

from pipelines.etl import steps
from pipelines.orchestration.instance import forget_old_runs, open_instance
from pipelines.orchestration.nightly import JOB_NAME, build_definitions
from pipelines.settings import Settings
from pipelines.sources import enabled_sources
from tests.support.project import Project
from warehouse.checks import every_check

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("plain_report")]


def execute(project, *selection):
    job = build_definitions(project.settings).resolve_job_def(JOB_NAME)
    keys = [dg.AssetKey.from_user_string(key) for key in selection] or None
    return job.execute_in_process(raise_on_error=False, asset_selection=keys)


def materialized(result):
    events = result.get_asset_materialization_events()
    return {event.asset_key.to_user_string(): event.materialization.metadata for event in events}


@pytest.fixture
def webhook():
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/hook", received
        server.shutdown()


def test_definitions_load():
    definitions = build_definitions(Settings(schedule="5 1 * * *"))
    dg.Definitions.validate_loadable(definitions)
    specs = {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}
    for source in ("kernelbench", "sol_execbench"):
        assert {f"{source}/{step}" for step in ("snapshot", "manifests", "runs")} < specs.keys()
        assert specs[f"{source}/health"].freshness_policy is not None
    assert all(spec.description for spec in specs.values())
    [schedule] = definitions.schedules
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("5 1 * * *", "UTC")
    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING


def test_assets_show_counts_schemas_and_previews(both, site):
    site.enter(1, 1, 0.01)
    result = execute(both)
    assert result.success
    assets = materialized(result)
    counts = {"kernelbench/snapshot": 2, "kernelbench/runs": 4, "sol_execbench/runs": 1, "ranks": 5}
    # Two problems: an operation and a workload each, four runs and implementations, and the rest.
    counts["kernelbench/manifests"] = 2 * 2 + 4 * 2 + 2
    for key, count in counts.items():
        assert assets[key]["dagster/row_count"].value == count
        assert all(c.description for c in assets[key]["dagster/column_schema"].schema.columns)
        assert len(assets[key]["preview"].records) == min(count, 5)
    assert "001_norm" in both.folder.report.read_text()
    assert [check.passed for check in result.get_asset_check_evaluations()] == [True] * len(
        every_check()
    )

    site.requests.clear()
    renewed = materialized(execute(both, "ranks", "warehouse"))
    assert {key for key in renewed if not key.startswith("views/")} == {"ranks", "warehouse"}
    assert renewed["views/runs"]["dagster/row_count"].value == 5
    assert site.requests == []
    assert both.value("SELECT count(*) FROM ranks") == 5


def test_failed_source_is_published_around_under_a_team_s_executor_too(both, site):
    site.enter(1, 1, 0.01)
    both.ingest()
    site.faults["/kernels"] = (503, b"")
    result = execute(both)
    assert [event.step_key for event in result.get_step_failure_events()] == [
        "sol_execbench__health"
    ]
    assert {"warehouse", "report", "kernelbench/health"} < materialized(result).keys()
    assert "sol_execbench/snapshot" not in materialized(result)
    assert both.value("SELECT count(*) FROM ranks") == 5


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("references_resolve", "DELETE FROM manifest_store WHERE kind = 'Form'"),
        ("references_resolve", "DELETE FROM manifest_store WHERE body LIKE '%projectRevision%'"),
        ("references_resolve", "UPDATE record_history SET sol_score = sol_score / 2"),
        ("references_resolve", "DELETE FROM raw_file_log"),
        ("intervals_ordered", "UPDATE record_history SET ci95_low_ns = latency_ns + 1"),
        ("runs_ranked_once", "INSERT INTO ranked_ingests SELECT ingest_id FROM ingest_log"),
        (
            "keys_unique",
            "INSERT INTO record_history SELECT * REPLACE (-version AS version) FROM record_history",
        ),
    ],
)
def test_broken_invariant_blocks_publishing_and_shows_its_rows(sol, site, check, damage):
    site.enter(1, 1, 0.01)
    sol.ingest()
    site.enter(1, 2, 0.02)
    assert execute(sol, "sol_execbench/snapshot", "sol_execbench/manifests").success
    with steps.draft(sol.folder) as connection:
        connection.execute(damage)
        # As in a draft that an earlier release loaded, which checked only before publishing.
        connection.execute("DELETE FROM checked_ingests")
    result = execute(sol, "warehouse")
    assert not result.success
    [failed] = [each for each in result.get_asset_check_evaluations() if not each.passed]
    assert failed.check_name == check
    assert failed.metadata["offending rows"].records
    assert sol.value("SELECT count(*) FROM runs") == 1
    assert sol.ingest() == []
    assert sol.value("SELECT count(*) FROM ranks") == 2


def test_record_that_a_connector_drops_fails_its_source(sol, site, monkeypatch):
    site.enter(1, 1, 0.01, is_correct=False)
    monkeypatch.setattr("connectors.sol_execbench.ledger.Ledger.take_listing", lambda *_: None)
    [failure] = sol.ingest()
    assert "records_accounted_for" in failure
    assert "submission/1" in failure


def test_source_that_cannot_be_loaded_does_not_hold_back_the_other(both, site):
    site.enter(1, 1, 0.01)
    taken = steps.snapshot(both.settings, enabled_sources(both.settings)[1])
    window = next(c for c in taken.captures if c.scope == "kernel/1").parts["window"]
    both.file_holding(window.sha256).write_bytes(b"")
    result = execute(both, "kernelbench/snapshot", "kernelbench/runs", "ranks", "warehouse")
    assert result.success
    assert both.column("SELECT DISTINCT source FROM runs") == ["kernelbench"]
    assert both.column("SELECT source FROM source_health WHERE failures <> []") == ["sol-execbench"]
    assert both.ingest() == []
    assert both.value("SELECT count(*) FROM ranks") == 5


def test_webhook_hears_of_a_failed_ingest_only(sol, site, webhook):
    url, received = webhook
    sol.configure(webhook_url=url)
    assert sol.invoke("ingest").exit_code == 0
    assert received == []
    site.faults["/kernels/2"] = (500, b"")
    assert sol.invoke("ingest").exit_code == 1
    [message] = received
    assert message["failures"] == [f"sol-execbench: {site.url}/kernels/2: HTTP 500"]


def test_sensor_tells_the_webhook_of_a_failed_scheduled_run(sol, site, webhook):
    url, received = webhook
    sol.configure(webhook_url=url)
    site.faults["/kernels"] = (500, b"")
    definitions = build_definitions(sol.settings)
    with dg.DagsterInstance.ephemeral() as instance:
        job = definitions.resolve_job_def(JOB_NAME)
        result = job.execute_in_process(instance=instance, raise_on_error=False)
        sensor = definitions.resolve_sensor_def("failure_webhook")
        context = dg.build_run_status_sensor_context(
            sensor.name, result.get_run_failure_event(), instance, result.dagster_run
        )
        sensor(context.for_run_failure())
    [message] = received
    assert "HTTP 500" in message["failures"][0]


def test_command_runs_show_in_the_instance_until_they_are_old(kb):
    assert kb.invoke("ingest").exit_code == 0
    with open_instance(kb.folder) as instance:
        assert not instance.telemetry_enabled
        [run] = instance.get_runs()
        assert (run.job_name, run.is_success) == (JOB_NAME, True)
        with time_machine.travel(datetime.now(UTC) + timedelta(days=31)):
            forget_old_runs(instance, kb.folder, keep_days=30)
        assert instance.get_runs() == []
    assert list(kb.folder.dagster_home.rglob(f"{run.run_id}*")) == []


def test_multiprocess_executor_gives_the_same_tables(both, site, tmp_path):
    site.enter(1, 1, 0.01)
    site.enter(1, 2, 0.02)
    assert both.ingest() == []
    other = Project(tmp_path / "other", both.settings.kernelbench_repo, site.url)
    other.configure(executor="dagster:multiprocess_executor")
    # Forked, so that each step need not import everything again. In a process of its own, since a
    # process has one fork server, which keeps the environment of whoever started it.
    forking = {
        "forkserver": {"preload_modules": ["pipelines.definitions", "tests.support.preloaded"]}
    }
    environment = other.settings.as_environment() | {
        "KERNELRANK_EXECUTOR_CONFIG": json.dumps({"max_concurrent": 3, "start_method": forking}),
        "DAGSTER_HOME": str(other.folder.dagster_home),
    }
    command = ["dagster", "job", "execute", "-m", "pipelines.definitions", "-j", JOB_NAME]
    with open_instance(other.folder) as instance:
        subprocess.run([sys.executable, "-m", *command], env=environment, cwd=tmp_path, check=True)
        [run] = instance.get_runs()
        steps_run = instance.all_logs(run.run_id, dg.DagsterEventType.STEP_SUCCESS)
    assert len({entry.dagster_event.pid for entry in steps_run}) == len(steps_run) > 5
    assert other.tables("runs", "ranks") == both.tables("runs", "ranks")
