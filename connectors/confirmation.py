from datetime import datetime, timedelta

CONFIRMATION_DELAY = timedelta(hours=12)
"""How long a sudden loss must last before it is believed."""


def is_confirmed(first_seen: datetime, now: datetime) -> bool:
    return now - first_seen >= CONFIRMATION_DELAY
