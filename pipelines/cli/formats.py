"""One answer as a terminal's text, Markdown or LaTeX. In each, what it quotes stays text."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any, NamedTuple

import click
import duckdb

from pipelines.cli.latex_layout import fitted
from pipelines.cli.terminal import json_text, paragraph, table
from warehouse.catalog import declarations
from warehouse.schema import Connection
from warehouse.wording import visible

# An underscore within a word is no markup. GitHub would link an address.
_MARKDOWN_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
# GitHub finds @name and #12 in spite of a backslash, but not past a zero-width space.
_GITHUB_MENTION = re.compile(r"(?<![A-Za-z0-9])@|#")
# What a table needs beyond the macro latex_text. After a row's end, []* would be its options.
_LATEX_TABLE = str.maketrans(
    {character: f"{{{character}}}" for character in "[]*"} | {"`": r"\textasciigrave{}"}
)


class Grid(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[str] = ()
    """The headers of the columns that are aligned to the right."""
    caveats: Sequence[str] = ()
    """What is in doubt about its figures. They are part of the table, and so pasted with it."""
    caption: str = ""
    """What the sentences around it say of its figures, for a paper, which prints none of them."""


Block = str | Grid

format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "markdown", "latex"], case_sensitive=False),
    default="table",
    show_default=True,
    help="Text for a terminal, for GitHub, or for a paper.",
)


def render(blocks: Iterable[Block], style: str) -> str:
    write = {"table": _plain, "markdown": _markdown, "latex": _latex}[style]
    return "\n\n".join(map(write, blocks))


def print_answer(answer: Any, blocks: Iterable[Block], style: str, as_json: bool) -> None:
    """`answer` is a dataclass, and `blocks` are how people read it."""
    click.echo(json_text(asdict(answer)) if as_json else render(blocks, style))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"warning: {visible(warning)}", err=True)


def five_digits(mean: float | None) -> str:
    """A geometric mean of ratios, or an end of its interval."""
    return "none" if mean is None else f"{mean:.5g}"


def six_places(score: float | None) -> str:
    return "" if score is None else f"{score:.6f}"


def _plain(block: Block) -> str:
    if isinstance(block, str):
        return paragraph(block)
    body = table(block.headers, block.rows, block.figures)
    return "\n".join(filter(None, [paragraph(block.title), body, notes(block.caveats)]))


def notes(caveats: Iterable[str]) -> str:
    """For a terminal."""
    return "\n".join(map(paragraph, _as_notes(caveats)))


def _as_notes(caveats: Iterable[str]) -> list[str]:
    return [f"Note: {caveat}" for caveat in caveats]


def _markdown(block: Block) -> str:
    if isinstance(block, str):
        return _markdown_text(block)
    rules = ["---:" if header in block.figures else "---" for header in block.headers]
    lines = (
        f"| {' | '.join(map(_markdown_text, row))} |" for row in (block.headers, rules, *block.rows)
    )
    caveats = (f"\n{_markdown_text(line)}" for line in _as_notes(block.caveats))
    return "\n".join([f"**{_markdown_text(block.title)}**", "", *lines, *caveats])


def _markdown_text(text: str) -> str:
    escaped = _MARKDOWN_MARKUP.sub(r"\\\g<0>", html.escape(visible(text), quote=False))
    return _GITHUB_MENTION.sub(r"\g<0>&#8203;", escaped)


def _latex(block: Block) -> str:
    """Tables for the booktabs package. Sentences become comments, to draw a caption from."""
    if isinstance(block, str):
        return f"% {_latex_text(block)}"
    rows = [block.headers, *block.rows]
    size, columns = fitted(rows, ["r" if each in block.figures else "l" for each in block.headers])
    head, *body = (" & ".join(map(_latex_text, row)) + r" \\" for row in rows)
    title = ". ".join(filter(None, (block.title, block.caption)))
    lines = [
        _latex(block.title),
        r"\noindent\begin{minipage}{\linewidth}\centering",
        rf"{_latex_text(title)}\par\smallskip{size}",
        rf"\begin{{tabular}}{{{''.join(columns)}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\par\smallskip\footnotesize\raggedright",
        *(rf"{_latex_text(note)}\par" for note in _as_notes(block.caveats)),
        r"\bigskip\end{minipage}",
    ]
    return "\n".join(lines)


def _latex_text(text: str) -> str:
    escaped = _applied("latex_text", visible(text)).translate(_LATEX_TABLE)
    return escaped if escaped.isascii() else _applied("for_pdflatex", escaped)


def _applied(macro: str, text: str) -> str:
    [(result,)] = _latex_macros().execute(f"SELECT {macro}(?)", [text]).fetchall()
    return str(result)


@cache
def _latex_macros() -> Connection:
    """Citations are escaped in SQL, and tables by the same macros."""
    declared = {each.name: each.sql for each in declarations("marts")}
    script = "".join(declared[n] for n in ("latex_text", "pdflatex_character", "for_pdflatex"))
    return duckdb.connect().execute(script.replace("internal.", ""))
