"""Press the buttons of Dagster's UI, through the GraphQL layer that they use, in this process."""

import json
import uuid
import warnings
from contextlib import contextmanager

import dagster as dg
from dagster._core.remote_origin import InProcessCodeLocationOrigin
from dagster._core.test_utils import InProcessTestWorkspaceLoadTarget
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster_graphql.test.utils import execute_dagster_graphql

from pipelines.orchestration.instance import open_instance
from pipelines.orchestration.nightly import JOB_NAME, build_definitions

LAUNCHED = "{ __typename ... on LaunchRunSuccess { run { id } } ... on Error { message } }"
COLOURS = """query ($keys: [AssetKeyInput!]!) { assetsLatestInfo(assetKeys: $keys) {
    assetKey { path } latestRun { id status endTime } latestMaterialization { runId timestamp }
} }"""
DEFINITIONS = """
from pipelines.orchestration.nightly import build_definitions
from pipelines.settings import Settings
defs = build_definitions(Settings(**{!r}))
"""
SYNCHRONOUS = {
    "run_launcher": {
        "module": "dagster._core.launcher.sync_in_memory_run_launcher",
        "class": "SyncInMemoryRunLauncher",
    },
    "run_coordinator": {
        "module": "dagster._core.run_coordinator",
        "class": "DefaultRunCoordinator",
    },
}


class Ui:
    def __init__(self, project, workspace):
        self.project, self.workspace, self.instance = project, workspace, workspace.instance
        self.definitions = build_definitions(project.settings)
        self.keys = [s.key.to_user_string() for s in self.definitions.resolve_all_asset_specs()]
        self._cursor = None
        if project.settings.webhook_url:
            self.alerts()

    def ask(self, query, **variables):
        context = self.workspace.create_request_context()
        with warnings.catch_warnings():
            # Of Dagster's own code, which here runs a job within GraphQL's event loop.
            warnings.filterwarnings("ignore", "coroutine .*shutdown_asyncgens")
            [answer] = execute_dagster_graphql(context, query, variables).data.values()
        return answer

    def _run(self, launched):
        assert launched["__typename"] == "LaunchRunSuccess", launched
        return self.instance.get_run_by_id(launched["run"]["id"])

    def launch(self, *assets, job=JOB_NAME, tags=(), **settings):
        selector = {"repositoryLocationName": "kernelrank", "repositoryName": "__repository__"}
        selection = [{"path": key.split("/")} for key in assets] or None
        parameters = {
            "selector": selector | {"jobName": job, "assetSelection": selection},
            "runConfigData": {"resources": {"kernelrank": {"config": settings}}},
            "executionMetadata": {"tags": [{"key": k, "value": v} for k, v in dict(tags).items()]},
        }
        query = f"mutation ($p: ExecutionParams!) {{ launchRun(executionParams: $p) {LAUNCHED} }}"
        return self._run(self.ask(query, p=parameters))

    def materialize(self, *prefixes):
        """All assets, or those whose keys begin so."""
        keys = [k for k in self.keys if k.startswith(prefixes or "") and "views/" not in k]
        return self.launch(*keys, job="__ASSET_JOB")

    def reexecute(self, run, strategy="FROM_FAILURE"):
        call = f"launchRunReexecution(reexecutionParams: $p) {LAUNCHED}"
        parameters = {"parentRunId": run.run_id, "strategy": strategy, "useParentRunTags": True}
        return self._run(self.ask(f"mutation ($p: ReexecutionParams) {{ {call} }}", p=parameters))

    def newest_run(self):
        return self.instance.get_runs(limit=1)[0]

    def failed_steps(self, run):
        failures = self.instance.all_logs(run.run_id, dg.DagsterEventType.STEP_FAILURE)
        return {entry.step_key for entry in failures}

    def colours(self):
        """By the rule of the UI's own script."""
        colours = {}
        for info in self.ask(COLOURS, keys=[{"path": key.split("/")} for key in self.keys]):
            run, last = info["latestRun"], info["latestMaterialization"]
            has_failed = run and run["status"] == "FAILURE"
            is_red = has_failed and not (
                last
                and (last["runId"] == run["id"] or int(last["timestamp"]) > 1000 * run["endTime"])
            )
            key = "/".join(info["assetKey"]["path"])
            colours[key] = "red" if is_red else "green" if last else "missing"
        return colours

    def red(self):
        return {key for key, colour in self.colours().items() if colour == "red"}

    def shown(self, key):
        """An asset's newest metadata, from its last materialization and its last observation."""
        key = dg.AssetKey.from_user_string(key)
        records = [
            *self.instance.fetch_materializations(key, limit=1).records,
            *self.instance.fetch_observations(key, limit=1).records,
        ]
        return {
            name: value.value
            for record in sorted(records, key=lambda record: record.storage_id)
            for name, value in record.asset_event.metadata.items()
            if name != "preview"
        }

    def agreed_states(self):
        """What `kernelrank status` says, once it is seen that the UI shows the same."""
        rows = json.loads(self.project.invoke("status", "--json").stdout)
        rows = [row for row in rows if row["state"] != "off"]
        colours = self.colours()
        for row in rows:
            health = f"{row['source'].replace('-', '_')}/health"
            assert colours[health] == ("green" if row["state"] == "ok" else "red"), row
            assert self.shown(health)["failures"] == len(row["failures"])
        for key in ("warehouse", "views/runs"):
            count = self.project.value("SELECT count(*) FROM runs")
            assert self.shown(key)["dagster/row_count"] == count
        return {row["source"]: row["state"] for row in rows}

    def tick(self):
        """One evaluation of the sensor that follows the folder. Returns the runs that it made."""
        sensor = self.definitions.resolve_sensor_def("follow_folder")
        context = dg.build_sensor_context(self.instance, definitions=self.definitions)
        return [
            self.launch(*(key.to_user_string() for key in asked.asset_selection), tags=asked.tags)
            for asked in sensor.evaluate_tick(context).run_requests
        ]

    def alerts(self):
        """One evaluation of the webhook's sensor, which sees the runs failed since its last."""
        sensor = self.definitions.resolve_sensor_def("failure_webhook")
        [location] = self.workspace.create_request_context().code_locations
        context = dg.SensorEvaluationContext(
            instance_ref=None,
            instance=self.instance,
            cursor=self._cursor,
            repository_name="__repository__",
            definitions=self.definitions,
            code_location_origin=location.origin,
        )
        self._cursor = sensor.evaluate_tick(context).cursor


@contextmanager
def ui_of(project):
    """As `kernelrank ui` would serve it with the project's present settings."""
    file = project.data_dir.with_name(f"definitions_{uuid.uuid4().hex}.py")
    file.write_text(DEFINITIONS.format(project.settings.model_dump(mode="json")))
    target = LoadableTargetOrigin(python_file=str(file), attribute="defs")
    origin = InProcessCodeLocationOrigin(target, location_name="kernelrank")
    with (
        open_instance(project.folder) as own,
        dg.DagsterInstance.local_temp(own.root_directory, SYNCHRONOUS) as instance,
        WorkspaceProcessContext(instance, InProcessTestWorkspaceLoadTarget(origin)) as workspace,
    ):
        yield Ui(project, workspace)
