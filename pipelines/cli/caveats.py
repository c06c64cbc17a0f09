"""What holds for every figure in a data folder goes out with each answer."""

from typing import Any

import click

from pipelines.cli.terminal import json_text, paragraph


def print_caveats(caveats: list[str]) -> None:
    """On standard output, so that they are pasted with the answer that follows."""
    for caveat in caveats:
        click.echo(paragraph(caveat) + "\n")


def print_json(answer: dict[str, Any], caveats: list[str]) -> None:
    click.echo(json_text(answer | {"caveats": caveats} if caveats else answer))
