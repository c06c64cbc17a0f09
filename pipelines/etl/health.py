"""How each source is doing: the view source_health, and what only the folder and clock can tell."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from connectors.journal import JournalFile
from pipelines.etl.folder import DataFolder
from pipelines.settings import Settings
from pipelines.sources import DEFAULTS, SOURCES, UPSTREAMS, enabled_sources
from warehouse.ingests import Health, health_by_source, loaded_journals
from warehouse.store import Store


class SourceStatus(NamedTuple):
    source: str
    state: str
    runs: int
    last_ingest_at: datetime | None
    last_success_at: datetime | None
    failures: list[str]
    warnings: list[str]


def source_statuses(settings: Settings) -> list[SourceStatus]:
    # Before the warehouse is read, so that an ingest that ends meanwhile is not taken for killed.
    journalled = _journalled_while_idle(settings)
    with Store(settings.data_dir).read() as connection:
        healths, loaded = health_by_source(connection), loaded_journals(connection)
        runs = dict(connection.execute("SELECT source, count(*) FROM runs GROUP BY 1").fetchall())
    oldest_fresh = datetime.now(UTC) - timedelta(hours=settings.stale_after_hours)
    enabled, statuses = enabled_sources(settings), []
    for source in SOURCES:
        health = healths.get(source.name, Health())
        failures = list(health.failures)
        waiting = [f for f in journalled if f.source == source.name and f.ingest_id not in loaded]
        if waiting:
            number = waiting[-1].ingest_id or max(file.ingest_id for file in journalled) + 1
            failures.append(f"ingest {number} stopped before it was published")
        is_known = source in enabled or source.name in (*DEFAULTS, *healths)
        if not (failures or (source.upstream and is_known)):
            continue
        if source.upstream and source not in enabled:
            state = "off"
        elif failures:
            state = "failing"
        elif health.last_success_at is None:
            state = "never ingested"
        else:
            state = "ok" if health.last_success_at >= oldest_fresh else "stale"
        own = [name for name in source.row_sources if name == source.name or name not in UPSTREAMS]
        times = health.last_ingest_at, health.last_success_at
        count = sum(runs.get(name, 0) for name in own)
        statuses.append(
            SourceStatus(source.name, state, count, *times, failures, [*health.warnings])
        )
    return statuses


def _journalled_while_idle(settings: Settings) -> list[JournalFile]:
    if settings.data_dir.is_file():
        return []
    folder = DataFolder(settings.data_dir)
    files = [*folder.journal.sealed(), *folder.journal.unsealed()]
    return [] if folder.is_locked() else files
