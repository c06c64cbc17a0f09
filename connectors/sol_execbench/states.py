"""What is remembered of a kernel or a collection from one night to the next."""

from datetime import datetime

from pydantic import BaseModel

from connectors.doubts import is_confirmed
from connectors.journal import Capture


class BoardState(BaseModel):
    shown: list[str] = []
    """Who or what the last accepted reply showed."""
    empty_since: datetime | None = None
    missing_since: dict[str, datetime] = {}


class CollectionState(BaseModel):
    boards: dict[str, BoardState] = {}
    shrunk_since: dict[str, datetime] = {}


class KernelState(BaseModel):
    kernel_id: int | None = None
    definitions: list[str] = []
    """The hashes of their replies, the latest last."""
    awaits_definition: bool = False
    unit_fault: str | None = None
    """It holds until a definition can be read again."""
    submission_count: int | None = None
    window_ids: list[str] = []
    boards: dict[str, BoardState] = {}

    def has_moved(self, capture: Capture) -> bool:
        # Format 1 did not store the id, which was then always that of the scope.
        was = capture.scope if self.kernel_id is None else f"kernel/{self.kernel_id}"
        return was != f"kernel/{capture.facts['kernel_id']}"


def believed_losses(missing: dict[str, datetime], lost_most: bool, now: datetime) -> list[str]:
    """A small loss is believed at once, and a loss of most only when it has lasted."""
    return [key for key, since in missing.items() if not lost_most or is_confirmed(since, now)]
