from statistics import geometric_mean

import pytest

from connectors.errors import BadInput
from connectors.measurements import reading
from tests.connectors.formats.reading import outcomes, parameters, read
from tests.support.reference import reference

FILE = "N,Mine (ms),Torch (jit) (ms)\n64.000000,0.250000,0.500000\n128.000000,1.500000,3.125000\n"


def test_the_files_name_is_the_operation():
    rows = read(FILE, "out/layer-norm.v2.csv")
    assert {row.case.operation for row in rows} == {"layer-norm.v2"}
    assert [(parameters(row), row.implementation) for row in rows[:2]] == [
        ({"N": 64}, "Mine"),
        ({"N": 64}, "Torch (jit)"),
    ]
    assert outcomes(rows) == [0.25, 0.5, 1.5, 3.125]


@pytest.mark.parametrize(
    "content",
    [
        FILE.replace(",", ";").replace(".", ",").encode("utf-16"),
        "Norms,,\r\nN,Mine (ms),Torch (jit) (ms)\r\n64,0.25,0.5\r\n128,1.5,3.125",
        FILE.replace("(ms)", "(Execution time (ms))"),
        FILE.replace("(ms)", "\N{FULLWIDTH LEFT PARENTHESIS}ms\N{FULLWIDTH RIGHT PARENTHESIS}"),
        FILE.strip(),
        "\n".join(",".join(line.split(",")[::-1]) for line in FILE.splitlines()),
    ],
)
def test_a_saved_file_reads_the_same(content):
    assert reading.figures(read(content)) == reading.figures(read(FILE))


def test_a_cut_off_figure_is_not_read():
    assert outcomes(read(FILE.removesuffix("25000\n"))) == [0.25, 0.5, "invalid"]


def test_a_bad_cell_costs_only_itself():
    rows = read("N,A (ms),B (ms),C (ms),D (ms)\n8.0,0.0,,inf,0.1\n")
    assert outcomes(rows) == ["invalid", "not_timed", "invalid", 0.1]
    assert "save_precision" in rows[0].detail


def test_a_rate_is_no_time_whatever_the_hint():
    rows = read("N,A (GB/s),B (GB/s)\n8,2e10,0\n", unit="ms")
    assert (outcomes(rows), rows[0].metric, rows[0].unit) == ([2e10, "invalid"], "rate", "GB/s")


@pytest.mark.parametrize(
    ("content", "swept", "providers"),
    [
        ("M,N,ours,theirs\n8,8,1.5,2.0\n9,9,2.5,3.0", "M N", ["ours", "theirs"]),
        ("N,causal,dtype,ours\n8,True,fp16,1.5", "N causal dtype", ["ours"]),
        ("N,Triton,Torch (jit)\n8,16.0,32.0", "N", ["Triton", "Torch (jit)"]),
        ("N,A (),B ()\n8,1,2", "N", ["A", "B"]),
        ("N,A (score),B (score)\n8,1,2", "N", ["A", "B"]),
        ("name,p,A (ms)\nllama,0.5,2", "name p", ["A"]),
        ("N,A,Diff\n8,1.5,-6.5", "N", ["A"]),
    ],
)
def test_swept_columns_are_told_from_providers(content, swept, providers):
    rows = read(content, unit="ms")
    assert set(parameters(rows[0])) == set(swept.split())
    assert list(dict.fromkeys(row.implementation for row in rows)) == providers


@pytest.mark.parametrize(
    "content",
    ["N,warps,ours\n8,4,1.5\n16,2,2.5", "N,dropout,ours\n8,0.1,1.5\n8,0.2,2.5"],
)
def test_columns_that_could_be_either_are_refused_until_named(content):
    second = content.split(",")[1]
    with pytest.raises(BadInput, match=f"'{second}' could be a parameter or a provider.*--param"):
        read(content, unit="ms")
    assert outcomes(read(content, unit="ms", parameters=("N", second))) == [1.5, 2.5]
    assert len(read(content, unit="ms", parameters=("N",))) == 4


@pytest.mark.parametrize("heading", ["A", "A ()", "A (speedup)"])
def test_a_unit_is_never_guessed(heading):
    with pytest.raises(BadInput, match="--unit"):
        read(f"N,{heading}\n8,1.5\n")


def test_the_reference_files():
    def speedup(name, **hints):
        rows = read(reference(f"series/triton/{name}.csv").read_bytes(), **hints)
        ratios = [a.value / b.value for a, b in zip(rows[::2], rows[1::2], strict=True)]
        return round(geometric_mean(ratios) ** (1 if rows[0].metric == "rate" else -1), 5)

    assert (speedup("norm-ms"), speedup("softmax-rate")) == (2.44949, 0.60710)
    assert speedup("matmul-no-unit", unit="TFLOPS") == round(
        (5.1 * 30 * 88 / 4.9 / 27.5 / 91.25) ** (1 / 3), 5
    )
