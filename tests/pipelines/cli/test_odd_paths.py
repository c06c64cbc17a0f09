"""A data folder may have any name."""

import pytest

from tests.support.importer import write
from tests.support.project import Project
from tests.support.upstreams import timings

# Each of these means something in a URL, a glob pattern, SQL or a shell.
ODD = "a?b=1 %20 #'\"[c]*{d}$e;f:g"


@pytest.mark.slow
def test_every_command_works_in_it_and_writes_nothing_beside_it(repository, site, tmp_path):
    site.enter(1, 1, 0.01)
    (parent := tmp_path / "parent").mkdir()
    project = Project(parent / ODD, repository.path, site.url)
    inside = project.data_dir
    mine = write(tmp_path / "mine.json", timings())
    for arguments in (
        ["ingest"],
        ["import", "timings", mine, "--host", "mine"],
        ["rebuild"],
        ["status"],
        ["verify"],
        ["backup", tmp_path / ODD],
        ["restore", tmp_path / ODD],
        ["top", "001_norm"],
        ["watch", "add", "Team 1"],
        ["report", "--out", inside / "page.html"],
        ["export", inside / "export"],
    ):
        result = project.invoke(*arguments)
        assert result.exit_code == 0, (arguments, result.stderr)
    assert (
        project.invoke("sql", "SELECT count(*) FROM runs", "--format", "csv").stdout.split()[1]
        == "7"
    )
    assert list((inside / "export").glob("runs.*"))
    assert list(parent.iterdir()) == [inside]
