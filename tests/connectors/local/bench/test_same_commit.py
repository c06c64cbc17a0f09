"""Imports, removals, questions and the order of sittings agree on what one commit is."""

import pytest

from connectors.local.bench.commits import is_same_commit
from connectors.local.bench.naming import sitting_named
from tests.connectors.local.bench.desk import A, times
from tests.support.literal import Literal
from warehouse.analysis.hosts import find_target
from warehouse.errors import WarehouseError

PAIRS = [
    ("v0.10.1", "v0.10.1", True),
    ("v0.10.1", "v0.10.12", False),
    ("release-a", "Release-A", False),
    ("abcdef1", "abcdef1-rc1", False),
    ("abcdef1", "ABCDEF1", True),
    ("abcdef1", "ABCDEF1234", True),
    ("abcdef1", "abcdef2", False),
    ("abcd", "abcdef1", True),
    ("abcd", "abcdef", False),
    ("1000", "10000", False),
    ("1000", "1000000", False),
    ("1000", "1000abc", True),
    ("1000", "1" + "0" * 39, True),
    ("1234567", "12345678ab", True),
    (A[:3], A, False),
    (A[:4], A, True),
]
CASES = list(dict.fromkeys([*PAIRS, *((other, one, same) for one, other, same in PAIRS)]))


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    """For each case a host: the held commit, a later one, and a branch of the other spelling."""
    literal = Literal(tmp_path_factory.mktemp("commits") / "commits.duckdb")
    for number, (held, typed, _) in enumerate(CASES):
        host = f"box{number}"
        for at, commit in enumerate([held, "later", "branch"], 1):
            name = f"{host}@{commit}"
            row = {"source": "local", "host": host, "machine": host, "scope": name, "arrival": at}
            row |= {"sitting_id": name, "commit": commit, "commit_position": at}
            literal.add("sitting_history", **row, is_history=at < 3, base_commit=typed)
    branches = """SELECT host, "position" FROM sittings WHERE NOT is_history"""
    with literal.connection:
        yield literal.connection, dict(literal.rows(branches))


@pytest.mark.parametrize(("held", "typed", "same"), CASES)
def test_all_agree(desk, warehouse, held, typed, same):
    (connection, branch_positions), host = warehouse, f"box{CASES.index((held, typed, same))}"
    assert is_same_commit(held, typed) == same
    desk.bring(times(a=1), commit=held)
    assert bool(sitting_named(f"box@{typed}", desk.current.values())) == same
    desk.bring(times(a=2), commit=typed)
    assert len(desk.sittings) == (1 if same else 2)
    assert branch_positions[host] == (2 if same else 3)
    if same:
        assert find_target(connection, f"{host}@{typed}").sitting.commit == held
    else:
        with pytest.raises(WarehouseError, match="has no sitting at the commit"):
            find_target(connection, f"{host}@{typed}")
