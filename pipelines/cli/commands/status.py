from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from pipelines.cli.options import data_dir_option, settings_from
from pipelines.cli.terminal import notice_lines, table
from pipelines.etl.text import moment


@click.command("status")
@data_dir_option
@click.pass_context
def command(context: click.Context, data_dir: Path) -> None:
    """Show each source's health. Exits with 1 if one is stale or failing."""
    settings = settings_from(data_dir=data_dir)
    from pipelines.etl.folder import DataFolder
    from pipelines.sources import DEFAULTS, SOURCES, UPSTREAMS, enabled_sources
    from warehouse.ingests import Health, health_by_source, loaded_journals

    folder = DataFolder(settings.data_dir)
    is_busy = folder.is_locked()
    files = [*folder.journal.sealed(), *folder.journal.unsealed()]
    with folder.store.read() as connection:
        healths, loaded = health_by_source(connection), loaded_journals(connection)
        runs = dict(connection.execute("SELECT source, count(*) FROM runs GROUP BY 1").fetchall())
    oldest_fresh = datetime.now(UTC) - timedelta(hours=settings.stale_after_hours)
    rows, notes = [], []
    for source in (source for source in SOURCES if source.upstream):
        health = healths.get(source.name, Health())
        failures = list(health.failures)
        waiting = [f for f in files if f.source == source.name and f.ingest_id not in loaded]
        is_on = source in enabled_sources(settings)
        if not (is_on or source.name in (*DEFAULTS, *healths) or waiting):
            continue
        if waiting and not is_busy:
            number = waiting[-1].ingest_id or max(file.ingest_id for file in files) + 1
            failures.append(f"ingest {number} stopped before it was published")
        if not is_on:
            state = "off"
        elif failures:
            state = "failing"
        elif health.last_success_at is None:
            state = "never ingested"
        else:
            state = "ok" if health.last_success_at >= oldest_fresh else "stale"
        times = moment(health.last_ingest_at), moment(health.last_success_at)
        own = [name for name in source.row_sources if name == source.name or name not in UPSTREAMS]
        rows.append((source.name, state, f"{sum(runs.get(name, 0) for name in own):,}", *times))
        notes += notice_lines(source.name, "failure", failures)
        notes += notice_lines(source.name, "warning", health.warnings)
    click.echo(table(["source", "state", "runs", "last ingest", "last success"], rows, ["runs"]))
    if notes:
        click.echo("\n" + "\n".join(notes))
    states = {state for _, state, *_ in rows}
    if states & {"failing", "stale"} or "ok" not in states:
        context.exit(1)
