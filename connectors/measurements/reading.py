"""Which of a file's measurements count, by rules that are the same for every format."""

from datetime import datetime
from itertools import islice

from connectors.conventions import nanoseconds, one_spelling
from connectors.errors import BadInput
from connectors.measurements import MAX_ROWS, Format, Hints, Measurement
from connectors.measurements.document import check_count
from connectors.measurements.succession import attempts, date_of, settle

NO_HINTS = Hints()


def read(format_: Format, raw: bytes, now: datetime, hints: Hints = NO_HINTS) -> list[Measurement]:
    """In the file's order, which for a history is that of its commits."""
    rows = [_checked(row) for row in islice(format_.read(raw, hints), MAX_ROWS + 1)]
    check_count(len(rows))
    if not rows:
        raise BadInput("it holds no rows")
    cards = one_spelling(row.card for row in rows)
    if hints.gpu:
        cards = _renamed({row.card for row in rows}, cards, hints.gpu)
    rows = [row._replace(card=cards[row.card]) if row.card in cards else row for row in rows]
    settle(rows, now)
    return rows


def _renamed(
    cards: set[str | None], spellings: dict[str | None, str], gpu: str
) -> dict[str | None, str]:
    if len(named := sorted(filter(None, cards - spellings.keys()))) > 1:
        raise BadInput(
            f"it names several cards, such as {named[0]!r:.60} and {named[1]!r:.60}, "
            "which --gpu would mix. Leave --gpu out."
        )
    return dict.fromkeys(cards, gpu)


def _checked(row: Measurement) -> Measurement:
    if row.reason or (1e-6 <= row.value <= 1e9 and not row.spread):
        return row
    low, high = row.spread or (row.value, row.value)
    if row.metric == "rate":
        if 0 < row.value <= 1e18:
            return row._replace(spread=None) if row.spread else row
        detail = f"{row.value} {row.unit} is no rate above 0 and up to 1e18"
    elif not all(0 <= figure <= 1e9 for figure in (row.value, low, high)):
        unit, spread = "MB" if row.metric == "memory" else "ms", " or its spread" * bool(row.spread)
        detail = f"{row.value} {unit}{spread} is no number from 0 to 1e9"
    elif row.metric == "time" and nanoseconds(row.value) == 0:
        detail = f"{row.value} ms is less than a nanosecond"
    elif not nanoseconds(low) <= nanoseconds(row.value) <= nanoseconds(high):
        detail = f"{row.value} ms is outside its spread, from {low} to {high}"
    else:
        return row
    return row._replace(reason="invalid", detail=detail)


def date_warnings(rows: list[Measurement], now: datetime) -> list[str]:
    """Raises BadInput if a figure depends on the order of day and month."""
    if not (doubtful := next((row for row in rows if len(row.dates) > 1), None)):
        return []
    first, second = (date[:10] for date in doubtful.dates)
    doubt = f"its dates do not tell day from month: {doubtful.place} is of {first} or {second}"
    remedy = "Save them as YYYY-MM-DD."
    one, other = ({each[-1] for each in attempts(rows, now, reading)} for reading in (0, -1))
    if changed := one ^ other:
        place = rows[min(changed)].place
        raise BadInput(f"{doubt}, and their order decides whether {place} counts. {remedy}")
    if _commits_by_date(rows, 0) != _commits_by_date(rows, -1):
        raise BadInput(f"{doubt}, and their order decides that of the commits. {remedy}")
    return [f"{doubt}, and is shown as of {first}. No figure depends on it. {remedy}"]


def _commits_by_date(rows: list[Measurement], reading: int) -> list[object]:
    dated = sorted(rows, key=lambda row: date_of(row, reading))
    return list(dict.fromkeys(row.commit for row in dated))


def figures(rows: list[Measurement]) -> list[str]:
    """The same for any saving of a file, though spreadsheets cut dates and digits. Raises BadInput
    if there is no time or rate among them."""
    if all(row.reason or row.metric == "memory" for row in rows):
        causes = [f"{row.place}: {row.detail}" for row in rows if row.reason]
        raise BadInput("; ".join(["it holds no time that can be read", *causes[:1]]))
    return sorted(
        ascii(
            (
                row.subject[: 4 if row.commit else 3],
                row.reason,
                row.detail if row.reason else _rounded(row),
            )
        )
        for row in rows
    )


def _rounded(row: Measurement) -> object:
    if row.metric == "rate":
        return f"{row.value:.6g} {row.unit}", not row.superseded_by
    times = [*map(nanoseconds, (row.value, *(row.spread or ())))]
    return (
        times if row.metric == "time" else round(row.value, 3),
        row.version,
        not row.superseded_by,
    )
