"""How a file's rows become records, shown on users' own files, which are read as upstream's are."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.batch import Batch
from connectors.errors import BadInput
from connectors.formats.liger import FORMAT
from connectors.measurements import reading
from connectors.measurements.records import FileRows, Recording
from connectors.rows import Sitting
from tests.connectors.liger.files import csv_text, memory, speed

NOW = datetime(2026, 12, 31, tzinfo=UTC)
FIGURES = ("y_value_50", "y_value_20", "y_value_80")
ROWS = [
    speed("liger", 0.5324159860610962),
    speed("torch", 1432.0800304412842, x_value=131072),
    speed("torch", 0.000081, x_value="llama_3.1_8b", y_value_20="nan", y_value_80="nan"),
    speed("liger", 2.5, x_value="True", extra_benchmark_config_str="", kernel_operation_mode=""),
    memory("liger", 1256.32861328125),
]


def inspect_file(raw):
    rows = reading.read(FORMAT, raw, NOW)
    return tuple(reading.figures(rows)), reading.date_warnings(rows, NOW)


def records(content):
    raw = content if isinstance(content, bytes) else csv_text(content).encode()
    file = FileRows(FORMAT, "my.csv", "", NOW, reading.read(FORMAT, raw, NOW))
    found = Recording("local", "scope", Sitting("box", "box"), Batch()).records(file)
    return sorted(found, key=lambda record: (record.external_id, record.reason or ""))


def meaning(raw):
    runs = [
        (r.record_key, r.run_digest, r.reason, r.latency_ns, r.measured_at) for r in records(raw)
    ]
    return inspect_file(raw), runs


def rewritten(columns, write):
    return [row | {column: write(row[column]) for column in columns} for row in ROWS]


def numbers(form, marks=",."):
    def write(cell):
        is_number = not isinstance(cell, str)
        return format(cell, form).translate(str.maketrans(",.", marks)) if is_number else cell

    return rewritten((*FIGURES, "x_value"), write)


def dates(form):
    return rewritten(["timestamp"], lambda cell: format(datetime.fromisoformat(cell), form))


SAVINGS = {
    "byte-order mark": csv_text(ROWS).encode("utf-8-sig"),
    "UTF-16 with tabs": csv_text(ROWS, delimiter="\t").encode("utf-16"),
    "line feeds": csv_text(ROWS, lineterminator="\n"),
    "carriage returns": csv_text(ROWS, lineterminator="\r"),
    "all quoted": csv_text(ROWS, quoting=1),
    "separator line": "sep=;\r\n" + csv_text(ROWS, delimiter=";"),
    "empty rows": csv_text(ROWS) + "," * 14 + "\r\n\r\n",
    "two files joined": csv_text(ROWS[:2]) + csv_text(ROWS[2:]),
    "title rows": "My kernels, timed in ms on Friday" + "," * 14 + "\r\n\r\n" + csv_text(ROWS),
    "header sorted with the rows": "\n".join(sorted(csv_text(ROWS).splitlines(), reverse=True)),
    "further columns": csv_text([{"": n, **row, "note": "x"} for n, row in enumerate(ROWS)]),
    "moved": csv_text([dict(reversed(row.items())) for row in reversed(ROWS)]),
    "ten digits": csv_text(numbers(".10g")),
    "exponents": csv_text(numbers(".10E")),
    "thousands": csv_text(numbers(",.8f")),
    "decimal commas": csv_text(numbers(".10g", ".,"), delimiter=";"),
    "decimal commas, quoted": csv_text(numbers(".10g", ".,")),
    "decimal commas and thousands": csv_text(numbers(",.8f", ".,"), delimiter=";"),
    "TRUE and NaN": csv_text(ROWS).replace("True", "TRUE").replace("nan", "NaN"),
    "American dates": csv_text(dates("%m/%d/%y %I:%M:%S %p")),
    "British dates": csv_text(dates("%d/%m/%Y %H:%M:%S")),
    "German dates": csv_text(dates("%d.%m.%Y %H:%M:%S")),
    "Japanese dates": csv_text(dates("%Y/%m/%d %H:%M:%S")),
    "dates in words": csv_text(dates("%d %B %Y %H:%M:%S")),
    "dates with a zone": csv_text(dates("%a, %b %d, %Y %I:%M:%S %p UTC")),
    "bars": csv_text(ROWS, delimiter="|"),
    "a card in other letters and spaces": csv_text(
        [ROWS[0] | {"gpu_name": "Nvidia  H100\xa0PCIE"}, *ROWS[1:]]
    ),
    "serial dates": csv_text(dates("46045.64697917")),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_saved_file_reads_the_same(saving):
    content = SAVINGS[saving]
    clean = meaning(csv_text(ROWS).encode())
    assert [run[2:] for run in clean[1]] == [
        (None, ns, "2026-01-23T15:31:39.000Z") for ns in (2_500_000, 532_416, 1_432_080_030, 81)
    ]
    assert meaning(content if isinstance(content, bytes) else content.encode()) == clean


@pytest.mark.parametrize(
    ("cell", "delimiter", "read_as", "doubted"),
    [
        ("9/3/2024 15:31", ",", "2024-09-03T15:31", True),
        ("9/3/2024 15:31", ";", "2024-03-09T15:31", True),
        ("09.03.2024 15:31", ",", "2024-03-09T15:31", False),
        ("1 May 2026", ";", "2026-05-01T00:00", False),
        ("2026/05/01 9:30", ";", "2026-05-01T09:30", False),
        ("May 1, 2026 9:30 UTC+2", ",", "2026-05-01T07:30", False),
        ("3/3/2024", ",", "2024-03-03T00:00", False),
    ],
)
def test_a_date_that_lost_its_order_or_seconds(cell, delimiter, read_as, doubted):
    raw = csv_text([speed(timestamp=cell)], delimiter=delimiter).encode()
    fingerprint, warnings = inspect_file(raw)
    assert records(raw)[0].measured_at == f"{read_as}:00.000Z"
    assert ["do not tell day from month" in warning for warning in warnings] == [True] * doubted
    assert fingerprint == inspect_file(csv_text([speed()]).encode())[0]


def test_a_changed_figure_changes_the_fingerprint():
    files = ([speed(), memory()], [speed(ms=0.6), memory()], [speed(), memory(mb=1)], [speed()])
    assert len({inspect_file(csv_text(rows).encode())[0] for rows in files}) == 4


@pytest.mark.parametrize(
    ("cells", "reason", "cause"),
    [
        ({"y_value_50": "nan"}, "not_timed", "y_value_50 holds no figure"),
        ({"y_value_50": "fast"}, "invalid", "y_value_50 is 'fast'"),
        ({"y_value_50": "inf"}, "invalid", "y_value_50 is 'inf'"),
        ({"y_value_50": "1e999"}, "invalid", "inf ms or its spread is no number"),
        ({"y_value_50": "14.320.800.304"}, "invalid", "y_value_50 is '14.320.800.304'"),
        ({"y_value_50": -1}, "invalid", "-1.0 ms or its spread is no number"),
        ({"y_value_50": 0}, "invalid", "less than a nanosecond"),
        ({"y_value_20": 0.6}, "invalid", "outside its spread"),
        ({"y_value_80": 0.4}, "invalid", "outside its spread"),
        ({"metric_unit": "s"}, "invalid", "'speed' in 's'"),
        ({"metric_name": "power"}, "invalid", "'power' in 'ms'"),
        ({"gpu_name": ""}, "invalid", "gpu_name is empty"),
        ({"x_value": "1e30"}, "invalid", "too large"),
        ({"timestamp": "2026-13-45 10:00:00"}, "invalid", "no date and time"),
        *(
            ({"timestamp": text}, "invalid", "no date and time")
            for text in ("May 2026", "1 May", "15:31", "7", "", "1 May 2026 9:30 CST")
        ),
        ({"extra_benchmark_config_str": "{'a': 1}"}, "invalid", "not readable as JSON"),
        ({"extra_benchmark_config_str": "[1]"}, "invalid", "not a JSON object"),
        ({"extra_benchmark_config_str": '{"a": NaN}'}, "invalid", "extra_benchmark_config_str"),
        ({"extra_benchmark_config_str": "[" * 5000}, "invalid", "not readable as JSON"),
        (memory(mb=-5), "invalid", "-5.0 MB"),
    ],
)
def test_a_bad_row_is_excluded_with_its_cause(cells, reason, cause):
    bad, good = records([speed("torch"), speed() | cells])
    assert (good.reason, good.implementation, bad.reason) == (None, "torch", reason)
    assert bad.detail.startswith("my.csv, line 3: ")
    assert cause in bad.detail


@pytest.mark.parametrize("broken", ['norm,liger,"forward', "norm,liger", "a," * 20 + "a"])
def test_a_broken_line_spoils_only_itself(broken):
    header, *lines = csv_text(ROWS).splitlines()
    found = records("\n".join([header, broken, broken, *lines]).encode())
    assert [r.reason for r in found] == ["invalid"] * 2 + [None] * 4
    assert len({r.record_key for r in found}) == 6


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "it is empty"),
        (b"PK\x03\x04\xff", "Save it as CSV"),
        (b"hello", "no CSV file with the columns kernel_name"),
        (b"caf\xe9,x", "not Unicode text"),
        (csv_text(ROWS).replace("gpu_name", "gpu").encode(), "its header lacks gpu_name"),
        (csv_text(ROWS).replace("gpu_name", "gpu_name,gpu_name").encode(), "gpu_name twice"),
        (csv_text(ROWS).splitlines()[0].encode(), "it holds no rows"),
        (csv_text([speed(metric_unit="s")]).encode(), "no time that can be read; line 2"),
        (b"a\n" * 500_001, "limit of 500,000 lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused(raw, cause):
    with pytest.raises(BadInput, match=cause):
        inspect_file(raw)


def test_one_quantile_alone_is_no_spread():
    [run] = records([speed(y_value_80="nan")])
    assert (run.latency_ns, run.spread_low_ns, run.spread_high_ns) == (500_000, None, None)


def key(parameters='{"H": 64, "eps": 1.0}', **cells):
    return records([speed(extra_benchmark_config_str=parameters, **cells)])[0].comparison_key


def test_parameters_are_compared_as_json_values():
    assert key() == key('{"eps":1,"H":64.0}') == key('{"H": 64, "eps": 1, "T": null}')
    assert key() == key(kernel_provider="torch", x_label="other", liger_version="9")
    assert key("") == key("{}")


def test_whatever_else_differs_gives_another_key():
    keys = [
        key(),
        key('{"H": 64, "eps": true}'),
        key('{"H": "64", "eps": 1}'),
        key('{"h": 64, "eps": 1}'),
        key('{"H": 64, "eps": 1, "more": null}'),
        key('{"H": 64, "eps": 1e18}'),
        key('{"H": 64, "eps": 1e20}'),
        key('{"T": 1024, "eps": 1}', x_name="H", x_value=64),
        key(kernel_name="Norm"),
        key(kernel_operation_mode=""),
        key(x_value=1024.5),
        key(gpu_name="NVIDIA H100 80GB HBM3"),
    ]
    assert len(set(keys) - {None}) == len(keys)


def test_of_two_rows_for_one_result_the_newest_counts():
    older = speed(ms=0.7, timestamp="2025-01-01 00:00:00")
    found = records([speed(ms=0.4), speed(ms=0.5), speed(ms=0.5), older])
    assert [(r.latency_ms, r.reason) for r in found] == [
        (0.5, None),
        *((ms, "superseded") for ms in (0.5, 0.4, 0.7)),
    ]
    assert found[2].detail.endswith("No date tells which is newer, so the later in the file counts")
    assert (
        found[3].detail == "my.csv, line 5: line 4 measures the same case again, and counts instead"
    )
    assert len({r.record_key for r in found}) == 4


@pytest.mark.parametrize(("figure", "reason"), [("nan", "not_timed"), ("fast", "invalid")])
def test_an_older_row_does_not_stand_in_for_a_newer_one_without_a_figure(figure, reason):
    newer = speed(y_value_50=figure, timestamp="2026-02-01 00:00:00")
    found = records([newer, speed(), speed(y_value_50="nan", timestamp="2026-01-01 00:00:00")])
    assert sorted(r.reason for r in found) == [reason, "superseded", "superseded"]
    stale = [speed(), memory(), memory(timestamp="2026-02-01 00:00:00") | {"y_value_50": figure}]
    assert [r.peak_memory_mb for r in records(stale) if not r.reason] == [None]


def test_a_row_dated_in_the_future_hides_no_other():
    late = {"timestamp": "2062-01-23 15:31:39"}
    rows = [speed(ms=0.5), speed(ms=9, **late), memory(mb=1), memory(mb=9, **late)]
    found = records([*rows, speed("torch", 2, **late), speed(y_value_50="nan", **late)])
    counted = [(r.latency_ms, r.peak_memory_mb, r.flags) for r in found if not r.reason]
    assert counted == [(0.5, 1, ()), (2, None, ("future_dated",))]
    assert any("dated in the future" in (r.detail or "") for r in found)
    mended = csv_text(rows).replace("2062-01-23 15:31:39", "2026-02-01 00:00:00", 1)
    assert inspect_file(mended.encode()) != inspect_file(csv_text(rows).encode())


@pytest.mark.parametrize("row", [speed, memory])
def test_dates_whose_order_decides_which_row_counts_are_refused(row):
    def file(first, second):
        rows = [row("liger", 1, timestamp=first), row("liger", 2, timestamp=second), speed("torch")]
        return csv_text(rows).encode()

    with pytest.raises(
        BadInput, match=r"2026-01-02 or 2026-02-01.*whether line 2 counts.*YYYY-MM-DD"
    ):
        inspect_file(file("1/2/2026", "2/1/2026"))
    assert "No figure depends on it" in inspect_file(file("1/2/2026", "1/3/2026"))[1][0]


def test_a_time_inside_a_cuda_graph_is_a_case_of_its_own():
    found = records([speed(), speed(ms=0.1, metric_name="speed_graph"), memory()])
    assert [(r.reason, r.mode, r.latency_ms, r.peak_memory_mb) for r in found] == [
        (None, "forward-graph", 0.1, None),
        (None, "forward", 0.5, 100.5),
    ]
    assert len({r.comparison_key for r in found}) == len({r.workload_digest for r in found}) == 2


@given(st.sampled_from(list(speed())), st.text() | st.from_regex(r"[-\d.,/: eE']{1,20}"))
def test_any_cell_gives_a_run_or_a_cause(column, cell):
    found = records([speed("torch"), speed() | {column: cell}])
    assert len(found) >= 2
    assert all(record.detail if record.reason else record.latency_ns > 0 for record in found)
