"""Text for people at a terminal."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from tabulate import tabulate

from pipelines.etl.text import visible

SHOWN_NOTICES = 10
UNITS = (("s", 10**9), ("ms", 10**6), ("µs", 10**3))


def duration(nanoseconds: int | None) -> str:
    """In the largest unit that fits, without rounding, since people quote these figures."""
    if nanoseconds is None:
        return ""
    unit, size = next(((u, s) for u, s in UNITS if abs(nanoseconds) >= s), ("ns", 1))
    return f"{(Decimal(nanoseconds) / size).normalize():f} {unit}"


def table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], right: Iterable[str] = ()
) -> str:
    """Columns named in `right` are aligned to the right. A null is left blank."""
    cells = [["" if value is None else visible(str(value)) for value in row] for row in rows]
    aligned = set(right)
    return tabulate(
        cells,
        [visible(header) for header in headers],
        disable_numparse=True,
        preserve_whitespace=True,
        colalign=["right" if h in aligned else "left" for h in headers] if cells else None,
    )


def fields(pairs: Iterable[tuple[str, object]]) -> str:
    """Labelled lines. Those without a value are left out."""
    shown = [(label, value) for label, value in pairs if value not in (None, "")]
    width = max(len(label) for label, _ in shown)
    return "\n".join(f"{label:<{width}}  {visible(str(value))}" for label, value in shown)


def notice_lines(source: str, level: str, messages: Sequence[str]) -> list[str]:
    lines = [f"{level}: {source}: {visible(message)}" for message in messages[:SHOWN_NOTICES]]
    if (more := len(messages) - SHOWN_NOTICES) > 0:
        lines.append(f"{level}: {source}: and {more:,} more, in the table `notices`")
    return lines
