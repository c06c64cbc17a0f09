"""The batches of one ingest or of many, as dated rows in the form that DuckDB reads fastest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from connectors.rows import AnyRow, Row

if TYPE_CHECKING:
    from connectors.batch import Batch

RECORDS = "record_history"
_JSON = msgspec.json.Encoder()


class Changes(NamedTuple):
    source: str | None
    lines: dict[str, tuple[list[str], bytes]]
    """By table, the fields that its rows have, and the rows as lines of `_Dated` in JSON."""
    replaced: dict[str, dict[str, int]]
    """By table, the first ingest that replaces each scope, or each record by its key."""
    record_counts: Counter[int]
    """By ingest."""


class _Dated(msgspec.Struct, gc=False):
    row: object
    added_by: int
    scope: str | None = None
    position: int | None = None
    """Among its ingest's records."""
    removed_by: int | None = None


def changes_of(batches: Iterable[tuple[int, "Batch"]]) -> Changes:
    """Each batch comes with its ingest's id. They have one source, and a scope's come in order."""
    history, source = _History(), None
    for ingest_id, batch in batches:
        history.add(ingest_id, batch)
        source = batch.source
    return Changes(source, history.lines(), dict(history.replaced), history.record_counts)


class _History:
    def __init__(self) -> None:
        self.replaced: dict[str, dict[str, int]] = defaultdict(dict)
        self.record_counts: Counter[int] = Counter()
        self._rows: dict[str, list[_Dated]] = defaultdict(list)
        self._types: dict[str, set[Any]] = defaultdict(set)
        self._held_records: dict[str, list[_Dated]] = {}
        self._held_rows: dict[tuple[str, str], dict[bytes, list[_Dated]]] = {}
        self._manifests: dict[tuple[str, int], Any] = {}
        self._states: dict[str, tuple[int, AnyRow]] = {}

    def add(self, ingest_id: int, batch: "Batch") -> None:
        self._change_records(ingest_id, batch)
        for table, by_scope in batch.replacements.items():
            for scope, rows in by_scope.items():
                self._replace(ingest_id, table, scope, rows)
        self._log("sightings", ingest_id, batch.sightings)
        self._log("raw_files", ingest_id, batch.raw_files)
        self._log("notices", ingest_id, batch.notices)
        self._manifests |= {(digest, ingest_id): m for digest, m in batch.manifests.items()}
        self._states |= {state.scope: (ingest_id, state) for state in batch.states}

    def _log(self, table: str, ingest_id: int, rows: Sequence[AnyRow]) -> None:
        self._types[table].update(map(type, rows))
        self._rows[table] += [_Dated(_keyed(row), ingest_id) for row in rows]

    def _change_records(self, ingest_id: int, batch: "Batch") -> None:
        for key in (*batch.dropped_keys, *(record.record_key for record in batch.records)):
            self.replaced[RECORDS].setdefault(key, ingest_id)
            for earlier in self._held_records.pop(key, ()):
                earlier.removed_by = ingest_id
        self._types[RECORDS].update(map(type, batch.records))
        for position, record in enumerate(batch.records, self.record_counts[ingest_id]):
            self._rows[RECORDS].append(dated := _Dated(record, ingest_id, None, position))
            self._held_records.setdefault(record.record_key, []).append(dated)
        self.record_counts[ingest_id] += len(batch.records)

    def _replace(self, ingest_id: int, table: str, scope: str, rows: Sequence[AnyRow]) -> None:
        """A row that is given again keeps its date."""
        self.replaced[table].setdefault(scope, ingest_id)
        self._types[table].update(map(type, rows))
        before = self._held_rows.get((table, scope), {})
        now = self._held_rows[table, scope] = {}
        for text in map(_JSON.encode, map(_keyed, rows)):
            if text in before:
                now[text] = before[text]
            else:
                self._rows[table].append(dated := _Dated(msgspec.Raw(text), ingest_id, scope))
                now.setdefault(text, []).append(dated)
        for text in before.keys() - now.keys():
            for earlier in before[text]:
                earlier.removed_by = ingest_id

    def lines(self) -> dict[str, tuple[list[str], bytes]]:
        for ingest_id, state in self._states.values():
            self._log("scope_states", ingest_id, [state])
        whole = set()
        for (digest, ingest_id), manifest in self._manifests.items():
            # A body is needed once. A later mention can only give it another title.
            if digest in whole:
                self._log("titles", ingest_id, [manifest._replace(body="")])
            else:
                self._log("manifests", ingest_id, [manifest])
                whole.add(digest)
        return {
            table: (_fields(self._types[table]), _JSON.encode_lines(rows))
            for table, rows in self._rows.items()
            if rows
        }


def _keyed(row: AnyRow) -> object:
    return row if isinstance(row, Row) else row._asdict()


def _fields(row_types: Iterable[Any]) -> list[str]:
    """A field that only some of the rows have is null in the others."""
    named = (
        each.__struct_fields__ if issubclass(each, Row) else each._fields for each in row_types
    )
    return sorted(set().union(*named))
