"""The peaks that a user gives for a card."""

from typing import NamedTuple

from connectors.errors import BadInput
from connectors.local.sheets import Cells, read_rows
from connectors.measurements.numbers import Numbers
from connectors.vocabulary.cards import card_identity


class CardRow(NamedTuple):
    hardware: str
    origin: str | None
    cache_origin: str | None
    tflops_16: float | None
    tflops_fp8: float | None
    tflops_fp4: float | None
    tflops_int8: float | None
    bandwidth_gb_s: float | None
    cache_mib: float | None


_ORIGINS, _FIGURES = CardRow._fields[1:3], CardRow._fields[3:]
_UNITS = {
    "tflops": ("TFLOP/s", 0.01, 100_000),
    "bandwidth": ("GB/s", 20, 100_000),
    "cache": ("MiB", 0.01, 4000),
}
"""With the least and the most of any card. A figure beyond them is in another unit."""


def read_cards(raw: bytes) -> list[CardRow]:
    named: set[object] = set()

    def read(cells: Cells, numbers: Numbers) -> CardRow:
        name = cells["card"]
        if (card := card_identity(name)) in named:
            raise BadInput(f"an earlier line has the card {name!r:.60} too")
        named.add(card)
        figures = [_figure(column, cells.get(column, ""), numbers) for column in _FIGURES]
        if not any(figures):
            raise BadInput(f"it has no figure. Give any of {', '.join(_FIGURES)}.")
        return CardRow(name, cells.get("origin"), cells.get("cache_origin"), *figures)

    return read_rows(raw, ["card"], _FIGURES, _ORIGINS, read)


def _figure(column: str, cell: str, numbers: Numbers) -> float | None:
    unit, least, most = _UNITS[column.partition("_")[0]]
    if (figure := numbers.figure(column, cell)) is not None and not least <= figure <= most:
        raise BadInput(f"{column} is {cell!r:.40}. It must be in {unit}, from {least} to {most:,}.")
    return figure
