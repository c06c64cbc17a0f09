"""Read back what earlier ingests of a source left, for its connector to build on."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from msgspec import Struct

from warehouse.schema import Connection
from warehouse.script import given

Kind = TypeVar("Kind", bound=Struct)
_LISTED = "(SELECT unnest(?::JSON::VARCHAR[]))"


class Recall:
    def __init__(self, connection: Connection, source: str, others: Collection[str] = ()) -> None:
        """`others` are the further sources whose rows the same connector gives."""
        self._connection, self._source, self._sources = connection, source, [source, *others]

    def fingerprints(self) -> dict[str, str | None]:
        query = "SELECT scope, fingerprint FROM scope_states WHERE source = ?"
        return dict(self._connection.execute(query, [self._source]).fetchall())

    def states(self, scopes: Collection[str]) -> dict[str, str]:
        query = f"SELECT scope, state FROM scope_states WHERE source = ? AND scope IN {_LISTED}"
        return dict(self._connection.execute(query, [self._source, given(scopes)]).fetchall())

    def files(self, kind: type[Kind]) -> dict[str, Kind]:
        query = (
            f"SELECT scope, {_selected(kind.__struct_fields__)} FROM result_file_history AS r "
            "WHERE removed_by IS NULL AND source = ? ORDER BY scope"
        )
        rows = self._connection.execute(query, [self._source]).fetchall()
        return {path: kind(*fields) for path, *fields in rows}

    def next_block(self) -> int:
        query = "SELECT coalesce(max(block), 0) + 1 FROM result_block_history"
        [(number,)] = self._connection.execute(query).fetchall()
        return int(number)

    def records(
        self,
        kind: type[Kind],
        whole_scopes: Collection[str],
        named: Mapping[str, Collection[str]] | None = None,
    ) -> list[Kind]:
        """Current records, oldest version first, with times as ISO text to the millisecond."""
        named = named or {}
        if not (whole_scopes or named):
            return []
        names = [f"{scope} {name}" for scope, ids in named.items() for name in ids]
        columns = kind.__struct_fields__
        rows = self._connection.execute(
            f"""
            SELECT {_selected(columns)} FROM record_history AS r WHERE version IN (
                SELECT version FROM record_history
                WHERE removed_by IS NULL AND source IN ? AND 'second_hand' NOT IN flags
                    AND scope IN {_LISTED} AND (
                        was_on_board OR scope IN {_LISTED}
                        OR scope || ' ' || external_id IN {_LISTED}
                        OR scope || ' ' || alias_id IN {_LISTED}
                    )
            )
            ORDER BY version
            """,
            [self._sources, *map(given, ([*whole_scopes, *named], whole_scopes, names, names))],
        ).fetchall()
        found = (dict(zip(columns, row, strict=True)) for row in rows)
        return [kind(**fields | {"flags": tuple(fields["flags"])}) for fields in found]


def _selected(columns: Collection[str]) -> str:
    return ", ".join(
        f"strftime(make_timestamp(epoch_us(r.{name})), '%Y-%m-%dT%H:%M:%S.%gZ')"
        if name.endswith("_at")
        else f'r."{name}"'
        for name in columns
    )
