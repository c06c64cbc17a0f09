import pytest

from tests.support.literal import Literal


@pytest.fixture
def literal(tmp_path):
    literal = Literal(tmp_path / "literal.duckdb")
    with literal.connection:
        yield literal
