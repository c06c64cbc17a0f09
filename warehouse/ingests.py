"""The log of ingests: which are loaded, when they went public, and how each source is doing."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from warehouse.schema import Connection
from warehouse.script import GIVEN, given

HELD_BACK = "held_back"
"""The kind of notice."""


class Health(NamedTuple):
    last_ingest_at: datetime | None = None
    last_success_at: datetime | None = None
    failures: Sequence[str] = ()
    warnings: Sequence[str] = ()


def loaded_journals(connection: Connection) -> dict[int, str]:
    return dict(connection.execute("SELECT ingest_id, journal FROM ingest_log").fetchall())


def start_times(connection: Connection) -> dict[str, datetime]:
    """By journal."""
    return dict(connection.execute("SELECT journal, started_at FROM ingest_log").fetchall())


def publication_times(connection: Connection) -> dict[str, datetime]:
    """By journal."""
    return dict(connection.execute("SELECT journal, published_at FROM ingest_log").fetchall())


def held_back_scopes(connection: Connection) -> dict[str, list[str]]:
    """By journal."""
    query = (
        "SELECT journal, list(scope ORDER BY scope) FROM ingest_log "
        "JOIN notice_log USING (ingest_id) WHERE kind = ? GROUP BY journal"
    )
    return dict(connection.execute(query, [HELD_BACK]).fetchall())


def set_publication_times(connection: Connection, times: Mapping[str, datetime]) -> None:
    connection.execute(
        "UPDATE ingest_log SET published_at = given.value::TIMESTAMPTZ "
        f"FROM {GIVEN} AS given WHERE journal = given.key",
        {"given": given(times.items())},
    )


def set_load_fault(connection: Connection, source: str, message: str | None) -> None:
    connection.execute("DELETE FROM load_faults WHERE source = ?", [source])
    if message is not None:
        connection.execute("INSERT INTO load_faults VALUES (?, ?)", [source, message])


def health_by_source(connection: Connection) -> dict[str, Health]:
    rows = connection.execute(
        "SELECT source, last_ingest_at, last_success_at, failures, warnings FROM source_health"
    ).fetchall()
    return {source: Health(*health) for source, *health in rows}
