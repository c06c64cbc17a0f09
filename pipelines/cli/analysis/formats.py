"""One answer as a terminal's text, Markdown or LaTeX. In each, what it quotes stays text."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import click

from pipelines.cli.terminal import paragraph, table
from pipelines.etl.text import visible

# An underscore within a word is no markup. GitHub would link an address.
_MARKDOWN_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
# GitHub finds @name and #12 in spite of a backslash, but not past a zero-width space.
_GITHUB_MENTION = re.compile(r"(?<![A-Za-z0-9])@|#")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After a row's end, these would be read as its options.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "×": r"$\times$",
        "µ": r"$\mu$",
        "–": "--",
    }
)


class Grid(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[str] = ()
    """The headers of the columns that are aligned to the right."""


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


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(paragraph(f"warning: {warning}"), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def a_few(names: Iterable[str], most: int = 3) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - most
    return ", ".join(distinct[:most]) + f" and {more:,} more" * (more > 0)


def _plain(block: Block) -> str:
    if isinstance(block, str):
        return paragraph(block)
    return f"{paragraph(block.title)}\n{table(block.headers, block.rows, block.figures)}"


def _markdown(block: Block) -> str:
    if isinstance(block, str):
        return _markdown_text(block)
    rules = ["---:" if header in block.figures else "---" for header in block.headers]
    lines = (
        f"| {' | '.join(map(_markdown_text, row))} |" for row in (block.headers, rules, *block.rows)
    )
    return "\n".join([f"**{_markdown_text(block.title)}**", "", *lines])


def _markdown_text(text: str) -> str:
    escaped = _MARKDOWN_MARKUP.sub(r"\\\g<0>", html.escape(visible(text), quote=False))
    return _GITHUB_MENTION.sub(r"\g<0>&#8203;", escaped)


def _latex(block: Block) -> str:
    """Tables for the booktabs package. Sentences become comments, to draw a caption from."""
    if isinstance(block, str):
        return f"% {_latex_text(block)}"
    columns = "".join("r" if header in block.figures else "l" for header in block.headers)
    head, *body = (
        " & ".join(map(_latex_text, row)) + r" \\" for row in (block.headers, *block.rows)
    )
    opening = [_latex(block.title), rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    return "\n".join([*opening, head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"])


def _latex_text(text: str) -> str:
    return visible(text).translate(_LATEX)
