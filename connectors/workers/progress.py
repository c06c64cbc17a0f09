import logging
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

log = logging.getLogger("kernelrank")

T = TypeVar("T")
EVERY_SECONDS = 5


def with_progress(items: Collection[T], label: str) -> Iterator[T]:
    """Logs how far a long loop has come, and how long the rest will take."""
    began = told = time.monotonic()
    for done, item in enumerate(items):
        if done and (now := time.monotonic()) - told >= EVERY_SECONDS:
            told, left = now, (now - began) / done * (len(items) - done)
            log.info("%s: %d%%, about %.0f s left", label, 100 * done // len(items), left)
        yield item
