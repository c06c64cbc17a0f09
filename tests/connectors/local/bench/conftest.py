import pytest

from tests.connectors.local.bench.desk import Desk, Repository


@pytest.fixture(autouse=True)
def _outside_any_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "files")


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")
