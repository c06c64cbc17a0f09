"""`kernelrank.compare` and `kernelrank.score` answer as their commands do."""

import inspect
import json
import math
from dataclasses import fields, is_dataclass
from typing import get_type_hints

import pytest
from pydantic import TypeAdapter

import kernelrank
from pipelines.cli import kernelrank as commands
from tests.warehouse.analysis import folders
from tests.warehouse.analysis.folders import EVALUATION
from warehouse.errors import BadArgument, WarehouseError


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    return folders.team(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    return folders.author(tmp_path_factory.getbasetemp())


def assert_alike(found, printed):
    """Each key is an attribute, whose value is equal and has the declared type."""
    if is_dataclass(found):
        assert [field.name for field in fields(found)] == list(printed)
        for name, declared in get_type_hints(type(found)).items():
            TypeAdapter(declared).validate_python(getattr(found, name), strict=True)
            assert_alike(getattr(found, name), printed[name])
    elif isinstance(found, list):
        for each, its in zip(found, printed, strict=True):
            assert_alike(each, its)
    else:
        assert json.loads(json.dumps(found)) == printed


@pytest.mark.parametrize(
    ("sides", "flags", "options", "status"),
    [
        (("main", "fork"), "", {}, 0),
        (("Old", "Lab:torch"), "--limit 1", {"limit": 1}, 0),
        (("main", "fork"), "--same-gpu", {"same_gpu": True}, 0),
        (("main", "fork"), "--gpu h100 --max-slowdown 5", {"gpu": "h100", "max_slowdown": 5}, 3),
        (("Lab", "kernelbench/Slow"), "--max-slowdown 4", {"max_slowdown": 4}, 3),
        (
            ("Lab", "kernelbench/Slow"),
            "--max-mean-slowdown 5 --allow-missing",
            {"max_mean_slowdown": 5, "allow_missing": True},
            0,
        ),
        (
            ("Lab", "mine"),
            "--max-memory 5 --require-all",
            {"max_memory": 5, "require_all": True},
            3,
        ),
    ],
)
def test_a_comparison_is_the_commands_json(team, sides, flags, options, status):
    said = team.invoke("compare", *sides, *flags.split(), "--json")
    found = kernelrank.compare(*sides, **options, data_dir=team.data_dir)
    assert_alike(found, json.loads(said.stdout, parse_constant=pytest.fail))
    assert said.exit_code == status
    assert (found.gate is None or found.gate.passed) == (status == 0)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--baseline torch --level 1 --p 1.2", {"baseline": "torch", "level": 1, "p": 1.2}),
        (
            "--problems 1-3 --exclude level1/2 --p 1 --p 2 --k 2",
            {"problems": range(1, 4), "exclude": "level1/2", "p": [1, 2], "k": 2},
        ),
    ],
)
def test_scores_are_the_commands_json(author, flags, options):
    said = author.invoke("score", EVALUATION, *flags.split(), "--json")
    found = kernelrank.score(EVALUATION, **options, data_dir=author.data_dir)
    assert_alike(found, json.loads(said.stdout, parse_constant=pytest.fail))


def test_several_scores_are_the_commands_json(author):
    said = author.invoke("score", EVALUATION, "again", "--p", "1", "--json")
    found = kernelrank.score(EVALUATION, "again", p=iter([1]), data_dir=author.data_dir)
    assert found.differences
    assert_alike(found, json.loads(said.stdout, parse_constant=pytest.fail))


@pytest.mark.parametrize("name", ["compare", "score"])
def test_every_option_but_those_of_printing_is_an_argument(name):
    options = {option.name for option in commands.get_command(None, name).params}
    arguments = set(inspect.signature(getattr(kernelrank, name)).parameters)
    assert arguments - {"allow_missing"} == options - {"out", "style", "as_json"}


@pytest.mark.parametrize(
    ("new", "options", "error", "message"),
    [
        ("mien", {}, WarehouseError, "Did you mean:\n  mine"),
        ("Lab", {"max_slowdown": 5}, WarehouseError, "against itself"),
        ("Old", {"max_slowdown": math.nan}, BadArgument, "finite number from 0 up, and not nan"),
        ("Old", {"max_memory": -1}, BadArgument, "finite number from 0 up, and not -1"),
        ("Old", {"require_all": True}, BadArgument, "needs a limit"),
        ("Old", {"limit": 0}, BadArgument, "at least 1"),
    ],
)
def test_a_comparison_without_an_answer_raises(team, new, options, error, message):
    with pytest.raises(error, match=message):
        kernelrank.compare("Lab", new, **options, data_dir=team.data_dir)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"problems": []}, WarehouseError, "is left to score"),
        ({"level": []}, WarehouseError, "is left to score"),
        ({"problems": "1..3"}, BadArgument, "is not like 19"),
        ({"p": [1, math.nan]}, BadArgument, "finite numbers from 0 up"),
    ],
)
def test_scores_without_an_answer_raise(author, options, error, message):
    with pytest.raises(error, match=message):
        kernelrank.score(EVALUATION, **options, data_dir=author.data_dir)
