import subprocess
import sys

import pytest

from tests.support.importer import write
from tests.warehouse.analysis import folders


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    return folders.team(tmp_path_factory.getbasetemp())


def test_one_operation_is_said_to_have_no_interval(team):
    said = team.invoke("compare", "main:torch", "main:liger", "--format", "markdown").stdout
    assert "One operation gives no interval" in said
    assert r"| norm\|&lt;b&gt; full T=1 on NVIDIA H100 | 6.00 ms | 2.00 ms | 3.000 |" in said


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["Lab", "kernelbench/Slow"], 0),
        (["Lab", "kernelbench/Slow", "--max-slowdown", "5%", "--allow-missing"], 0),
        (["Lab", "kernelbench/Slow", "--max-slowdown", "4.99", "--allow-missing"], 3),
        (["Lab", "kernelbench/Slow", "--max-mean-slowdown", "5", "--allow-missing"], 0),
        (["Lab", "kernelbench/Slow", "--max-mean-slowdown", "4.99", "--allow-missing"], 3),
        (["Lab:torch", "kernelbench/Slow", "--max-slowdown", "5"], 3),
        (["Lab:torch", "kernelbench/Slow", "--max-slowdown", "5", "--require-all"], 3),
        (["Lab:torch", "Lab:tuned", "--max-slowdown", "0"], 3),
        (["Lab", "Lab"], 0),
    ],
)
def test_the_gate(team, arguments, status):
    said = team.invoke("compare", *arguments)
    assert said.exit_code == status
    assert ("Gate failed" in said.stdout) == (status == 3)
    assert max(map(len, said.stdout.splitlines())) <= 80


@pytest.mark.parametrize("style", ["table", "markdown", "latex"])
def test_each_form_holds_the_caveats(team, style):
    flags = ("--max-slowdown", "9", "--allow-missing", "--format", style)
    said = team.invoke("compare", "Lab:torch", "kernelbench/Slow", *flags)
    printed = [each for each in said.stdout.splitlines() if not each.startswith("%")]
    assert any("Note: The gate does not cover 1 result of base." in each for each in printed)
    assert said.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["Lab", "main", "--max-slowdown", "5"], 1, "nothing to pair: 8 only in base"),
        (["Lab", "Lab", "--max-slowdown", "5"], 1, "against itself"),
        (["mine", "mine:first", "--max-slowdown", "5"], 1, "against itself"),
        (["Old", "Lab:torch", "--max-slowdown", "5"], 1, "on Tesla T4, and new on NVIDIA L4"),
        (["Old", "mine"], 1, "nothing to pair: 8 other GPU"),
        (["main", "fork", "--gpu", "A10"], 1, "Name one of:\n  NVIDIA A100"),
        (["Lab", "mien"], 1, "Did you mean:\n  mine"),
        (["Lab", "Lab:eager"], 1, "Name one of:\n  Lab:torch\n  Lab:tuned"),
        (["Lab", "Slow"], 1, "Name one of:\n  kernelbench/Slow\n  trace/Slow"),
        (["Lab", "main:liger"], 1, "'Lab' has several implementations"),
        (["Lab", "Old", "--max-slowdown", "nan"], 2, "not a finite number"),
        (["Lab", "Old", "--require-all"], 2, "needs --max-slowdown"),
    ],
)
def test_refusals(team, arguments, status, message):
    said = team.invoke("compare", *arguments)
    assert (said.exit_code, said.stdout) == (status, "")
    assert message in said.stderr


@pytest.mark.parametrize(
    "failing", [["Lab", "mien"], ["Lab", "main"], ["Lab", "Old", "--max-memory", "x"], ["--wrong"]]
)
def test_a_failure_leaves_no_earlier_page(team, tmp_path, failing):
    page, notes = tmp_path / "page.html", write(tmp_path / "notes.html", "mine")
    gate = ("--max-slowdown", "9", "--allow-missing")
    assert team.invoke("compare", "Lab", "kernelbench/Slow", *gate, "--out", page).exit_code == 0
    assert page.exists()
    for out in (page, notes):
        assert team.invoke("compare", *failing, "--out", out).exit_code in (1, 2)
    assert (page.exists(), notes.read_text()) == (False, "mine")


@pytest.mark.slow
def test_other_commands_do_not_load_scipy():
    code = "import sys, pipelines.cli; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
