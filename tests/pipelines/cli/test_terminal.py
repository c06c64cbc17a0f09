import click
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from pipelines.cli.matching import Candidate, choose
from pipelines.cli.terminal import MANY_CELLS, RUNS_ON, duration, fields, paragraph, rounded, table
from tests.pipelines.cli.printed import output
from warehouse.suggestions import suggestions

DIGEST = "sha256:" + "ab" * 32
WORDS = st.text("abc_/核", min_size=1, max_size=39)
TEXTS = st.lists(WORDS, max_size=4).map(" ".join)
FIGURES = st.integers(1, 10**12).map(duration)


@given(st.data(), st.lists(st.booleans(), min_size=1, max_size=12))
def test_a_table_fits_and_keeps_every_word_and_figure_whole(data, is_figure):
    headers = [f"h{number}" for number in range(len(is_figure))]
    row = st.tuples(*(FIGURES if each else TEXTS for each in is_figure))
    rows = data.draw(st.lists(row, max_size=4))
    right = [header for header, each in zip(headers, is_figure, strict=True) if each]
    text = table(headers, rows, right, width=80)
    assert max(map(cell_len, text.split("\n"))) <= 80
    shown = [word for word in text.split() if word not in headers and word[0] not in "-h"]
    assert sorted(shown) == sorted(word for row in rows for cell in row for word in cell.split())
    assert all(cell in text for row in rows for cell in row if cell[:1].isdigit())


def test_only_the_row_of_a_long_name_takes_two_lines():
    rows = [("short", "8 µs"), ("a_name_that_is_far_too_long", "12.5 µs")]
    assert table(["kernel", "latency"], rows, ["latency"], width=30).splitlines() == [
        "kernel  latency",
        "------  -------",
        "short      8 µs",
        "a_name_that_is_far_too_long",
        "        12.5 µs",
    ]


def test_rows_become_blocks_rather_than_take_four_lines():
    row = ("a_name_that_is_far_too_long", "the_name_of_a_team_is_too", "and_so_is_that_of_its_card")
    assert table(["kernel", "by", "gpu"], [row], width=36).splitlines() == [
        "kernel  a_name_that_is_far_too_long",
        "by      the_name_of_a_team_is_too",
        "gpu     and_so_is_that_of_its_card",
    ]


def test_words_wrap_within_their_column_if_two_lines_will_do():
    rows = [
        ("a short one", "8 µs"),
        ("it took 37.0 ms in", "12.5 µs"),
        ("it took 37.0 ms in all", 1),
    ]
    assert table(["note", "latency"], rows, ["latency"], width=24).splitlines() == [
        "note         latency",
        "-----------  -------",
        "a short one     8 µs",
        "it took      12.5 µs",
        "37.0 ms in",
        "it took 37.0 ms in all",
        "                   1",
    ]


@pytest.mark.parametrize("width", [1, 20, 40, 72, 80, 200])
def test_no_width_cuts_a_digest_or_a_figure(width):
    text = table(["digest", "n", "id"], [(DIGEST, 10**30, DIGEST)], ["n"], width)
    assert text.split().count(DIGEST) == 2
    assert str(10**30) in text.split()


@pytest.mark.parametrize("repeats", [1, MANY_CELLS])
def test_a_small_and_a_large_table_line_up_and_interpret_nothing(repeats, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    rows = [("[red]a[/] :dog:", "1*"), ("核函数", "2 "), (None, None), (f"\x1b[2J{RUNS_ON}", 3)]
    assert table(["[b]name", "n"], rows * repeats, ["n"], 80).split("\n") == [
        "[b]name            n",
        "---------------  ---",
        *["[red]a[/] :dog:   1*", "核函数            2", "", r"\x1b[2J\ue000      3"] * repeats,
    ]


def test_the_width_is_the_terminal_s(monkeypatch):
    monkeypatch.setenv("COLUMNS", "12")
    assert paragraph("it took 37.0 ms ± 0.13 in all") == "it took\n37.0 ms ± 0.13\nin all"


def test_a_digest_moves_to_a_line_of_its_own_rather_than_break():
    assert fields([("Environment", DIGEST)], 80).splitlines() == ["Environment", f"{DIGEST:>80}"]


@pytest.mark.parametrize(
    ("figures", "text"),
    [
        ((37_000_000, 131_000), "37.0 ms ± 0.13"),
        ((999_600, None), "1.00 ms"),
        ((12_450, 0), "12.5 µs ± 0"),
        ((5, None), "5 ns"),
        ((1_234_000_000_000, 25_000_000_000), "1230 s ± 25"),
    ],
)
def test_times_are_rounded_as_people_read(figures, text):
    assert rounded(*figures) == text


def test_a_misspelt_name_gets_suggestions():
    names = ["012_fused_softmax_backward", "013_gemm", "level1/23_Softmax"]
    with pytest.raises(click.ClickException) as refusal:
        choose("sfotmx", [Candidate(None, name) for name in names], "operation")
    assert refusal.value.message.split("\n  ")[1:] == [names[0], names[2]]
    assert suggestions("gmem", names) == ". Did you mean:\n  013_gemm"
    assert suggestions("zzz", names) == ""


def test_a_copied_file_can_be_read(rivals, tmp_path):
    copy = tmp_path / "it's a copy.duckdb"
    copy.write_bytes((rivals.data_dir / "kernelrank.duckdb").read_bytes())
    assert output(rivals, "top", "relu", "--data-dir", copy) == output(rivals, "top", "relu")
