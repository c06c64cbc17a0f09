"""The assets that follow a publication."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import dagster as dg

from pipelines.etl import steps
from pipelines.etl.backup import back_up
from pipelines.etl.verifying import check_a_share
from pipelines.etl.watching import tell_news
from pipelines.orchestration.instance import forget_old_runs
from pipelines.orchestration.location import Location
from pipelines.orchestration.step import Events, Step, step_asset
from warehouse.wording import visible

GROUP = "warehouse"
MOST_TOLD = 5


class Chore(NamedTuple):
    name: str
    description: str
    work: Callable[[Step], dict[str, Any]]
    after: str = "warehouse"

    def run(self, step: Step) -> Events:
        yield dg.MaterializeResult(asset_key=step.location.key(self.name), metadata=self.work(step))

    def asset(self, location: Location) -> dg.AssetsDefinition:
        spec = dg.AssetSpec(
            location.key(self.name),
            deps=[location.key(self.after)],
            kinds={"python"},
            description=self.description,
        )
        return step_asset(location, self.run, spec, group=GROUP)


def chores(location: Location) -> list[Chore]:
    # After the watches are told, since how far they are told is backed up too.
    backup = Chore("backup", "Copies what the back-up lacks.", _back_up, after="watch")
    return [
        Chore("report", "report.html, one page that works offline.", _report),
        Chore("watch", "Tells the webhook, once, the news of watched teams and hosts.", _watch),
        Chore("housekeeping", "Clears older copies of the warehouse, and old runs' logs.", _tidy),
        *([backup] if location.settings.backup_url else []),
        Chore("archive", "Checks a share of the archive, and mends what it can.", _check_archive),
    ]


def _report(step: Step) -> dict[str, Any]:
    folder = step.folder()
    steps.write_report(folder, step.settings)
    return {"path": dg.MetadataValue.path(folder.report), "bytes": folder.report.stat().st_size}


def _watch(step: Step) -> dict[str, Any]:
    settings = step.settings
    if not settings.webhook_url:
        return {}
    with backed_up_on_failure(step):
        told, waiting = tell_news(settings.data_dir, settings.webhook_url, step.context.run.run_id)
    # No failure, which would only be sent to the same webhook.
    if waiting:
        step.context.log.warning(f"{waiting} messages did not arrive; the next run sends them.")
    return {"messages sent": told, "messages waiting": waiting}


def _tidy(step: Step) -> dict[str, Any]:
    folder = step.folder()
    steps.tidy(folder)
    forget_old_runs(step.context.instance, folder, step.settings.keep_runs_days)
    return {}


def _check_archive(step: Step) -> dict[str, Any]:
    checked = check_a_share(step.folder(needs_a_snapshot=False))
    if checked.damage:
        raise dg.Failure(visible(" ".join(checked.damage[:MOST_TOLD])))
    return {"files checked": checked.files, "bytes": checked.size, "mended": len(checked.mended)}


def _back_up(step: Step) -> dict[str, Any]:
    folder, url = step.folder(), step.settings.backup_url
    # The back-up is one folder's, and neither another's nor the demo's results belong in it.
    if not url or folder.is_sample or not step.location.shows(step.settings):
        return {}
    copied = back_up(folder, url)
    for warning in copied.warnings:
        step.context.log.warning(visible(warning))
    return {"files copied": copied.files, "bytes": copied.size}


@contextmanager
def backed_up_on_failure(step: Step) -> Iterator[None]:
    """For work that the back-up follows. Dagster would skip it just when the archive is the night's
    only copy."""
    try:
        yield
    except Exception:
        # `status` tells of its own failure, which must not hide this one.
        with suppress(Exception):
            _back_up(step)
        raise
