"""Columns that hold results, and files in another encoding."""

import random

import pytest

from connectors.errors import BadInput
from connectors.local.bench.files import groups_in, read_file
from connectors.measurements import Hints


def history(header, cells, commits=6):
    """`cells` gives the rows of one commit, after its name and time."""
    rows = [f"abc{n:04},k,1.5,{row}\n" for n in range(commits) for row in cells(n)]
    return f"commit,name,time_ms,{header}\n" + "".join(rows)


@pytest.mark.parametrize(
    ("header", "cells", "named", "remedy"),
    [
        ("n,stddev", lambda n: [f"64,0.{n}1"], "column 'stddev'", "n"),
        ("stddev", lambda n: [f"0.{n}1"], "column 'stddev'", "name"),
        (
            "p,rounds,min,max",
            lambda n: [f"{p},{n},1.{n}1,2.{n}1" for p in (0.1, 0.2)],
            "columns 'max', 'min'",
            "p",
        ),
    ],
)
def test_results_are_refused_as_parameters_and_the_remedy_works(desk, header, cells, named, remedy):
    text = history(header, cells)
    with pytest.raises(BadInput, match=rf"results.csv: the {named} .* --parameters {remedy}\.$"):
        desk.bring(text)
    assert not desk.current
    groups = groups_in(text.encode(), "csv", Hints(parameters=(remedy,)))
    assert len({frozenset(row.case for row in rows) for rows in groups.values()}) == 1
    # An archived file is read without this question.
    assert len(groups_in(text.encode(), "csv", Hints())) == 6


def test_rounded_results_are_refused_although_a_long_history_repeats_them(desk):
    draw = random.Random(1)
    with pytest.raises(BadInput, match="'stddev'"):
        desk.bring(history("stddev", lambda _: [draw.randrange(1, 30) / 100], commits=200))


@pytest.mark.parametrize(
    "text",
    [
        history("p", lambda _: [0.1, 0.2]),
        history("p", lambda n: [0.1 if n < 3 else 0.2]),
        history("p", lambda n: [f"0.{n}1"], commits=2),
        history("p", lambda n: [n]),
        "date,name,p,time_ms\n" + "".join(f"2026-01-01 10:0{n},k,0.{n},1\n" for n in range(1, 6)),
    ],
)
def test_real_parameters_are_taken_and_named(desk, text):
    assert "Columns taken as parameters: p." in desk.bring(text).notes


def test_a_column_that_is_named_is_a_parameter_whatever_it_holds(desk):
    assert len(desk.bring(history("p", lambda n: [f"0.{n}1"]), parameters=("p",)).changes) == 6


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("name,time_ms\r\na,1\r\ngröße,2\r\n", 3),
        ("name,time_ms\rgröße,2\r", 2),
        ("größe,Triton (ms)\r\n1,2\r\n", 1),
    ],
)
def test_a_windows_encoding_is_refused_with_its_line_and_the_remedy(tmp_path, text, line):
    (path := tmp_path / "excel.csv").write_bytes(text.encode("cp1252"))
    with pytest.raises(BadInput, match=f'excel.csv: .* line {line} .*"CSV UTF-8"'):
        read_file(path, None, Hints(path.name))
