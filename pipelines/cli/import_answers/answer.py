import json
from collections.abc import Iterable, Sequence
from itertools import groupby

from connectors.local.imports import Import
from connectors.local.timings import REPLACED
from pipelines.cli.terminal import table
from warehouse.answers import Row, rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.wording import visible

SHOWN_EXAMPLES = 5


class Answer:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.blocks: list[str] = []
        self.warnings: list[str] = []

    def rows(self, name: str, *parameters: object) -> list[Row]:
        return rows_as_dicts(self.connection, statement(f"import_{name}"), parameters)

    def say(self, *lines: str) -> None:
        self.blocks.append("\n".join(map(visible, lines)))

    def show(self, headers: Sequence[str], rows: Iterable[Sequence[object]], text: int = 1) -> None:
        """The first `text` columns hold words, and the others figures."""
        self.blocks.append(table(headers, rows, right=headers[text:]))

    def host_label(self, host: Import) -> str:
        return str(next((row["label"] for row in self.rows("host_label", host.name)), host.name))

    def list_exclusions(self, held: Import, timing_files: Sequence[str] | None) -> None:
        rows = self.rows("exclusions", scopes_of(held), REPLACED)
        if timing_files:
            keys = tuple(f"{held.scope}/{held.name}/{name}/" for name in timing_files)
            rows = [row for row in rows if row["record_key"].startswith(keys)]
        self.show_exclusions(rows, 1 if held.kind == "eval" else SHOWN_EXAMPLES)

    def show_exclusions(self, rows: Iterable[Row], shown: int) -> None:
        """They come sorted by reason. `shown` is the number of examples for each."""
        lines = []
        for reason, group in groupby(rows, lambda row: row["reason"]):
            details = [row["detail"] for row in group]
            lines.append(f"{len(details):,} excluded as {reason}:")
            lines += [f"  {detail}" for detail in details[:shown]]
            if (more := len(details) - shown) > 0:
                lines.append(f"  and {more:,} more, in the table `exclusions`")
        if lines:
            self.say(*lines)


def scopes_of(*imports: Import) -> str:
    """DuckDB takes a long list far more quickly as one text."""
    return json.dumps([held.scope for held in imports])


def figure(value: float | None, form: str = ".5f") -> str:
    return "" if value is None else format(value, form)
