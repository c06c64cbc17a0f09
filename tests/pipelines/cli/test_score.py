import pytest

from tests.warehouse.analysis import folders
from tests.warehouse.analysis.folders import EVALUATION as NAME


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    return folders.author(tmp_path_factory.getbasetemp())


def test_the_table_names_its_denominators_and_doubts(author):
    said = author.invoke("score", NAME, "--baseline", "torch", "--p", "1", "--format", "markdown")
    assert (
        "**Against torch on Lab**\n\n"
        "| measure | level 1 | level 2 | all levels |\n"
        "| --- | ---: | ---: | ---: |\n"
        "| problems | 4 | 1 | 5 |\n"
        "| fast_1 | 25.0 (5–70) | 100.0 (21–100) | 40.0 (12–77) |\n"
        "| best fast_1 | 50.0 (15–85) | 100.0 (21–100) | 60.0 (23–88) |\n"
    ) in said.stdout
    assert "| problems | 4 |  |  |\n| pass@3 | 75.0 (30–95) |  |  |" in said.stdout
    assert said.stdout.count("Note: There is no result, which counts as failed: level1/4.") == 2
    assert "Note: A missing sample counts as failed: level1/2, level1/3." in said.stdout
    assert "Note: Left out, as the level has no such problem: level1/9." in said.stdout
    latex = author.invoke("score", NAME, "--format", "latex").stdout
    assert r"fast\_1 & 25.0 (5--70) & 100.0 (21--100) & 40.0 (12--77) \\" in latex


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["my_rum"], 1, f"Did you mean:\n  {NAME}"),
        ([NAME, "--baseline", "eager"], 1, "It has: torch, torch-compile-inductor"),
        ([NAME, "--level", "3"], 1, "has no level 3"),
        ([NAME, "--exclude", "level2/2"], 1, "has no problem level2/2"),
        ([NAME, "--exclude", "1-9"], 1, "is left to score"),
        ([NAME, "--k", "4"], 1, "no problem has the 4 samples"),
        ([NAME, "--problems", "1..3"], 2, "'1..3' is not like"),
        ([NAME, "--problems", ""], 2, "'' is not like"),
        ([NAME, "--p", "nan"], 2, "not a finite number"),
    ],
)
def test_refusals(author, arguments, status, message):
    said = author.invoke("score", *arguments)
    assert (said.exit_code, said.stdout) == (status, "")
    assert message in said.stderr
