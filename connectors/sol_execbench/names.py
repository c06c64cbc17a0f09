from collections.abc import Iterable
from datetime import datetime

from connectors.batch import Batch
from connectors.doubts import horizon_of
from connectors.rows import User


class Names:
    """The names that one snapshot brought news of. If rows disagree, the latest submitted wins."""

    def __init__(self, fetched_at: datetime) -> None:
        self._horizon = horizon_of(fetched_at)
        self._newest: dict[int, tuple[str, str]] = {}

    def see(self, user_id: int, username: str, submitted_at: str | None) -> None:
        claim = (submitted_at if submitted_at and submitted_at <= self._horizon else "", username)
        self._newest[user_id] = max(claim, self._newest.get(user_id, claim))

    def merge(self, others: Iterable["Names"]) -> None:
        for other in others:
            for user_id, (submitted_at, username) in other._newest.items():
                self.see(user_id, username, submitted_at)

    def as_batch(self) -> Batch:
        batch = Batch()
        for user_id, (_, username) in self._newest.items():
            batch.replace("user_history", f"user/{user_id}", [User(user_id, username)])
        return batch
