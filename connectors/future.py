"""Results whose dates lie after the fetch that brought them."""

from datetime import datetime, timedelta

from connectors.conventions import instant

FLAG = "future_dated"


def horizon_of(fetched_at: datetime) -> str:
    """A later date cannot be true. A day's grace allows for clocks and time zones."""
    return instant(fetched_at + timedelta(days=1))
