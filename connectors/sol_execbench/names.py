from connectors.batch import Batch
from connectors.rows import User


class Names:
    """The names that one snapshot brought news of. If rows disagree, the latest submitted wins."""

    def __init__(self) -> None:
        self._newest: dict[int, tuple[str, str]] = {}

    def see(self, user_id: int, username: str, submitted_at: str | None, horizon: str) -> None:
        """A date beyond the `horizon` cannot be true."""
        self._claim(
            user_id, submitted_at if submitted_at and submitted_at <= horizon else "", username
        )

    def merge(self, other: "Names") -> None:
        for user_id, claim in other._newest.items():
            self._claim(user_id, *claim)

    def _claim(self, user_id: int, submitted_at: str, username: str) -> None:
        self._newest[user_id] = max((submitted_at, username), self._newest.get(user_id, ("", "")))

    def as_batch(self) -> Batch:
        batch = Batch()
        for user_id, (_, username) in self._newest.items():
            batch.replace("user_history", f"user/{user_id}", [User(user_id, username)])
        return batch
