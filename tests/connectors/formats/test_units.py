import pytest

from connectors.errors import BadInput
from connectors.measurements.units import unit_named, units_of

UNITS = {
    ("time", 1e-6, ""): ["ns", "ns/op", "ns/iter", "nanoseconds"],
    ("time", 1e-3, ""): [
        "us",
        "\N{MICRO SIGN}s",
        "\N{GREEK SMALL LETTER MU}s",
        "usec",
        "time in us",
    ],
    ("time", 1, ""): ["ms", "MS", "Execution Time (ms)", "latency_ms", "ms per iteration"],
    ("time", 1e3, ""): ["s", "sec", "Time [s]", "s/it"],
    ("memory", 1e-6, ""): ["B", "bytes", "B/op"],
    ("memory", 1.048576, ""): ["MiB"],
    ("memory", 1e3, ""): ["GB", "Peak memory (GB)"],
    ("rate", 1, "GB/s"): ["GB/s", "gb/s", "Bandwidth (GB/s)", "MB/ms", "GB per second"],
    ("rate", 1.073741824, "GB/s"): ["GiB/s"],
    ("rate", 1, "gbit/s"): ["Gb/s"],
    ("rate", 1, "TFLOP/s"): ["TFLOPS", "TFLOPs", "TFLOP/s", "TFLOPS/s"],
    ("rate", 1e-3, "TFLOP/s"): ["GFLOPS"],
    ("rate", 1, "ops/s"): ["ops/sec", "iter/sec", "it/s", "Hz", "1/s"],
    ("rate", 1e3, "ops/s"): ["ops/ms", "1/ms", "kops/s"],
    ("rate", 1e3, "tokens/s"): ["tokens per ms", "Tokens/ms"],
}


@pytest.mark.parametrize("meaning", UNITS, ids=str)
def test_spellings_of_a_unit(meaning):
    for text in UNITS[meaning]:
        assert unit_named(text) == pytest.approx(meaning), text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "x",
        "%",
        "time",
        "speedup",
        "min",
        "allocs/op",
        "gbps",
        "ms/s",
        "s/GB",
        "per ms",
        "1/(ms)",
    ],
)
def test_what_is_not_known_is_not_guessed(text):
    assert unit_named(text) is None


def test_the_hint_stands_only_for_what_is_not_known():
    assert units_of(["GB/s", ""], "ms") == {"GB/s": ("rate", 1, "GB/s"), "": ("time", 1, "")}
    with pytest.raises(BadInput, match="cannot stand for both"):
        units_of(["%", "ticks"], "ms")
    with pytest.raises(BadInput, match="--unit is 'fast'"):
        units_of(["ms"], "fast")
