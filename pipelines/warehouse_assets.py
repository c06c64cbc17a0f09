"""The assets that all sources share: ranks, the published warehouse and its report."""

from collections.abc import Iterator

import dagster as dg

from pipelines import steps
from pipelines.folder import DataFolder
from pipelines.instance import forget_old_runs
from pipelines.previews import describe, table_of_frame
from pipelines.settings import Settings
from warehouse import ranks
from warehouse.catalog import declarations
from warehouse.checks import CheckResult

GROUP = "warehouse"
RANKS, WAREHOUSE, REPORT = dg.AssetKey("ranks"), dg.AssetKey("warehouse"), dg.AssetKey("report")


def ranks_asset(settings: Settings, runs: list[dg.AssetKey]) -> dg.AssetsDefinition:
    @dg.asset(
        key=RANKS,
        group_name=GROUP,
        deps=runs,
        kinds={"duckdb"},
        description="Rank, tier and board rank within each comparison key. Fetches nothing.",
    )
    def rank() -> dg.MaterializeResult[None]:
        with steps.draft(DataFolder(settings.data_dir)) as connection:
            ranks.recompute(connection)
            return dg.MaterializeResult(metadata=describe(connection, "ranks"))

    return rank


def warehouse_asset(settings: Settings) -> dg.AssetsDefinition:
    # The checks run inside this step, so that no other writer can come between them and the swap.
    @dg.asset(
        key=WAREHOUSE,
        group_name=GROUP,
        deps=[RANKS],
        kinds={"duckdb"},
        description="kernelrank.duckdb, published whole once every check has passed.",
        check_specs=[
            dg.AssetCheckSpec(check.name, asset=WAREHOUSE, description=check.description)
            for check in declarations("checks")
        ],
    )
    def publish() -> Iterator[dg.AssetCheckResult | dg.MaterializeResult[None]]:
        folder = DataFolder(settings.data_dir)
        try:
            results = steps.publish(folder)
        except steps.BrokenInvariant as broken:
            yield from map(_check_result, broken.results)
            raise
        with folder.store.read() as connection:
            metadata = describe(connection, "runs")
        yield dg.MaterializeResult(
            metadata=metadata | {"path": dg.MetadataValue.path(folder.store.published)},
            check_results=[_check_result(result) for result in results],
        )

    return publish


def _check_result(result: CheckResult) -> dg.AssetCheckResult:
    shown = {} if result.passed else {"offending rows": table_of_frame(result.offenders)}
    return dg.AssetCheckResult(check_name=result.name, passed=result.passed, metadata=shown)


def report_asset(settings: Settings) -> dg.AssetsDefinition:
    @dg.asset(
        key=REPORT,
        group_name=GROUP,
        deps=[WAREHOUSE],
        kinds={"python"},
        description="report.html, one page that works offline. Also clears old copies and runs.",
    )
    def report(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        folder = DataFolder(settings.data_dir)
        steps.finish(folder)
        forget_old_runs(context.instance, folder, settings.keep_runs_days)
        size = folder.report.stat().st_size
        return dg.MaterializeResult(
            metadata={"path": dg.MetadataValue.path(folder.report), "bytes": size}
        )

    return report
