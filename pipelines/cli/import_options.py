"""The options that several kinds of import share."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import click

from pipelines.cli.options import read_time

PRECISIONS = ("fp32", "tf32", "fp16", "bf16", "fp8", "fp64")
MAX_NAME_LENGTH = 200
LEVEL = click.IntRange(0, 9999)


def checked_name(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name is not None and not (
        name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH
    ):
        raise click.BadParameter(f"give 1 to {MAX_NAME_LENGTH} printable characters")
    return name


checked_option = partial(click.option, callback=checked_name)


def _past_instant(text: str) -> str:
    from connectors.conventions import instant
    from connectors.doubts import horizon_of

    if (stated := instant(read_time(text))) > horizon_of(datetime.now(UTC)):
        raise ValueError(f"{stated} is in the future")
    return stated


def ref_option(default: str) -> Callable[[Any], Any]:
    return checked_option(
        "--ref",
        "--kernelbench-ref",
        "ref",
        help="The upstream branch, tag or commit whose problems were timed.  "
        f"[default: the enclosing checkout, else {default}]",
    )


def measured_at_option(default: str, more: str = "") -> Callable[[Any], Any]:
    about = f"When it was timed; UTC unless it has a zone.{more}  [default: {default}]"
    return click.option("--measured-at", metavar="TIME", type=_past_instant, help=about)


def commit_option(default: str) -> Callable[[Any], Any]:
    about = f"The commit that was timed.  [default: {default}]"
    return checked_option("--commit", metavar="SHA", help=about)


host_option = checked_option("--host", required=True, help="A name for the machine.")
precision_option = click.option(
    "--precision",
    type=click.Choice(PRECISIONS, case_sensitive=False),
    help="The precision that was timed, which the file does not record.",
)
path_argument = click.argument("path", type=click.Path(exists=True, path_type=Path))
file_argument = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
name_option = checked_option("--name", required=True, help="What the other commands will call it.")
replace_option = click.option(
    "--replace", is_flag=True, help="Go on although something imported under this name is lost."
)
author_option = checked_option(
    "--author",
    metavar="NAME",
    help="Whom citations and exports credit.  [default: as this name was imported before]",
)
