"""Numbers as people and spreadsheets write them, with either decimal mark."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

from connectors.errors import BadInput
from connectors.rows import Reason

NO_NUMBER = {"", "nan", "#n/a", "#num!"}
NUMBER = re.compile(r"(?i)[-+]?([.,]?\d[\d.,' \xa0\u202f]*(e[-+]?\d+)?|nan|inf)")
"""What looks like one, with any marks."""
_THOUSANDS = r"-?[1-9]\d?\d?"


class Numbers:
    """Reads numbers with the decimal mark that a file's figures show."""

    def __init__(self, figures: Iterable[str], delimiter: str) -> None:
        text = "\n".join(figures)
        shown = {mark: _count_decimals(text, mark) for mark in ",."}
        has_commas = shown[","] > shown["."] if any(shown.values()) else delimiter == ";"
        mark, other = ",." if has_commas else ".,"
        grouping = f"{other} '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
        # pandas drops a separator wherever it stands, and so reads 0.5 among decimal commas as 5.
        whole = rf"\d*|[1-9]\d?\d?(?:[{grouping}]\d{{3}})+"
        self._form = re.compile(rf"[-+]?(?=[.,]?\d)(?:{whole})(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?")
        self._plain = str.maketrans(mark, ".", grouping)
        self._other = other
        has_millions = re.search(rf"[{other}]\d{{3}}[{other}]\d{{3}}\b", text)
        self._other_groups = bool(shown[mark] or has_millions) and not shown[other]

    def read(self, cell: str) -> float | None:
        """None for anything but a number. Raises BadInput for one that can be read in two ways."""
        if self._other == "," and cell.replace(".", "", 1).isdecimal():
            return float(cell)  # most cells, in a fifth of the time
        if not self._form.fullmatch(cell):
            return None
        if self._other in cell and not self._other_groups and _is_either(cell):
            raise BadInput(
                f"{cell!r} may be {cell.replace(',', '.')} or {cell.replace(self._other, '')}, "
                f"since the file does not use {self._other!r} in one clear way. "
                "Save it with one decimal mark and no thousands separator."
            )
        return float(cell.translate(self._plain))

    def figure(self, column: str, cell: str) -> float | None:
        """None where the cell says that there is none."""
        figure = self.read(cell)
        if figure is None and cell.lower() not in NO_NUMBER:
            has_other = _count_decimals(cell, self._other)
            cause = "lacks the decimal mark of the other figures" if has_other else "is no number"
            raise BadInput(f"{column} is {cell!r:.40}, which {cause}")
        return figure

    def outcome(self, column: str, cell: str) -> tuple[float, Reason | None, str]:
        """A measurement's value, reason and detail."""
        try:
            figure = self.figure(column, cell)
        except BadInput as error:
            return math.nan, "invalid", str(error)
        if figure is None:
            return math.nan, "not_timed", f"{column} holds no figure"
        return figure, None, ""

    def parameter(self, cell: str) -> bool | float | str:
        """The same for `256`, `256.000000` and `256,0`."""
        if cell.lower() in ("true", "false"):
            return cell.lower() == "true"
        if re.match(r"0\d", cell) or sum(map(str.isdigit, cell.rstrip("0"))) > 15:
            return cell  # as a number it would lose digits
        with suppress(BadInput):
            if (number := self.read(cell)) is not None:
                return number
            if re.fullmatch(r"-?\d+\.\d+", cell):
                return float(cell)
        return cell


def _is_either(cell: str) -> bool:
    return bool(re.fullmatch(rf"\+?{_THOUSANDS}[.,]\d{{3}}", cell))


def _count_decimals(text: str, mark: str) -> int:
    """How many figures can only be read with this decimal mark."""
    if mark not in text:
        return 0
    whole = "-+\\d,.' \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}".replace(mark, "")
    grouped = rf"\+?{_THOUSANDS}(?:[{mark}]\d{{3}})+$"
    return len(re.findall(rf"(?m)^(?!{grouped})[{whole}]*[{mark}]\d[-+\deE]*$", text))
