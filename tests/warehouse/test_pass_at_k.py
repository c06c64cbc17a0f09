from itertools import combinations
from statistics import mean

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from warehouse import schema

CORRECT = ("correct", "not_timed")
PROBLEMS = st.lists(
    st.lists(st.sampled_from([*CORRECT, "incorrect", "not_compiled"]), min_size=1, max_size=8),
    min_size=1,
    max_size=5,
)


@pytest.fixture(scope="module")
def connection():
    with duckdb.connect() as connection:
        schema.create(connection)
        connection.execute("""
            INSERT INTO import_history BY NAME SELECT 'local' AS source, 'mine' AS scope,
                1 AS added_by, 'eval' AS kind, 'mine' AS name, 1 AS level, ['file'] AS paths,
                0 AS records, 0 AS excluded, now() AS imported_at
        """)
        yield connection


def pass_at_k(connection, problems):
    samples = [
        {"problem": number, "sample_id": 3 * index + 1, "outcome": outcome}
        for number, outcomes in enumerate(problems, start=1)
        for index, outcome in enumerate(outcomes)
    ]
    connection.execute("DELETE FROM sample_history")
    connection.execute(
        "INSERT INTO sample_history BY NAME SELECT 'local' AS source, 'mine' AS scope, "
        "1 AS added_by, '' AS raw_sha256, unnest(?, recursive := true)",
        [samples],
    )
    return connection.sql("SELECT k, share, problems FROM pass_at_k ORDER BY k").fetchall()


@settings(max_examples=50)
@given(problems=PROBLEMS)
def test_pass_at_k_equals_a_count_over_all_subsets(connection, problems):
    """Level 1 has 100 problems, and each should have as many samples as the fullest."""
    most, expected = max(map(len, problems)), []
    for k in range(1, most + 1):
        padded = (outcomes + ["missing"] * (most - len(outcomes)) for outcomes in problems)
        chances = (
            mean(any(each in CORRECT for each in draw) for draw in combinations(outcomes, k))
            for outcomes in padded
        )
        expected.append((k, pytest.approx(sum(chances) / 100, abs=1e-12), 100))
    assert pass_at_k(connection, problems) == expected


def test_many_samples_do_not_overflow(connection):
    found = pass_at_k(connection, [["correct"] + ["incorrect"] * 1999])
    assert [share for _, share, _ in found] == pytest.approx([k / 200_000 for k in range(1, 2001)])


@pytest.mark.parametrize(("count", "of"), [(0, 1), (1, 1), (0, 50), (37, 100), (250, 250)])
def test_the_interval_is_wilsons(connection, count, of):
    query = "SELECT wilson_bound($1, $2, -1), wilson_bound($1, $2, 1)"
    expected = binomtest(count, of).proportion_ci(method="wilson")
    assert connection.execute(query, [count / of, of]).fetchone() == pytest.approx(tuple(expected))
