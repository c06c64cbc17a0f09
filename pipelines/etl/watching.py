"""The watched teams of a data folder, and what the webhook has yet to hear of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, TypeAdapter, ValidationError

from connectors.errors import BadInput
from connectors.parsing import explain
from connectors.storage.disk import write_whole
from pipelines.etl.spelling import spell
from pipelines.etl.webhook import as_chat_text, deliver
from warehouse.answers import rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.store import Store

WATCHES = "watches.json"
_TEXT_LIMIT = 1500
"""Characters of events in a message. Discord refuses a message of more than 2,000."""
_EVENTS = {
    "disqualified": "was disqualified",
    "lost_lead": "lost first place",
    "lost_record": "lost the record",
    "won_lead": "took first place",
    "won_record": "took the record",
}


class Watch(BaseModel):
    source: str
    user_id: int
    name: str
    """As it was when the watch began, for when the warehouse does not know the team."""
    told_until: AwareDatetime
    """A time of publication, which a rebuild keeps."""

    @property
    def team(self) -> tuple[str, int]:
        return self.source, self.user_id

    def untold(self, connection: Connection) -> list[dict[str, Any]]:
        chosen = self.model_dump(exclude={"name"})
        return rows_as_dicts(connection, statement("watch_untold"), chosen)


_LIST = TypeAdapter(list[Watch])


def read_watches(data_dir: Path) -> list[Watch]:
    path = data_dir / WATCHES
    try:
        return _LIST.validate_json(path.read_bytes()) if path.exists() else []
    except ValidationError as error:
        way_out = "Mend it, delete it, or bring a back-up's back with `kernelrank restore URL`."
        raise BadInput(f"{path}: {explain(error)}. {way_out}") from None


@contextmanager
def editing_watches(data_dir: Path) -> Iterator[list[Watch]]:
    """Under a lock of their own, so that `watch add` need not wait for an ingest."""
    with FileLock(data_dir / "watches.lock"):
        watches = read_watches(data_dir)
        try:
            yield watches
        finally:
            write_whole(data_dir / WATCHES, _LIST.dump_json(watches, indent=2))


def tell_news(data_dir: Path, url: str, run_id: str) -> tuple[int, int]:
    """One message for each team with news. Returns how many arrived, and how many must wait."""
    if not read_watches(data_dir):
        return 0, 0
    arrivals = []
    with editing_watches(data_dir) as watches, Store(data_dir, spell).read() as connection:
        for watch in watches:
            if events := watch.untold(connection):
                arrivals.append(deliver(url, _message(events, run_id)))
                if arrivals[-1]:
                    watch.told_until = events[-1]["seen_at"]
    return arrivals.count(True), arrivals.count(False)


def _message(events: list[dict[str, Any]], run_id: str) -> dict[str, Any]:
    lines = [_sentence(event) for event in events]
    shown = sum(total <= _TEXT_LIMIT for total in accumulate(len(line) + 1 for line in lines))
    if more := len(lines) - shown:
        team = "{source}/{user_id}".format_map(events[0])
        lines[shown:] = [f"And {more:,} more: see `kernelrank changes --team {team} --since 7d`."]
    return {
        "text": "kernelrank: " + "\n".join(lines),
        "run_id": run_id,
        "failures": [],
        "events": orjson.loads(orjson.dumps(events)),
    }


def _sentence(event: dict[str, Any]) -> str:
    team, operation, card, stack, workload, rival, detail = (
        as_chat_text((event[key] or "")[:120])
        for key in ("username", "operation", "card", "stack", "workload", "rival", "detail")
    )
    kind = event["event"]
    where = ", ".join(filter(None, (card, stack, workload)))
    said = f"{team} {_EVENTS[kind]} on {operation}" + (f" ({where})" if where else "")
    if kind == "disqualified":
        return f"{said}: {detail}" if detail else f"{said}."
    own = _figure(kind, event["sol_score"], event["latency_ns"])
    if event["rival"] is None:
        return f"{said} with {own}."
    theirs = _figure(kind, event["rival_sol_score"], event["rival_latency_ns"])
    said += f" {'from' if kind.startswith('won') else 'to'} {rival}: {own} against their {theirs}"
    return f"{said}; {detail}." if detail else f"{said}."


def _figure(kind: str, score: float | None, latency_ns: int) -> str:
    is_by_score = kind.endswith("lead") and score is not None
    return f"score {score}" if is_by_score else f"{latency_ns / 1000:.15g} µs"
