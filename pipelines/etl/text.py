"""Upstream text and times, made fit for a message."""

from datetime import UTC, datetime

INTERRUPTED = "interrupted; the next ingest finishes the job"


def visible(text: str) -> str:
    """Control and direction characters, spelled out so that they cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def moment(at: datetime | None) -> str:
    return "" if at is None else f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
