"""A check, as people read it."""

from collections.abc import Iterator

from more_itertools import map_reduce

from pipelines.cli.formats import Block, Grid
from warehouse.analysis.checking.checked import CANNOT_TELL, FAILED, Check
from warehouse.wording import a_few, counted, visible

# With these, the Markdown fits in a comment of GitHub's, which holds 65,536 characters.
_MOST_ROWS = 12
_LONGEST_TEXT = 140
_LONGEST_SUMMARY = 600


def blocks(answer: Check) -> Iterator[Block]:
    yield _cut(f"{answer.verdict.capitalize()}: {answer.summary}", _LONGEST_SUMMARY)
    yield _cut(_what_was_judged(answer), _LONGEST_SUMMARY)
    if failed := [kernel for kernel in answer.kernels if kernel.verdict == FAILED]:
        rows = [
            [kernel.label, each.detail]
            for kernel in failed
            for each in kernel.findings
            if each.verdict == FAILED
        ]
        yield _grid("Failed", ["kernel", "finding"], rows)
    unsure = (kernel for kernel in answer.kernels if kernel.verdict == CANNOT_TELL)
    if alike := map_reduce(unsure, lambda each: each.findings[0].detail, lambda each: each.label):
        rows = [[a_few(labels, 3), detail] for detail, labels in alike.items()]
        yield _grid("Cannot tell", ["kernels", "each of them"], rows)
    yield from (_cut(f"Note: {each}", _LONGEST_SUMMARY) for each in answer.warnings)


def _grid(title: str, headers: list[str], rows: list[list[str]]) -> Grid:
    more = f": the first {_MOST_ROWS} of {len(rows):,} rows" * (len(rows) > _MOST_ROWS)
    return Grid(title + more, headers, [[*map(_cut, row)] for row in rows[:_MOST_ROWS]])


def _what_was_judged(answer: Check) -> str:
    text = f"Judged {answer.sitting_id}, which has {counted(answer.earlier_sittings, 'sitting')}"
    text += " before it."
    return text + " It does not count as history." * (not answer.is_history)


def _cut(text: str, longest: int = _LONGEST_TEXT) -> str:
    """Names that are long tend to differ at their end."""
    text, half = visible(text), longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"
