"""The page takes the names and ids that the commands take."""

from itertools import product
from urllib.parse import quote

import pytest

from tests.pipelines.report.pages import (
    LONG_ID,
    cells,
    first_lines,
    terms,
    title_of,
    visit,
)

pytestmark = pytest.mark.slow


def test_a_run_answers_to_every_id_that_show_takes(demo, open_page):
    page = open_page(demo)
    runs = demo.rows(
        "SELECT source, external_id, run_digest, metadata ->> 'name' AS name "
        "FROM runs JOIN every_manifest ON digest = run_digest "
        "WHERE 'second_hand' NOT IN flags "
        "QUALIFY row_number() OVER (PARTITION BY source ORDER BY run_digest) = 1"
    )
    assert len(runs) == 5
    for source, external_id, digest, name in runs:
        for typed in (f"{source}/{external_id}", name):
            assert digest[7:19] in visit(page, f"run?id={quote(typed)}").inner_text("main"), typed
    [(number, digest)] = [(e.split("/")[1], d) for s, e, d, _ in runs if s == "sol-execbench"]
    assert terms(visit(page, f"run?id=sol-submission-{number}"))["Digest"] == digest


def test_kernels_and_teams_answer_to_what_top_and_team_take(varied, open_page):
    page = open_page(varied)
    for view, command, names in (
        ("kernel", "top", ["2", "007", "L2/010", "010_NORM.py", "sol-execbench/gem"]),
        ("team", "team", ["1", "old owls", "newts", f"sol-execbench/{LONG_ID}"]),
    ):
        for name in names:
            title = title_of(visit(page, f"{view}?id={name}"))
            assert varied.invoke(command, name).stdout.startswith(title), name
    assert first_lines(visit(page, "kernel?id=010"), "Kernels") == ["010_gemm", "010_norm"]
    visit(page, "kernel?id=liger/rope")
    assert title_of(page) == "rope by size"
    # An id that is gone opens nothing that merely has it in its name.
    assert "no kernel 7" in visit(page, "kernel?id=7").inner_text("main")
    assert "no team 77" in visit(page, "team?id=77").inner_text("main")
    assert title_of(visit(page, "history?host=ci")) == "History of liger/ci"
    assert "This page has no" not in page.inner_text("main")


def test_a_whole_name_elsewhere_wins_over_part_of_a_sol_kernels(varied, open_page):
    assert varied.invoke("top", "rope").stdout.startswith("rope (Liger")
    page = open_page(varied, "#kernel?id=rope")
    assert title_of(page) == "rope by size"
    assert title_of(visit(page, "kernel?id=sol-execbench/rope")) == "007_rope"


def test_searches_take_the_same_names(varied, story, open_page):
    page = open_page(varied)
    for (address, label, column), (typed, name) in product(
        [
            ("teams?", "Teams", 0),
            ("standings?collection=L2&", "Standings", 1),
            ("kernel?id=2&", "Teams", 1),
        ],
        [("Old Owls", "New Newts"), (LONG_ID, "Team 77"), (f"sol-execbench/{LONG_ID}", "Team 77")],
    ):
        assert first_lines(visit(page, f"{address}q={typed}"), label, column) == [name], address
    assert first_lines(visit(page, "kernels?q=L2/010"), "Kernels", 1) == ["010_gemm"]
    assert len(cells(visit(page, "kernels?q=owls"), "Kernels")) == 2
    page = open_page(story, "#compile?q=1_ReLU.py")
    assert first_lines(page, "Problems") == ["level1/1_ReLU"]
    visit(page, "kernel?id=1_ReLU.py")
    assert first_lines(page, "Problems") == ["level1/1_ReLU"]


def test_a_view_answers_to_its_title(demo, open_page):
    page = open_page(demo, "#news")
    for title in page.locator("#views a").all_inner_texts():
        visit(page, title.lower().replace(" ", "-"))
        assert page.inner_text("#views [aria-current]") == title
        assert "has no view" not in page.inner_text("main")
