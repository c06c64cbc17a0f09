"""What the documentation shows must run."""

import re
import shlex

import duckdb
import pytest

from pipelines.etl.sample import sample_upstreams
from tests.support.project import Project
from tests.support.reference import ROOT

QUERIES = ROOT / "docs" / "queries.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", page.read_text(encoding="utf-8"))


every_query = pytest.mark.parametrize(
    ("page", "query"),
    [
        pytest.param(page, query, id=f"{page.name}-{number}")
        for page in PAGES
        for number, query in enumerate(blocks(page, "sql"), start=1)
    ],
)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("documented") / "data")
    project.configure(sources=("kernelbench", "sol-execbench"))
    with sample_upstreams(project.settings) as project.settings:
        assert project.ingest() == []
    return project


@pytest.fixture(autouse=True)
def beside_the_data(demo, monkeypatch):
    monkeypatch.chdir(demo.data_dir.parent)


@every_query
def test_query_runs_on_the_demo(demo, page, query):
    rows = demo.rows(query)
    # A record can be lost only between two ingests, and the demo makes one.
    if page == QUERIES and "lost_records" not in query:
        assert rows


@every_query
def test_query_runs_on_the_real_data(real, page, query):
    rows = real.rows(query)
    # The ids 1 and 2 are the demo's.
    if page == QUERIES and not re.search(r"\(1, 2\)|user_id = 1", query):
        assert rows


@pytest.mark.parametrize("line", "".join(blocks(QUERIES, "sh")).splitlines())
def test_command_runs(demo, line):
    program, *arguments = shlex.split(line)
    result = demo.invoke(*arguments)
    assert (program, result.exit_code, result.stderr) == ("kernelrank", 0, "")
    assert "sample" in result.stdout.lower()


def test_pandas_example_counts_the_verdicts(capsys):
    [example] = blocks(QUERIES, "python")
    exec(example, {})
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Sample_L4", "1", "1", "1"] in lines


def test_shell_example_names_the_published_file():
    [path] = re.findall(r"`duckdb -readonly (\S+)`", QUERIES.read_text(encoding="utf-8"))
    with duckdb.connect(path, read_only=True) as connection:
        assert connection.execute("FROM leaderboard").fetchall()
