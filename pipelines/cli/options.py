"""What the commands share."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli.formats import warn
from pipelines.etl.interrupts import interruptible
from pipelines.etl.spelling import spell
from warehouse.rewind import newest_publication, rewind
from warehouse.schema import Connection
from warehouse.store import Store, declare_ahead

if TYPE_CHECKING:
    from pipelines.etl.folder import DataFolder
    from pipelines.settings import Settings

GATE_FAILED = 3
"""The exit status of a gate."""
_SPANS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


def read_time(text: str) -> datetime:
    if span := re.fullmatch(r"(\d{1,4})([hdw])", text.strip()):
        return datetime.now(UTC) - int(span[1]) * _SPANS[span[2]]
    from connectors.measurements.dates import read_dates

    [readings] = read_dates([text.strip()]).values()
    if len(readings) != 1:
        fault = "does not tell day from month. Give" if readings else "is not"
        raise ValueError(f"{text!r} {fault} a time like 2026-11-24, '1 May 2026 18:00', 12h or 7d")
    return readings[0]


def _to_import_into(_context: click.Context, _option: click.Parameter, path: Path) -> Path:
    declare_ahead(path := path.expanduser())
    return path


_data_dir = partial(
    click.option,
    "--data-dir",
    type=click.Path(path_type=Path),
    default="data",
    envvar="KERNELRANK_DATA_DIR",
    show_default=True,
    show_envvar=True,
    help="The folder of the archive and the warehouse. To read, a copied .duckdb file will do.",
)
data_dir_option = _data_dir(callback=lambda _context, _option, path: path.expanduser())
import_dir_option = _data_dir(callback=_to_import_into)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
as_of_option = click.option(
    "--as-of",
    type=read_time,
    metavar="TIME",
    help="Answer as at that time (UTC unless it has a zone), or that long ago, such as 7d.",
)


def limit_option(default: int, about: str) -> Callable[[Any], Any]:
    return click.option(
        "--limit", type=click.IntRange(min=1), default=default, show_default=True, help=about
    )


def percent_option(flag: str, about: str) -> Callable[[Any], Any]:
    return click.option(flag, type=quantity("%"), metavar="PERCENT", help=about)


@contextmanager
def open_warehouse(
    data_dir: Path, as_of: datetime | None = None, *, allow_files: bool = False
) -> Iterator[Connection]:
    with interruptible(), Store(data_dir, spell).read(allow_files=allow_files) as connection:
        if as_of:
            rewind(connection, as_of)
            if as_of > datetime.now(UTC) and (newest := newest_publication(connection)):
                warning = (
                    f"{as_of.isoformat()} is in the future, so later ingests can change this "
                    f"answer. To cite it, use --as-of {newest.isoformat()}"
                )
                warn([warning])
        yield connection


def folder_to_write(data_dir: Path) -> "DataFolder":
    """It waits for other writers as long as the settings say."""
    return settings_from(data_dir=data_dir.absolute()).folder()


def settings_from(**flags: Any) -> "Settings":
    """The flags that were given, over the environment."""
    from pydantic import ValidationError

    from connectors.parsing import explain
    from pipelines.settings import Settings

    try:
        return Settings(**{name: value for name, value in flags.items() if value not in (None, ())})
    except ValidationError as error:
        raise click.UsageError(f"bad setting {explain(error)}") from None


def quantity(unit: str) -> Callable[[object], float]:
    """A finite number from 0 up, with or without its unit. click's own range lets nan through."""

    def number(typed: object) -> float:
        value: float = click.FLOAT(str(typed).removesuffix(unit))
        if not 0 <= value < math.inf:
            raise ValueError(f"{typed!r} is not a finite number from 0 up")
        return value

    return number
