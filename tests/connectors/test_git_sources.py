"""What holds for every source that reads a git repository, tried on its sample."""

from pathlib import Path

import pytest

from pipelines.sources import UPSTREAMS
from tests.connectors.test_git_faults import fetch, git
from tests.support.project import Project

IN_GIT = [name for name, each in UPSTREAMS.items() if f"{name}_repo" in each.options.model_fields]


@pytest.mark.parametrize("name", IN_GIT)
@pytest.mark.parametrize("spell", [str, Path.as_uri], ids=["path", "URL"])
def test_head_is_read_whatever_the_users_default_hash(name, spell, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    project = Project(tmp_path)
    with UPSTREAMS[name].sample() as options:
        path = Path(options[f"{name}_repo"])
        chosen = {f"{name}_repo": spell(path), f"{name}_ref": "HEAD"}
        project.configure(sources=(name,), **{**options, **chosen})
        snapshot = fetch(project)
        assert (snapshot.failures, snapshot.facts["head"]) == ([], git(path, "rev-parse", "HEAD"))
