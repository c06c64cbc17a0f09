import threading

import duckdb
import pytest

from warehouse import schema
from warehouse.answers import side_by_side


def first_cell(connection, query):
    return connection.execute(query).fetchall()[0][0]


@pytest.fixture
def connection():
    with duckdb.connect() as connection:
        schema.begin_scratch(connection, "other")
        yield connection


def test_each_query_reads_the_database_in_use_and_answers_under_its_name(connection):
    connection.execute("CREATE TABLE seven AS SELECT 7 AS n")
    queries = {f"times {factor}": f"SELECT n * {factor} FROM seven" for factor in range(5)}
    answers = side_by_side(connection, first_cell, queries)
    assert [*answers.items()] == [(f"times {factor}", 7 * factor) for factor in range(5)]


def test_an_interrupt_ends_the_query_beside_it(connection):
    is_running = threading.Event()
    connection.create_function("noted", lambda n: is_running.set() or n, ["BIGINT"], "BIGINT")

    def ask(cursor, query):
        if query:
            return first_cell(cursor, query)
        is_running.wait()
        raise KeyboardInterrupt

    endless = "SELECT max(noted(range)) FROM range(1e15::BIGINT)"
    with pytest.raises(KeyboardInterrupt):
        side_by_side(connection, ask, {"interrupted": "", "endless": endless})
