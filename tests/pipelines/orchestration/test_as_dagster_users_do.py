"""The Launchpad, lineage, freshness and merging."""

from datetime import timedelta

import dagster as dg
import pytest

import kernelrank
from pipelines.orchestration.nightly import JOB_NAME, build_definitions
from pipelines.orchestration.sensors import describe_failure
from pipelines.settings import Settings
from pipelines.sources import ALL, SOURCES
from tests.support.project import NO_SITE, Project

pytestmark = pytest.mark.slow


def specs_of(definitions):
    return {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}


def launch(settings, *selection, **overrides):
    job = build_definitions(settings).resolve_job_def(JOB_NAME)
    return job.execute_in_process(
        {"resources": {"kernelrank": {"config": overrides}}},
        asset_selection=[dg.AssetKey.from_user_string(key) for key in selection] or None,
        raise_on_error=False,
    )


def failures(result):
    return {e.step_key: describe_failure(e) for e in result.get_step_failure_events()}


def test_launchpad_overrides_settings_for_one_run(site, tmp_path):
    site.enter(1, 1, 0.01)
    usual, other = Project(tmp_path / "usual", sol_url=NO_SITE), Project(tmp_path / "other")
    assert launch(usual.settings, sol_url=f"{site.url}/", data_dir=str(other.data_dir)).success
    assert other.value("SELECT count(*) FROM ranks") == 1
    assert not usual.data_dir.exists()


def test_launchpad_shows_no_password_and_the_run_still_has_it(sol, site):
    sol.configure(sol_url=site.url.replace("//", "//ann:secret@"), webhook_url=f"{NO_SITE}/secret")
    job = build_definitions(sol.settings).resolve_job_def(JOB_NAME)
    assert "secret" not in dg.serialize_value(job.get_job_snapshot())
    [schedule] = build_definitions(sol.settings).schedules
    assert "secret" not in str(schedule.evaluate_tick(dg.build_schedule_context()).run_requests)
    field = job.resource_defs["kernelrank"].config_schema.as_field()
    assert field.default_value["sol_url"] == site.url
    context = dg.build_init_resource_context(config=field.default_value)
    assert job.resource_defs["kernelrank"](context).sol_url == sol.settings.sol_url


def test_main_views_are_virtual_assets_with_columns_and_lineage(sol):
    specs = specs_of(build_definitions(sol.settings))
    views = {key.removeprefix("views/"): s for key, s in specs.items() if s.is_virtual}
    assert {"runs", "leaderboard", "changes"} < views.keys()
    sol.ingest()
    for name, spec in views.items():
        columns = spec.metadata["dagster/column_schema"].columns
        assert [(c.name, c.type) for c in columns] == [r[:2] for r in sol.rows(f"DESCRIBE {name}")]
        assert all(column.description for column in columns)
        assert {dep.asset_key.to_user_string() for dep in spec.deps} <= specs.keys()
    assert [dep.asset_key for dep in views["runs"].deps] == [dg.AssetKey("warehouse")]
    inputs = {dep.asset_key.to_user_string() for dep in views["leaderboard"].deps}
    assert {"warehouse", "views/operations"} <= inputs


def test_every_source_is_watched_and_the_warehouse_goes_stale():
    specs = specs_of(build_definitions(Settings(sources=(ALL,), stale_after_hours=5)))
    policy = dg.FreshnessPolicy.time_window(timedelta(hours=5))
    assert specs["warehouse"].freshness_policy == policy
    for source in SOURCES:
        health = specs[f"{source.name.replace('-', '_')}/health"]
        assert health.freshness_policy == (policy if source.upstream else None)


def test_import_that_cannot_be_loaded_fails_local_health_alone(sol):
    with sol.folder.journal.record("local", "a file") as recorder:
        recorder.capture("no such import", {})
    result = launch(sol.settings)
    assert list(failures(result)) == ["local__health"]
    assert sol.folder.store.published.exists()


def test_step_on_a_worker_with_another_folder_fails(both, tmp_path):
    elsewhere = Project(tmp_path / "elsewhere", both.settings.kernelbench_repo)
    for step in ("kernelbench/runs", "kernelbench/health", "ranks", "warehouse", "report"):
        [cause] = failures(launch(elsewhere.settings, step)).values()
        assert "holds no snapshot" in cause
    assert not elsewhere.folder.store.published.exists()


def test_step_fails_in_a_folder_that_has_only_older_data(kb, tmp_path, monkeypatch):
    elsewhere = Project(tmp_path / "elsewhere", kb.settings.kernelbench_repo)
    elsewhere.ingest()
    # The fetch runs on one worker, and every later step on another.
    monkeypatch.setattr("pipelines.orchestration.step.DataFolder", lambda *_: elsewhere.folder)
    cause = failures(launch(kb.settings))["kernelbench__load"]
    assert f"{elsewhere.data_dir} on " in cause
    assert f"lacks the snapshot {kb.folder.journal.sealed()[0].name}" in cause


class Refusing(dg.IOManager):
    def handle_output(self, context, obj):
        assert context.asset_key == dg.AssetKey("report")

    def load_input(self, context):
        raise AssertionError("kernelrank passes nothing through Dagster")


def team_definitions(key):
    @dg.asset(key=key, group_name="warehouse")
    def own():
        return 1

    return dg.Definitions(
        assets=[own],
        jobs=[dg.define_asset_job(f"{key}_job" if key != "report" else JOB_NAME, [own])],
        resources={"io_manager": Refusing()},
        executor=dg.multiprocess_executor,
    )


def test_released_definitions_merge_with_a_team_s_executor():
    from pipelines.definitions import defs

    merged = dg.Definitions.merge(team_definitions("sales"), defs)
    dg.Definitions.validate_loadable(merged)
    assert merged.resolve_job_def("sales_job").executor_def is dg.multiprocess_executor
    nightly = merged.resolve_job_def(JOB_NAME)
    assert nightly.executor_def.name == "in_process"
    assert dg.AssetKey("sales") not in nightly.asset_layer.executable_asset_keys


def test_chosen_executor_also_runs_single_assets():
    definitions = build_definitions(Settings(executor="dagster:in_process_executor"))
    job = definitions.resolve_implicit_global_asset_job_def()
    assert job.executor_def.name == "in_process"


def test_definitions_merge_with_a_team_s_own_report_and_nightly(sol, site, monkeypatch):
    site.enter(1, 1, 0.01)
    sol.configure(webhook_url=f"{NO_SITE}/hook")
    for name, value in sol.settings.as_environment().items():
        monkeypatch.setenv(name, value)
    merged = dg.Definitions.merge(team_definitions("report"), kernelrank.definitions())
    dg.Definitions.validate_loadable(merged)
    ours = {key: spec for key, spec in specs_of(merged).items() if key != "report"}
    assert all(k.startswith("kernelrank/") for k in ours)
    assert all(spec.group_name.startswith("kernelrank_") for spec in ours.values())
    assert merged.resolve_job_def("kernelrank_nightly").execute_in_process().success
    assert "001_norm" in sol.folder.report.read_text()
    assert merged.resolve_job_def(JOB_NAME).execute_in_process().output_for_node("report") == 1
