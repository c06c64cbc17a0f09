"""The assets that all sources share: ranks, the published warehouse, and what follows it."""

from datetime import timedelta

import dagster as dg

from pipelines.etl import steps
from pipelines.etl.spelling import spell
from pipelines.orchestration.chores import GROUP, backed_up_on_failure, chores
from pipelines.orchestration.location import Location
from pipelines.orchestration.previews import describe, table_of
from pipelines.orchestration.step import Events, Step, step_asset
from pipelines.orchestration.view_assets import describe_published
from pipelines.sources import SOURCES
from warehouse import ranks
from warehouse.checks import CheckResult, every_check


def freshness_policy(location: Location) -> dg.FreshnessPolicy:
    return dg.FreshnessPolicy.time_window(timedelta(hours=location.settings.stale_after_hours))


def shared_assets(location: Location) -> list[dg.AssetsDefinition]:
    # Whole files of results have no stored ranks.
    unranked = [location.results_key(s) for s in SOURCES if s.connector.gives_tables]
    ranked = dg.AssetSpec(
        location.key("ranks"),
        deps=[location.results_key(s) for s in SOURCES if not s.connector.gives_tables],
        kinds={"duckdb"},
        description="Rank, tier and board rank within each comparison key. Fetches nothing.",
    )
    warehouse = dg.AssetSpec(
        location.key("warehouse"),
        deps=[ranked, *unranked],
        kinds={"duckdb"},
        description="kernelrank.duckdb, published whole once every check has passed.",
        freshness_policy=freshness_policy(location),
    )
    # The checks run inside its step, so that no other writer can come between them and the swap.
    checks = [
        dg.AssetCheckSpec(check.name, asset=warehouse.key, description=check.description)
        for check in every_check()
    ]
    return [
        step_asset(location, _rank, ranked, group=GROUP),
        step_asset(location, _publish, warehouse, group=GROUP, check_specs=checks),
        *(chore.asset(location) for chore in chores(location)),
    ]


def finish_the_night(step: Step) -> Events:
    """The work of all these assets, for a run that has loaded a source and lacks their steps."""
    yield from _rank(step)
    with backed_up_on_failure(step):
        steps.publish(step.folder())
    yield from _published(step)
    for chore in chores(step.location):
        yield from chore.run(step)


def _rank(step: Step) -> Events:
    key = step.location.key("ranks")
    with backed_up_on_failure(step), steps.draft(step.folder()) as connection:
        spell(connection)
        # Asked for on its own, it does the work whether or not anything has changed.
        is_alone = step.context.job_def.asset_layer.selected_asset_keys == {key}
        (ranks.recompute if is_alone else ranks.recompute_if_stale)(connection)
        metadata = describe(connection, "ranks")
    yield dg.MaterializeResult(asset_key=key, metadata=metadata)


def _publish(step: Step) -> Events:
    try:
        with backed_up_on_failure(step):
            results = steps.publish(step.folder())
    except steps.BrokenInvariant as broken:
        yield from map(_check_result, broken.results)
        raise
    yield from _published(step)
    yield from map(_check_result, results)


def _published(step: Step) -> Events:
    for key, metadata in describe_published(step.location, step.folder()).items():
        yield dg.MaterializeResult(asset_key=key, metadata=metadata)


def _check_result(result: CheckResult) -> dg.AssetCheckResult:
    rows = result.offenders
    shown = {"offending rows": table_of([*rows[0]], [[*r.values()] for r in rows])} if rows else {}
    return dg.AssetCheckResult(check_name=result.name, passed=result.passed, metadata=shown)
