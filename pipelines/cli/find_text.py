"""The answer of `find`, for a terminal."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from pipelines.cli.terminal import fields, fits, paragraph, rounded, table_of
from warehouse.analysis.finding.found import Found, Result
from warehouse.answers import Row
from warehouse.wording import visible

_SHOWN_CONTESTS = 3
_HEADINGS = {True: "Exact matches, fastest first", False: "Not exact, by share of the peak"}
_FIGURES = ("#", "latency", "rate", "peak")


def sections(found: Found) -> Iterator[str]:
    yield paragraph(_joined([f"{found.family} {_sizes(found.shape)}".strip(), found.dtype]))
    methods = dict.fromkeys(map(_method, found.results))
    marks = {method: _mark(n) for n, method in enumerate(methods)}
    for _, part in groupby(found.results, lambda result: result.is_exact):
        yield _table(found, list(part), marks)
    if marks:
        yield fields((mark, method) for method, mark in marks.items())
    more = found.results_found - len(found.results)
    skipped = f"Not shown, so that each card and type has its best: {more:,} more. See --limit."
    notes = found.warnings + [skipped] * (more > 0)
    yield "\n".join(map(paragraph, notes))
    if found.contests:
        yield _contests(found)
    if found.results:
        yield "\n".join(["Ids for `show` and `cite`, with their links:", *_origins(found)])


def _table(found: Found, part: list[Result], marks: Mapping[str, str]) -> str:
    """What all rows share goes in the heading, which leaves room for the rest."""
    texts = [_settings(found, result) for result in part]
    shared = {n: text for n, text in texts[0].items() if all(each[n] == text for each in texts)}
    said = _joined(shared.values())
    rows = []
    for result, settings in zip(part, texts, strict=True):
        own = {"implementation": _name(result)}
        own |= {name: text for name, text in settings.items() if name not in shared}
        rows.append(({"#": result.place}, own, _figures(result) | {"by": marks[_method(result)]}))
    cells = [number | own | figures for number, own, figures in rows]
    if not fits(cells):
        # One text, and last, so that its second line displaces no figure.
        cells = [
            n | figures | {"implementation": _joined(own.values())} for n, own, figures in rows
        ]
    title = paragraph(_HEADINGS[part[0].is_exact] + f" ({said})" * bool(said))
    return f"{title}\n{table_of(cells, _FIGURES)}"


def _settings(found: Found, result: Result) -> dict[str, str]:
    """The type and shape say only what the question does not."""
    dtype = result.dtype or "type unstated"
    return {
        "card": (result.card or "unnamed card").removeprefix("NVIDIA "),
        "type": "" if dtype == found.dtype else dtype,
        "detail": result.detail or "",
        "shape": _sizes({n: size for n, size in result.shape.items() if size != found.shape[n]}),
    }


def _figures(result: Result) -> Row:
    share = "" if result.share_of_peak is None else f"{result.share_of_peak:.0%}"
    return {
        "latency": "? " * result.is_doubtful + rounded(result.latency_ns, digits=4),
        "rate": _rate(result),
        "peak": ">100%" if result.is_above_roof else share,
    }


def _name(result: Result) -> str:
    if result.is_own:
        return f"yours: {_joined(dict.fromkeys([result.kernel, result.implementation]))}"
    return f"{result.implementation} {result.version or ''}".strip()


def _rate(result: Result) -> str:
    """In the unit of what sets the bound."""
    is_moving = result.bound_by == "memory" or (not result.bound_by and "cols" in result.shape)
    rate, unit = (result.gb_s, "GB/s") if is_moving and result.gb_s else (result.tflops, "TFLOP/s")
    return f"{rate:,.0f} {unit}" if rate >= 10 else f"{rate:.2g} {unit}"


def _method(result: Result) -> str:
    source = "your import" if result.is_own else result.source
    stack = result.stack and f"({result.stack})"
    place = _joined([f"{source} {stack or ''}".strip(), result.host, result.measured_on])
    return f"{place}: timed {result.method or 'in a way that is not known'}"


def _mark(number: int) -> str:
    """a to z, and then aa, bb and so on."""
    return chr(ord("a") + number % 26) * (1 + number // 26)


def _origins(found: Found) -> Iterator[str]:
    """Never broken, so that they can be copied. Neighbours share a link."""
    for url, part in groupby(found.results, lambda result: result.url):
        yield from (f"{result.place:<2} {visible(result.id)}" for result in part)
        if url:
            yield f"   {visible(url)}"


def _contests(found: Found) -> str:
    rows = [
        {
            "record": rounded(each.mean_latency_ns),
            "card": each.card.removeprefix("NVIDIA "),
            "kernel": each.operation,
        }
        for each in found.contests[:_SHOWN_CONTESTS]
    ]
    title = (
        f"Related kernels on SOL-ExecBench ({len(rows)} of {len(found.contests):,}). Each record "
        "is a mean over many shapes, and not the time of yours. See `top KERNEL`."
    )
    return f"{paragraph(title)}\n{table_of(rows, ['record'])}"


def _sizes(shape: Mapping[str, int | None]) -> str:
    return " ".join(f"{name}={size}" for name, size in shape.items() if size is not None)


def _joined(texts: Iterable[str | None]) -> str:
    return ", ".join(filter(None, texts))
