"""No answer takes one card for another, or leaves unnamed one that the vocabulary lacks."""

import json

import pytest

from tests.pipelines.cli.printed import cells, output
from tests.support.project import Project
from tests.support.upstreams import EAGER, Site, small_repository, timings

CARDS = {
    "NVIDIA H100 80GB HBM3": "NVIDIA H100 SXM",
    "NVIDIA H100 PCIe": "NVIDIA H100 PCIe",
    "Acme Z9": "Acme Z9",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A host and a contest for each card. The last host's file is deleted."""
    root = tmp_path_factory.mktemp("cards")
    site, repository = Site(), small_repository(root / "upstream")
    site.add_kernel("001_norm", ["L1", "normalization"])
    site.freeze_board(1)  # While it is empty, since it would show any result as a B200's.
    files = {}
    for number, hardware in enumerate(CARDS):
        files[EAGER.replace("Lab", f"Host{number}")] = timings(card=hardware)
        site.enter(1, 1, 0.01, gpu_type=hardware)
    repository.commit("2026-02-01T00:00:00Z", files)
    repository.commit("2026-03-01T00:00:00Z", {EAGER.replace("Lab", "Host2"): None})
    with site.serve() as url:
        project = Project(root / "data", repository.path, url)
        assert project.ingest() == []
    return project


@pytest.mark.parametrize(("number", "card"), list(enumerate(CARDS.values())))
def test_a_timing_is_shown_cited_and_ranked_with_its_card(project, number, card):
    name = f"Host{number}/torch/level1/1_ReLU.py"
    assert ["GPU", card] in cells(output(project, "show", name))
    assert f" on {card} (Host{number})" in output(project, "cite", name)
    assert f"Host{number}, {card}, " in output(project, "top", "relu", "--all")


def test_a_contest_has_a_ranking_for_each_card(project):
    rankings = json.loads(output(project, "top", "norm", "--json"))["rankings"]
    assert sorted(each["card"] for each in rankings) == sorted(CARDS.values())
    for asked in (("top", "norm"), ("team", "1"), ("changes",)):
        text = " ".join(output(project, *asked).split())
        assert [card for card in CARDS.values() if card not in text] == [], asked
    assert "001_norm (NVIDIA H100 PCIe, v1.1)" in output(project, "team", "1")


def test_show_gives_the_family_and_the_command_that_prints_the_bytes(project):
    shown = output(project, "show", "Host2/torch/level1/1_ReLU.py")
    assert ["Family", "activation"] in cells(shown)
    _program, *arguments = shown.split("`")[1].split()
    assert json.loads(output(project, *arguments)) == timings(card="Acme Z9")
