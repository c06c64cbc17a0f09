"""Each key that a SQL file declares holds, and the check made of it can fail."""

import pytest

from pipelines.etl import steps
from pipelines.etl.sample import sample_upstreams
from pipelines.sources import SOURCES
from tests.formats.store import unpack
from tests.support.project import Project
from warehouse.catalog import views
from warehouse.schema import FORMAT_VERSION

KEYED = {view.name: view for view in views() if view.key}


def repeated_keys(view):
    key = ", ".join(f'"{column}"' for column in view.key)
    return (
        f"SELECT '{view.name}', concat_ws(' ', {key}), count(*) FROM {view.full_name} "
        f"GROUP BY {key} HAVING count(*) > 1"
    )


def repeated(project):
    return [row for view in KEYED.values() for row in project.rows(repeated_keys(view))]


def test_keys_hold_with_every_sample(tmp_path):
    project = Project(tmp_path / "data")
    project.configure(sources=tuple(source.name for source in SOURCES if source.upstream))
    with sample_upstreams(project.settings) as project.settings:
        assert project.ingest() == []
    assert repeated(project) == []


def test_keys_hold_with_imports_and_a_history(tmp_path):
    project, _ = unpack(FORMAT_VERSION, tmp_path)
    steps.publish(project.folder)
    assert repeated(project) == []


def test_keys_hold_in_the_real_data(real):
    assert repeated(real) == []


@pytest.mark.parametrize("name", ["runs", "all_ranks", "leaderboard"])
def test_a_repeated_key_is_found(literal, name):
    for latency_ns in (100, 200):
        literal.timing("Lab", latency_ns, run_digest="twice")
    assert literal.rows(repeated_keys(KEYED[name])) == [(name, "twice", 2)]
