"""The examples in the documentation."""

import re

from tests.support.reference import ROOT

QUERIES = ROOT / "docs" / "queries.md"


def blocks(page, language):
    return re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", page.read_text(encoding="utf-8"))


def named_queries():
    """Those of queries.md, by the comment that opens each."""
    return {query.splitlines()[0].removeprefix("-- "): query for query in blocks(QUERIES, "sql")}
