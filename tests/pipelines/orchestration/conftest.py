import pytest


@pytest.fixture
def plain_report(monkeypatch):
    """A report that only lists the operations. The real page takes a fifth of a small run."""

    def render(connection, *_, **__):
        return str(connection.execute("SELECT operation FROM held_operations").fetchall())

    monkeypatch.setattr("pipelines.report.render_report", render)
