"""Upstream text and times, made fit for a message."""

from datetime import UTC, datetime

INTERRUPTED = "interrupted; the next ingest finishes the job"


def moment(at: datetime | None) -> str:
    return "" if at is None else f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
