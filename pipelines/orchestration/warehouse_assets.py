"""The assets that all sources share: ranks, the published warehouse and its report."""

from collections.abc import Iterator

import dagster as dg

from pipelines.etl import steps
from pipelines.orchestration.inputs import folder_of
from pipelines.orchestration.instance import forget_old_runs
from pipelines.orchestration.previews import describe, table_of_frame
from pipelines.orchestration.resources import resource_defs, settings_of
from pipelines.orchestration.source_assets import freshness_policy
from pipelines.orchestration.view_assets import report_new_views
from pipelines.settings import Settings
from warehouse import ranks
from warehouse.catalog import declarations
from warehouse.checks import CheckResult

GROUP = "warehouse"
RANKS, WAREHOUSE, REPORT = dg.AssetKey("ranks"), dg.AssetKey("warehouse"), dg.AssetKey("report")
HOUSEKEEPING = dg.AssetKey("housekeeping")


def ranks_asset(
    settings: Settings, runs: list[dg.AssetKey], prefix: str = ""
) -> dg.AssetsDefinition:
    @dg.asset(
        key=RANKS.with_prefix(prefix.split()),
        group_name=GROUP,
        resource_defs=resource_defs(settings),
        deps=runs,
        kinds={"duckdb"},
        description="Rank, tier and board rank within each comparison key. Fetches nothing.",
    )
    def rank(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        with steps.draft(folder_of(context)) as connection:
            # Asked for on its own, it does the work whether or not anything has changed.
            is_alone = context.job_def.asset_layer.selected_asset_keys == {context.asset_key}
            (ranks.recompute if is_alone else ranks.recompute_if_stale)(connection)
            return dg.MaterializeResult(metadata=describe(connection, "ranks"))

    return rank


def warehouse_asset(settings: Settings, prefix: str = "") -> dg.AssetsDefinition:
    # The checks run inside this step, so that no other writer can come between them and the swap.
    @dg.asset(
        key=WAREHOUSE.with_prefix(prefix.split()),
        group_name=GROUP,
        resource_defs=resource_defs(settings),
        deps=[RANKS.with_prefix(prefix.split())],
        kinds={"duckdb"},
        description="kernelrank.duckdb, published whole once every check has passed.",
        freshness_policy=freshness_policy(settings),
        check_specs=[
            dg.AssetCheckSpec(
                check.name,
                asset=WAREHOUSE.with_prefix(prefix.split()),
                description=check.description,
            )
            for check in declarations("checks")
        ],
    )
    def publish(
        context: dg.AssetExecutionContext,
    ) -> Iterator[dg.AssetCheckResult | dg.MaterializeResult[None]]:
        folder = folder_of(context)
        try:
            results = steps.publish(folder)
        except steps.BrokenInvariant as broken:
            yield from map(_check_result, broken.results)
            raise
        with folder.store.read() as connection:
            metadata = describe(connection, "runs")
        report_new_views(context.instance, prefix)
        yield dg.MaterializeResult(
            metadata=metadata | {"path": dg.MetadataValue.path(folder.store.published)},
            check_results=[_check_result(result) for result in results],
        )

    return publish


def _check_result(result: CheckResult) -> dg.AssetCheckResult:
    shown = {} if result.passed else {"offending rows": table_of_frame(result.offenders)}
    return dg.AssetCheckResult(check_name=result.name, passed=result.passed, metadata=shown)


def report_asset(settings: Settings, prefix: str = "") -> dg.AssetsDefinition:
    @dg.asset(
        key=REPORT.with_prefix(prefix.split()),
        group_name=GROUP,
        resource_defs=resource_defs(settings),
        deps=[WAREHOUSE.with_prefix(prefix.split())],
        kinds={"python"},
        description="report.html, one page that works offline.",
    )
    def report(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        folder = folder_of(context)
        steps.write_report(folder, settings_of(context))
        size = folder.report.stat().st_size
        return dg.MaterializeResult(
            metadata={"path": dg.MetadataValue.path(folder.report), "bytes": size}
        )

    return report


def housekeeping_asset(settings: Settings, prefix: str = "") -> dg.AssetsDefinition:
    @dg.asset(
        key=HOUSEKEEPING.with_prefix(prefix.split()),
        group_name=GROUP,
        resource_defs=resource_defs(settings),
        deps=[WAREHOUSE.with_prefix(prefix.split())],
        kinds={"python"},
        description="Clears older copies of the warehouse, and the logs of old runs.",
    )
    def housekeeping(context: dg.AssetExecutionContext) -> None:
        folder = folder_of(context)
        steps.tidy(folder)
        forget_old_runs(context.instance, folder, settings_of(context).keep_runs_days)

    return housekeeping
