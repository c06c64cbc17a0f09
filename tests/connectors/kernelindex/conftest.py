import shutil

import pytest

from connectors.kernelindex.sample import sample_export
from connectors.sample_repository import Repository
from tests.connectors.kernelindex.mirror import Mirror
from tests.support.project import Project


class Index:
    """A project, and the repository of the export that it reads."""

    def __init__(self, folder):
        self.export = sample_export()
        self.repository = Repository(folder / "index")
        self.project = Project(folder / "data")
        self.project.configure(sources=("kernelindex",), kernelindex_repo=str(self.repository.path))

    def publish(self, files=None):
        return self.repository.commit("2026-08-16T10:00:00Z", files or self.export.files())

    def ingest(self, files=None):
        self.publish(files)
        return self.project.ingest()

    def run(self, title):
        """The first run of a submission's number or a solution's name."""
        return next(
            row
            for (table, _), row in self.export.rows.items()
            if table == "benchmark_runs" and row["manifest"]["run"]["metadata"]["title"] == title
        )

    def drop(self, run):
        del self.export.rows["benchmark_runs", run["id"]]

    def news(self):
        return self.project.rows(
            "SELECT change, external_id, reason FROM changes "
            "WHERE ingest_id = (SELECT max(ingest_id) FROM ingests) ORDER BY ALL"
        )


@pytest.fixture(scope="package")
def sampled(tmp_path_factory):
    """The sample, ingested. Shared, so read only."""
    index = Index(tmp_path_factory.mktemp("kernelindex"))
    assert index.ingest() == []
    return index


@pytest.fixture
def index(sampled, tmp_path, monkeypatch):
    monkeypatch.setattr("pipelines.etl.steps.write_report", lambda folder: None)  # slow
    shutil.copytree(sampled.project.data_dir.parent, tmp_path / "copy", symlinks=True)
    return Index(tmp_path / "copy")


@pytest.fixture
def mirror(index, site):
    index.export = Mirror(site)
    index.project.configure(sol_url=site.url, sol_delay=0)
    return index.export
