"""Keep a report's large tables for the next, since most nights change none of them."""

import hashlib
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pipelines.report.document import QUERIES
from warehouse.catalog import declarations
from warehouse.schema import SPELLINGS, Connection, digest

# Queries that an ingest can change only by adding or removing rows of history, or by naming
# another current stack, or failing to read a board. Any other query is run for every report.
LASTING = {
    "results",
    "cases",
    "methods",
    "contests",
    "entries",
    "records",
    "holdings",
    "losses",
    "changes",
    "entrants",
    "not_entered",
    "places",
    "moves",
    "unestimated",
    "standings",
    "comparisons",
    "speedups",
    "liger_cases",
    "liger_rivals",
    "drawn_sittings",
    "drawn_series",
}


class Summary(BaseModel):
    edition: str
    text: str
    """The table's JSON."""


class Lasting(BaseModel):
    edition: str
    plain: dict[str, str]
    """Each small table's JSON."""
    packed: str
    best_of_blocks: Summary
    """It takes a scan of millions of rows, so it outlasts changes to the other sources."""


def edition_of(connection: Connection) -> str:
    """Differs whenever a lasting table could. History only grows, so its counts tell."""
    counts = [
        f"(SELECT [count(*), count(removed_by), max(added_by)] FROM {table.name})"
        for table in declarations("tables")
        if table.name.endswith("_history")
    ]
    counts += [
        "(SELECT count(*) FROM retitle_log)",
        "(SELECT is_incomplete FROM board_reading)",
        "(SELECT list(operation ORDER BY operation) FROM unread_kernels)",
        *(f"(SELECT list(s ORDER BY s)::VARCHAR FROM {t} AS s)" for t in ("stacks", *SPELLINGS)),
        "(SELECT list(DISTINCT source ORDER BY source) FROM ingest_log)",
    ]
    return _edition(connection.execute(f"SELECT {', '.join(counts)}").fetchall())


def edition_of_blocks(connection: Connection) -> str:
    """A block's rows never change, and this view has all else that they are judged by."""
    return _edition(connection.execute("FROM shaped_blocks ORDER BY block").fetchall())


def _edition(state: object) -> str:
    code = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    made_of = (state, code, digest(), [query.sql for query in declarations(QUERIES)])
    return hashlib.sha256(repr(made_of).encode()).hexdigest()


def read(path: Path) -> Lasting | None:
    with suppress(OSError, ValidationError):
        return Lasting.model_validate_json(path.read_bytes())
    return None
