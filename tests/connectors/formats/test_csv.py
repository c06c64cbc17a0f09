import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.errors import BadInput
from connectors.measurements import Commit, reading
from tests.connectors.formats.reading import NOW, outcomes, parameters, read

FILE = """\
commit,date,name,implementation,gpu,n,dtype,time_us,memory_mb
0A1B2C3,2026-03-14 09:30,Soft/max[1],triton,NVIDIA L4,1024,fp16,12.5,64.25
9f8e7d6-dirty,2026-03-15,Soft/max[1],,,4096.0,,1432.75,
"""


def test_every_column():
    time, memory, other = read(FILE)
    assert outcomes([time, memory, other]) == [0.0125, 64.25, 1.43275]
    assert (time.case.operation, time.implementation, time.card) == (
        "Soft/max[1]",
        "triton",
        "NVIDIA L4",
    )
    assert (time.commit, time.dates) == (Commit("0a1b2c3"), ("2026-03-14T09:30:00.000Z",))
    assert (memory.metric, memory.subject) == ("memory", time.subject)
    assert (parameters(time), parameters(other)) == ({"n": 1024, "dtype": "fp16"}, {"n": 4096})
    assert other.subject[1:] == ("default", None, Commit("9f8e7d6", is_dirty=True))


SAVINGS = {
    "byte-order mark and CRLF": FILE.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 with tabs": FILE.replace(",", "\t").encode("utf-16"),
    "decimal commas": "sep=;\n" + FILE.replace(",", ";").replace(".", ","),
    "thousands": FILE.replace("1432.75", '"1,432.75"').replace("1024", '"1,024"'),
    "a title": "Times, by name,,\n\n" + FILE,
    "headings in words": FILE.replace("time_us,memory_mb", "Time (µs),Memory MB"),
    "spaces": FILE.replace(",", ", "),
    "an index": "".join(f"{n or ''},{line}\n" for n, line in enumerate(FILE.splitlines())),
    "columns moved": "\n".join(",".join(line.split(",")[::-1]) for line in FILE.splitlines()),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_saved_file_reads_the_same(saving):
    assert reading.figures(read(SAVINGS[saving])) == reading.figures(read(FILE))


@pytest.mark.parametrize(
    ("line", "reason", "cause"),
    [
        ("abc1234,,b,fast", "invalid", "time_ms is 'fast'"),
        ("abc1234,,b,-1", "invalid", "no number from 0"),
        ("abc1234,,b,", "not_timed", "holds no figure"),
        ("abc1234,,,1", "invalid", "it has no name"),
        ("abc1234,,a,1,5", "invalid", "it has 5 cells"),
        ("abc1234,,a", "invalid", "it has 3 cells"),
        ('abc1234,,"a,1', "invalid", "a quote is out of place"),
        ("abc1234,soon,a,1", "invalid", "no date"),
        (",,a,1", "invalid", "its commit is ''"),
        ("1.23E+45,,a,1", "invalid", "a spreadsheet took for a number"),
        (f"abc1234,,{'a' * 2001},1", "invalid", "limit of 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_costs_only_itself(line, reason, cause):
    good, bad = read(f"commit,date,name,time_ms\nabc1234,,a,2\n{line}\n")
    assert outcomes([good, bad]) == [2, reason]
    assert (bad.place, bad.commit, cause in bad.detail) == ("line 3", good.commit, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,time\na,1", "no unit is stated. Name it with --unit"),
        ("name,time_ticks\na,1", "'ticks' is not known. Name it with --unit"),
        ("name,time_ms,time_s\na,1,1", "both time_ms and time_s"),
        ("name,latency\na,1", "needs exactly one of time_ns"),
        ("kernel,size\na,1\nb,2", "no column of times"),
        ("kernel,size,notes\na,1024,x\nb,2048,y", "no column of times"),
        ("M,N,K\n64,64,32", "no column of times"),
        ("name,time\na,2026-05-01 10:00", "'time' holds no plain number"),
        ("size,ours\n1024,16", "no unit is stated. Name it with --unit"),
        ("kernel,time_ms\na,1", "lacks name"),
        ("name,n,n,time_ms\na,1,1,1", "n twice"),
        ("name,time_ms\n" + "a,1\n" * 500_000, "limit of 500,000 lines"),
        ("name,time_ms\na,1" + "," * 10_000_000, "limit of 10,000,000 cells"),
        (" \n", "it is empty"),
        (b"PK\x03\x04", "Save it as CSV"),
        ("Dear reader,\nhello.", "not recognized. Name it with --format"),
        ('{"results": [1, 2]}', "not recognized"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(BadInput, match=cause):
        read(content)


def test_hints():
    assert outcomes(read("name,time\na,2", unit="s")) == [2000]
    assert outcomes(read("name,time_ms\na,2", unit="s")) == [2]
    time, rate = read("name,value,unit\na,2,s\na,500,MB/s")
    assert (outcomes([time, rate]), rate.metric, rate.unit) == ([2000, 0.5], "rate", "GB/s")
    [row] = read("name,n,std,time_ms\na,8,0.1,2", parameters=("n",), gpu="L4")
    assert (parameters(row), row.card) == ({"n": 8}, "L4")
    with pytest.raises(BadInput, match="several cards"):
        read("name,gpu,time_ms\na,L4,1\na,T4,2", gpu="L4")


@pytest.mark.parametrize(
    ("delimiter", "cells", "expected"),
    [
        (";", "1,5 2,5 1.432", [1.5, 2.5, 1432]),
        (";", "1,5 2,5 0.125 1.432", [1.5, 2.5, "invalid", "invalid"]),
        (",", "1.5 2.5 0,125 1,432", [1.5, 2.5, "invalid", "invalid"]),
        (",", "0.5 1,432 2,864", [0.5, 1432, 2864]),
        (",", "1,432 1,234,567", [1432, 1_234_567]),
        (",", "1.432 850", [1.432, 850]),
        (";", "1,432 850", [1.432, 850]),
        (",", "1,432 850", ["invalid", 850]),
        (";", "1.432 850", ["invalid", 850]),
    ],
)
def test_a_mark_is_a_thousands_separator_only_where_the_file_shows_it(delimiter, cells, expected):
    lines = [f'k{n}{delimiter}"{cell}"' for n, cell in enumerate(cells.split())]
    rows = read("\n".join([f"name{delimiter}time_ms", *lines]))
    assert outcomes(rows) == expected
    assert all("may be 1.432 or 1432" in r.detail for r in rows if r.reason and "432" in r.text)


def dated(*rows):
    return read("name,date,time_ms\n" + "\n".join(rows))


def test_of_one_day_the_later_row_counts():
    rows = dated("b,2026-01-05,1", "a,2026-01-01,7", "a,2026-01-02,3", "a,2026-01-02,2")
    assert outcomes(rows) == [1, "superseded", "superseded", 2]
    assert rows[1].why_superseded == "line 5 measures the same case again, and counts instead"
    assert rows[2].why_superseded.endswith("so the later in the file counts")


def test_in_a_sorted_sheet_neither_row_of_one_day_counts():
    rows = dated("a,2026-01-02,2", "a,2026-01-02,3", "a,2026-01-01,7")
    assert outcomes(rows) == ["invalid", "invalid", "superseded"]
    assert rows[0].detail.startswith("line 3 has another figure for the same case")
    by_figure = dated(*(f"{name},2026-01-02,{n}" for n, name in enumerate("abcdea", 1)))
    assert outcomes(by_figure) == ["invalid", 2, 3, 4, 5, "invalid"]
    equal = dated("a,2026-01-02,2", "a,2026-01-02,2", "a,2026-01-01,7")
    assert outcomes(equal) == ["superseded", 2, "superseded"]


def test_dates_that_leave_the_order_of_commits_open_are_refused():
    rows = read("commit,date,name,time_ms\naaa,1/2/2026,a,1\nbbb,2/1/2026,a,1")
    with pytest.raises(BadInput, match="decides that of the commits"):
        reading.date_warnings(rows, NOW)


@given(st.floats(1e-3, 1e6), st.sampled_from([",.", ".,"]), st.sampled_from([".3f", ",.3f", ".6e"]))
def test_a_figure_is_read_right_or_not_at_all(figure, marks, form):
    cell = format(figure, form).translate(str.maketrans(",.", marks))
    *_, row = read(f"name;time_ms\na;0,5\nb;0.5\nc;1,5\nd;{cell}")
    assert row.reason == "invalid" or row.value == float(format(figure, form).replace(",", ""))
