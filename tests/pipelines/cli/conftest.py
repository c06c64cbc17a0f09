import pytest

from tests.pipelines.cli.printed import NAMES
from tests.support.project import Project
from tests.support.upstreams import Site, small_repository, timings


@pytest.fixture(scope="session")
def rivals(tmp_path_factory):
    """On the second night Beta takes Alpha's record, and Alpha takes another name. Read only."""
    site, repository = Site(), small_repository(tmp_path_factory.mktemp("upstream"))
    for name in ("001_norm", "002_gemm", "003_gemm_bias", "010_names"):
        site.add_kernel(name, ["L1", "other"])
    site.enter(1, 1, 0.01, username="Alpha")
    site.enter(1, 1, 0.005, username="Alpha", evaluation_stack_version="v1.0")
    site.enter(4, 1, 0.1, username="Alpha")
    gone = "results/timing/Gone/baseline_time_torch.json"
    repository.commit("2026-01-02T00:00:00Z", {gone: timings(9.0)})
    repository.commit("2026-01-03T00:00:00Z", {gone: None})
    with site.serve() as url:
        project = Project(tmp_path_factory.mktemp("rivals"), repository.path, url)
        assert project.ingest() == []
        site.enter(1, 2, 0.008, username="Beta", sol_score=0.6)
        site.enter(3, 1, 0.02, username="Omega")
        for user, name in NAMES.items():
            site.enter(4, user, (20 - user % 15) / 1000, username=name)
        assert project.ingest() == []
    return project
