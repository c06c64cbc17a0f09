"""What a reader must know before quoting what `find` found."""

from collections.abc import Collection, Iterator

from warehouse.analysis.finding.found import Found
from warehouse.answers import Row
from warehouse.schema import Connection
from warehouse.wording import a_few, counted

SHAPED_SOURCES = {
    "aisimulate": ("gemm", "prefill", "decode", "moe"),
    "kernelindex": ("gemm", "prefill", "decode", "rmsnorm"),
    "liger": ("rmsnorm", "layernorm", "softmax"),
}
"""The sources that are off by default, and the families of which each has shapes."""


def more_shapes(connection: Connection, family: str) -> Iterator[str]:
    """What an ingest would add, if anything."""
    ingested = [n for (n,) in connection.execute("SELECT source FROM source_health").fetchall()]
    lacking = [n for n, has in SHAPED_SOURCES.items() if family in has and n not in ingested]
    if lacking:
        flags = " ".join(f"--source {name}" for name in lacking)
        yield f"For more shapes of {family}, run `kernelrank ingest {flags}`."


def other_cards(found: Found, near: Collection[str], choices: list[Row]) -> Iterator[str]:
    typed = [each["card"] for each in choices if found.dtype in (None, each["dtype"])]
    if far := [card for card in typed if card and card not in near]:
        yield f"With --gpu, these cards have shapes that are farther off: {a_few(far, len(far))}."


def warnings(found: Found) -> Iterator[str]:
    results = found.results
    if results and (free := [name for name, size in found.shape.items() if size is None]):
        yield (
            f"No result is exact without {a_few(free, len(free))}. Of equally near shapes, each "
            "implementation shows that at which it comes closest to the peak."
        )
    elif results and not results[0].is_exact:
        yield "No result is exact, so none of these times is that of your shape and type."
    if any(each.is_doubtful for each in results):
        yield (
            "Do not trust a time with a ?: in other cases the same kernel is faster than the "
            "card can be, so it may do less work than it says."
        )
    if len({each.dtype for each in results if each.dtype}) > 1:
        yield "These results differ in type, and so in their work. See --dtype."
    if results:
        yield "Timing methods differ, so a small lead may come from the method."
    if any(each.dtype is None for each in results):
        yield "An unstated type is taken to have two bytes, though it may be fp32."
    if any(each.gb_s is None for each in results):
        yield (
            "A routing that is not balanced may leave experts idle, and so do less work. It has a "
            "share of the peak only where compute sets the bound."
        )
    if any(
        each.bound_by == "memory" and (each.fits_cache or each.is_above_roof) for each in results
    ):
        yield "Data in the card's cache, as may be here, can come faster than its memory allows."
    unbounded = [each for each in results if each.bound_ns is None and each.gb_s]
    if unknown := [each.card or "an unnamed card" for each in unbounded]:
        yield f"No peak is known for {a_few(unknown)}, so those times are not checked against one."
    if found.impossible_left_out:
        left_out = counted(found.impossible_left_out, "result")
        yield f"Left out as faster than the card can be: {left_out}."


def why_none(found: Found, choices: list[Row]) -> str:
    """`choices` are the cards and types for which the family has results."""
    if not choices:
        return f"No result of {found.family} has a known shape."
    on_card = [each for each in choices if found.cards is None or each["card"] in found.cards]
    types = sorted({each["dtype"] or "an unstated type" for each in on_card})
    if not on_card:
        cards = a_few((each["card"] or "an unnamed card" for each in choices), len(choices))
        return f"Only other cards have results of a known shape: {cards}."
    if found.impossible_left_out:
        return "No result that fits is possible."
    if found.dtype and found.dtype not in types:
        return f"No result is in {found.dtype}. There are results in {', '.join(types)}."
    fixed = [f"{name}={size}" for name, size in found.shape.items() if name in ("window", "causal")]
    return f"No result has {' and '.join(fixed)}, and another window or mask is another problem."
