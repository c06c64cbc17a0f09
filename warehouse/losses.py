"""When upstream loses most of its results at once, they count until a later ingest agrees.

A connector knows nothing of this. Each ingest begins by making the losses that are held, so the
connector finds what it left, and ends by undoing those that are not yet believed.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.script import run_script

LossRule = Callable[[datetime, datetime], bool]
"""Whether a loss that was first seen at one time is believed if it is still seen at another."""

_CONTEXT = {
    "operation_history": ("scope", "workload_digest"),
    "workload_history": ("scope", "workload_digest"),
    "argument_history": ("scope", "workload_digest"),
    "user_history": ("source", "user_id"),
}
"""The rows that a result rests on, by the columns through which it finds them."""


class Losses:
    def __init__(
        self, connection: Connection, connector: str, ingest_id: int, is_confirmed: LossRule
    ) -> None:
        self._connection, self._is_confirmed = connection, is_confirmed
        self._known: dict[str, object] = {"connector": connector, "ingest": ingest_id}

    def replay(self, first_version: int) -> list[str]:
        """Returns the source of each held result. Each takes up one version number at most."""
        self._run(statement("replay_losses"), first=first_version)
        targets = self._run("SELECT DISTINCT target FROM held_context WHERE connector = $connector")
        for (table,) in targets:
            _, subject = _CONTEXT[table]
            self._run(
                f"UPDATE {table} SET removed_by = $ingest WHERE removed_by IS NULL "
                f"AND (source, scope, {subject}::VARCHAR) IN (SELECT source, scope, subject "
                "FROM held_context WHERE connector = $connector AND target = $target)",
                target=table,
            )
        held = self._run("SELECT source FROM held_losses WHERE connector = $connector")
        return [source for (source,) in held]

    def settle(self, now: datetime) -> None:
        """`now` is when the ingest began. One with a failure agrees to nothing."""
        removed = "SELECT source FROM record_history WHERE removed_by = $ingest"
        if not self._run(f"{removed} UNION ALL SELECT source FROM relayed_before LIMIT 1"):
            return
        self._run("DELETE FROM record_history WHERE added_by = $ingest AND removed_by = $ingest")
        self._run(statement("find_losses"))
        for table in ("held_losses", "held_context"):
            self._run(f"DELETE FROM {table} WHERE connector = $connector")
        waves = [since for (since,) in self._run("SELECT DISTINCT lost_since FROM losses")]
        if not waves:
            return
        masses = self._run(statement("find_mass_losses"))
        self._run(
            "UPDATE losses SET lost_since = $now WHERE lost_since IS NULL",
            now=now if masses else None,
        )
        failures = self._run("FROM notice_log WHERE ingest_id = $ingest AND level = 'failure'")
        believed = [at for at in waves if at and not failures and self._is_confirmed(at, now)]
        self._run(
            "DELETE FROM losses WHERE lost_since IS NULL OR lost_since IN $believed::TIMESTAMPTZ[]",
            believed=believed,
        )
        [(count, since)] = self._run("SELECT count(*), max(lost_since) FROM losses")
        if count:
            self._hold()
            self._run(
                "INSERT INTO notice_log VALUES ($ingest, 'warning', 'held', $connector, $message)",
                message=_notice(masses, count, since),
            )

    def _hold(self) -> None:
        self._run(statement("hold_losses"))
        for table, (place, subject) in _CONTEXT.items():
            key = f"source, {place}, {subject}"
            restored = (
                f"removed_by = $ingest AND ({key}) IN ("
                f"SELECT {key} FROM record_history SEMI JOIN losses USING (version) "
                f"EXCEPT SELECT {key} FROM {table} WHERE removed_by IS NULL)"
            )
            self._run(
                "INSERT INTO held_context SELECT DISTINCT $connector, source, $target, scope, "
                f"{subject} FROM {table} WHERE {restored}; "
                f"UPDATE {table} SET removed_by = NULL WHERE {restored}",
                target=table,
            )

    def _run(self, sql: str, **more: object) -> list[tuple[Any, ...]]:
        return run_script(self._connection, sql, self._known | more)


def _notice(masses: list[tuple[Any, ...]], count: int, since: datetime) -> str:
    causes = "".join(f"{name} lost {gone:,} of {total:,} results; " for name, gone, total in masses)
    return (
        f"{causes}the {count:,} that are missing or unreadable count until an ingest without "
        f"failures, at least 12 hours after {since.astimezone(UTC):%Y-%m-%d %H:%M} UTC, agrees"
    )
