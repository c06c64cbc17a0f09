"""A warehouse of a few literal rows, to test a view without an ingest."""

from itertools import count

import duckdb
import pandas as pd

from pipelines.etl.spelling import spell
from tests.support.databases import DATABASES
from warehouse import ranks, schema

_BLANKS = {"VARCHAR": "''", "VARCHAR[]": "[]", "JSON": "'{}'", "MAP(VARCHAR, BIGINT)": "MAP {}"}
_BLANKS |= {"BOOLEAN": "false", "TIMESTAMP WITH TIME ZONE": "'2026-01-01 00:00:00Z'"}


class Literal:
    """A row's other columns are null or, where they may not be, blank."""

    def __init__(self, path):
        path.write_bytes(DATABASES.empty_warehouse())
        self.connection = duckdb.connect(path)
        self.connection.execute("SET TimeZone = 'UTC'")
        schema.use(self.connection, path.stem)
        self._versions, self._described, self._waiting = count(1), set(), {}
        self.add("ingest_log", published_at="2026-01-01 00:00:00Z")

    def add(self, table, **row):
        self._waiting.setdefault((table, *row), []).append(row)

    def timing(self, host, latency_ns, *, source="kernelbench", hardware="NVIDIA L4", **more):
        self._run(source, host, latency_ns, host=host, hardware=hardware, gpu=hardware, **more)

    def entry(self, user_id, latency_ns, *, stack="v1.1", hardware="NVIDIA B200", **more):
        setting = {"user_id": user_id, "stack": stack, "hardware": hardware, "gpu": hardware}
        self._run("sol-execbench", "kernel/1", latency_ns, **setting, **more)

    def _run(self, source, scope, latency_ns, *, operation="op", **more):
        number = next(self._versions)
        about = {"source": source, "scope": scope, "operation": operation}
        about["workload_digest"] = f"sha256:{operation}"
        if (described := tuple(about.values())) not in self._described:
            self._described.add(described)
            self.add("operation_history", **about, is_current=True)
            self.add("workload_history", **about)
        row = dict.fromkeys(("record_key", "external_id", "run_digest"), f"run{number:04}")
        row["comparison_key"] = f"{scope} {more['hardware']} {more.get('stack')}"
        self.add("record_history", **about | row | more, version=number, latency_ns=latency_ns)

    def rows(self, query, *parameters):
        if self._waiting:
            for (table, *_), rows in self._waiting.items():
                self._insert(table, pd.DataFrame(rows, dtype=object))
            self._waiting = {}
            spell(self.connection)
            ranks.recompute(self.connection)
        return self.connection.execute(query, parameters).fetchall()

    def _insert(self, table, given):
        blanks = "".join(
            f', {_BLANKS.get(kind, 1)} AS "{name}"'
            for name, kind, may_be_null, *_ in self.connection.sql(f"DESCRIBE {table}").fetchall()
            if may_be_null == "NO" and name not in given
        )
        self.connection.execute(f"INSERT INTO {table} BY NAME SELECT *{blanks} FROM given")
