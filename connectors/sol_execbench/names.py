from connectors.batch import Batch
from connectors.rows import User


class Names:
    """The names that one snapshot brought news of. If rows disagree, the latest submitted wins."""

    def __init__(self) -> None:
        self._newest: dict[int, tuple[str, str]] = {}

    def see(self, user_id: int, username: str, submitted_at: str | None) -> None:
        claim = (submitted_at or "", username)
        self._newest[user_id] = max(claim, self._newest.get(user_id, claim))

    def as_batch(self) -> Batch:
        batch = Batch()
        for user_id, (_, username) in self._newest.items():
            batch.replace("user_history", f"user/{user_id}", [User(user_id, username)])
        return batch
