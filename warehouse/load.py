"""Add a source's ingests to the history tables. Rows are never deleted, only marked as removed."""

import io
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb

from warehouse import relay
from warehouse.catalog import statement
from warehouse.losses import Losses, LossRule
from warehouse.schema import Connection
from warehouse.script import GIVEN, given, run_script

if TYPE_CHECKING:
    import pyarrow as pa

Relation = duckdb.DuckDBPyRelation
Lines = tuple[Sequence[str], bytes]
"""The names of some rows' fields, and a line of JSON for each row and its `_STAMPS`."""
_STAMPS = {"added_by": "INT", "removed_by": "INT", "scope": "VARCHAR", "position": "BIGINT"}
_LOGGED = {"record_history", "operation_history", "workload_history", "user_history"}
_STAGED = ("titles", "raw_files", "notices", "sightings")
"""These wait for the end of the load, so that it makes no difference in what order they come."""


class Ingest(NamedTuple):
    ingest_id: int
    source: str
    journal: str
    address: str
    started_at: datetime
    finished_at: datetime | None
    facts: str


class Load:
    """Call `apply` for each set of changes and then `finish`, all in one transaction."""

    def __init__(
        self, connection: Connection, ingests: Sequence[Ingest], loss_rule: LossRule | None
    ) -> None:
        """Only one ingest may be given if there is a `loss_rule`, or if results are relayed by its
        source or for it. Without a rule, every loss takes effect at once."""
        self._connection, self._ingests = connection, ingests
        self._connector, self.last_id = ingests[-1].source, ingests[-1].ingest_id
        self._source = self._connector
        # Made of the ingest's id, so that a rebuild numbers versions alike in any order of sources.
        self._next_version = {each.ingest_id: each.ingest_id << 32 for each in ingests}
        self._changed_sources: set[str] = set()
        self._staged: set[str] = set()
        self._has_changed_files = False
        relayed = self._run("SELECT DISTINCT source FROM relayed_rows WHERE connector = $connector")
        self._relayed_sources: set[str] = {source for (source,) in relayed}
        self._losses = loss_rule and Losses(connection, self._connector, self.last_id, loss_rule)
        if self._losses:
            replayed = self._losses.replay(self._next_version[self.last_id])
            self._next_version[self.last_id] += len(replayed)
            self._changed_sources.update(replayed)

    def apply(
        self,
        source: str | None,
        lines: Mapping[str, Lines],
        replaced: Mapping[str, Mapping[str, int]],
        record_counts: Mapping[int, int],
    ) -> None:
        """Takes the fields of a `connectors.workers.changes.Changes`."""
        self._source = source or self._connector
        self._has_changed_files |= "result_file_history" in replaced
        if not _LOGGED.isdisjoint(replaced):
            self._changed_sources.add(self._source)
        for table, since in replaced.items():
            if table == "record_history":
                self._change_records(since, lines.get(table), record_counts)
            elif table == "relayed_rows":
                self._store_relayed(since, lines.get(table))
            else:
                self._replace(table, since, lines.get(table))
        for name in lines.keys() - replaced.keys():
            incoming = self._read(lines[name])
            if name in _STAGED:
                self._stage(name, "FROM incoming", incoming)
                continue
            if name == "manifests":
                known = "FROM incoming SEMI JOIN manifest_store USING (digest)"
                self._stage("titles", f"SELECT * REPLACE ('' AS body) {known}", incoming)
            self._run(statement(f"load_{name}"), incoming)

    def add_result_rows(self, incoming: "pa.Table") -> None:
        """Of blocks that `apply` was given."""
        self._connection.execute("INSERT INTO result_rows BY NAME FROM incoming")

    def finish(self) -> None:
        logged = "INSERT INTO ingest_log VALUES (?, ?, ?, ?, ?, ?, ?, NULL)"
        self._connection.executemany(logged, self._ingests)
        for name in sorted(self._staged):
            self._run(f"{statement(f'load_{name}')} DROP TABLE staged_{name}")
        if self._losses:
            self._losses.settle(self._ingests[-1].started_at)
        self._reconcile_relayed()
        if self._has_changed_files:
            self._source = self._connector
            self._run(statement("log_file_changes"))
        for source in sorted(self._changed_sources):
            self._source = source
            self._run(statement("log_result_changes"))
            is_changed = "coalesce(removed_by, added_by) >= $first"
            if self._has("record_history", f"host IS NULL AND {is_changed}"):
                self._run(statement("log_new_records"))
            self._run(statement("log_context_changes"))

    def _stage(self, name: str, query: str, incoming: Relation) -> None:
        into = "INSERT INTO {} BY NAME" if name in self._staged else "CREATE TEMP TABLE {} AS"
        self._run(
            f"{into.format(f'staged_{name}')} SELECT $source AS source, * FROM ({query})", incoming
        )
        self._staged.add(name)

    def _store_relayed(self, sources: Mapping[str, int], lines: Lines | None) -> None:
        self._relayed_sources.update(sources)
        relayed = "connector = $connector AND source IN $sources"
        self._run(f"DELETE FROM relayed_rows WHERE {relayed}", sources=[*sources])
        if lines:
            self._run(
                "INSERT INTO relayed_rows BY NAME "
                "SELECT $connector AS connector, source, target, fields FROM incoming",
                self._read(lines),
            )

    def _reconcile_relayed(self) -> None:
        """For each source that has had an ingest, if this one is of it or of who relays it.
        Even a night without news can show that a board has outlasted a relayed result."""
        concerned = self._run(
            "SELECT DISTINCT source FROM ingest_log "
            "WHERE list_contains($relayed::VARCHAR[], source) "
            "OR source = $connector AND source IN (SELECT source FROM relayed_rows) "
            "ORDER BY source",
            relayed=[*self._relayed_sources],
        )
        for (source,) in concerned:
            self._changed_sources.add(source)
            self._next_version[self.last_id] += relay.reconcile(
                self._connection, source, self.last_id, self._next_version[self.last_id]
            )

    def _run(
        self, sql: str, incoming: Relation | None = None, **more: object
    ) -> list[tuple[Any, ...]]:
        known = {"source": self._source, "connector": self._connector, **more}
        known |= {"first": self._ingests[0].ingest_id, "ingest": self.last_id}
        return run_script(self._connection, sql, known, incoming)

    def _has(self, table: str, condition: str, **more: Any) -> bool:
        """Of the source's rows. Asking takes far less time than planning a needless statement."""
        query = f"SELECT 1 FROM {table} WHERE source = $source AND {condition} LIMIT 1"
        return bool(self._run(query, **more))

    def _read(self, lines: Lines, table: str | None = None, stamps: str = "added_by") -> Relation:
        """The rows with the table's types, or else as text."""
        fields, text = lines
        types: dict[str, Any] = dict.fromkeys(fields, "VARCHAR")
        if table:
            target = self._connection.table(table)
            types = dict(zip(target.columns, target.types, strict=True))
        # A bad time is refused in clearer words by the table than by the reader.
        row = ", ".join(f'"{n}" {"VARCHAR" if n.endswith("_at") else types[n]}' for n in fields)
        return self._connection.read_json(
            io.BytesIO(text),
            format="newline_delimited",
            maximum_object_size=len(text),
            columns=_STAMPS | {"row": f"STRUCT({row})"},
        ).select(f"{stamps}, unnest(row)")

    def _change_records(
        self, since: Mapping[str, int], lines: Lines | None, counts: Mapping[int, int]
    ) -> None:
        self._run(
            f"UPDATE record_history SET removed_by = given.value FROM {GIVEN} AS given "
            "WHERE removed_by IS NULL AND source = $source AND record_key = given.key",
            given=given(since.items()),
        )
        if lines:
            firsts = " ".join(f"WHEN {n} THEN {self._next_version[n]}" for n in counts)
            stamps = f"added_by, removed_by, CASE added_by {firsts} END + position AS version"
            self._run(
                "INSERT INTO record_history BY NAME SELECT *, $source AS source FROM incoming",
                self._read(lines, "record_history", stamps),
            )
            for ingest_id, count in counts.items():
                self._next_version[ingest_id] += count

    def _replace(self, table: str, since: Mapping[str, int], lines: Lines | None) -> None:
        """A held row lasts as long as the same one among the first that its scope is given."""
        incoming = self._read(lines, table, "added_by, removed_by, scope") if lines else None
        insert = f"INSERT INTO {table} BY NAME SELECT *, $source AS source FROM"
        is_given = f"removed_by IS NULL AND scope IN (SELECT key FROM {GIVEN})"
        if not self._has(table, is_given, given=given(since.items())):
            if lines:
                self._run(f"{insert} incoming", incoming)
            return
        columns = ["scope", *(lines[0] if lines else ())]
        script = statement("replace_rows").format(
            table=table,
            given=GIVEN,
            incoming="incoming" if lines else f"{table} LIMIT 0",
            same=" AND ".join(f'held."{c}" IS NOT DISTINCT FROM fresh."{c}"' for c in columns),
        )
        self._run(script, incoming, given=given(since.items()))
