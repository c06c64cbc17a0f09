"""Stopwatch, an invented tool that writes lines such as `sort quick n=1000 12.5` in µs."""

import re
from collections.abc import Iterator

from connectors import manifests
from connectors.measurements import Case, Format, Hints, Measurement
from connectors.parsing import decode_file

LINE = re.compile(r"(\w+) (\w+) n=(\d{1,9}) (\d+\.\d+)")
PROTOCOL = manifests.benchmark_protocol(
    {
        "harness": {"name": "Stopwatch"},
        "measurement": {"timer": "wall_clock", "primaryStatistic": "mean"},
        "comparability": {"family": "stopwatch", "notes": "Comparable on one host."},
    },
    {"name": "stopwatch-v1", "title": "Stopwatch"},
)


def recognizes(head: str) -> bool:
    return bool(LINE.match(head))


def read(raw: bytes, _hints: Hints) -> Iterator[Measurement]:
    for number, text in enumerate(decode_file(raw).splitlines(), start=1):
        place = f"line {number}"
        if found := LINE.fullmatch(text):
            case = Case(found[1], x_name="n", x_value=int(found[3]))
            yield Measurement(place, case, found[2], float(found[4]) / 1000)
        else:
            yield Measurement(place, Case("unknown"), "", reason="invalid", detail="no result")


FORMAT = Format("Stopwatch", recognizes, read, lambda case: PROTOCOL, "mean")
