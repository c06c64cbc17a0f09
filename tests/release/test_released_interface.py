"""A program written against a release keeps working."""

import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.release.surface import interface, parameters_of

RELEASES = sorted(Path(__file__).parent.glob("*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text())


def breaks_in(before, now):
    """What a call that fitted `before` would run into."""
    names = [name for name, *_ in now]
    kinds = {name: kind for name, kind, _ in now}
    required = {name for name, _, is_required in before if is_required}
    for position, (name, kind, _) in enumerate(before):
        if name not in names:
            yield f"{name} is gone"
        elif kind == "POSITIONAL_OR_KEYWORD" and (names.index(name), kinds[name]) != (
            position,
            kind,
        ):
            yield f"{name} has moved"
    yield from (f"{name} is required" for name, _, must in now if must and name not in required)


def test_breaks_are_noticed():
    before = parameters_of(lambda a, b=1, c=2: None)
    assert list(breaks_in(before, parameters_of(lambda a, b=1, c=2, d=3: None))) == []
    assert list(breaks_in(before, parameters_of(lambda b, a: None))) == [
        "a has moved",
        "b has moved",
        "c is gone",
        "b is required",
    ]


def test_every_python_name_takes_its_arguments(released):
    broken = {}
    for name, before in released["python"].items():
        target = pkgutil.resolve_name(name)
        if before and (breaks := list(breaks_in(before, parameters_of(target)))):
            broken[name] = breaks
    assert broken == {}


def test_every_flag_setting_asset_and_column_is_there(released):
    missing = {
        (kind, owner): set(names) - set(today.get(owner, ())) or "all"
        for kind, today in interface().items()
        for owner, names in released[kind].items()
        if owner not in today or not set(names) <= set(today[owner])
    }
    assert missing == {}


@pytest.mark.slow
@pytest.mark.parametrize("module", ["connectors.kernelbench.clone", "pipelines.commands.top"])
def test_old_path_works_as_a_program_s_first_import(module):
    assert subprocess.run([sys.executable, "-c", f"import {module}"]).returncode == 0
