"""The asset that tells the webhook of the watched teams."""

import dagster as dg

from pipelines.etl.watching import tell_news
from pipelines.orchestration.resources import resource_defs, settings_of
from pipelines.orchestration.warehouse_assets import GROUP, WAREHOUSE
from pipelines.settings import Settings


def watch_asset(settings: Settings, prefix: str = "") -> dg.AssetsDefinition:
    @dg.asset(
        key=dg.AssetKey("watch").with_prefix(prefix.split()),
        group_name=GROUP,
        resource_defs=resource_defs(settings),
        deps=[WAREHOUSE.with_prefix(prefix.split())],
        kinds={"python"},
        description="Tells the webhook, once, what the watched teams have won and lost.",
    )
    def watch(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        chosen = settings_of(context)
        if not chosen.webhook_url:
            return dg.MaterializeResult()
        told, waiting = tell_news(chosen.data_dir, chosen.webhook_url, context.run.run_id)
        # No failure, which would only be sent to the same webhook.
        if waiting:
            context.log.warning(f"{waiting} messages did not arrive; the next run sends them.")
        return dg.MaterializeResult(metadata={"messages sent": told, "messages waiting": waiting})

    return watch
