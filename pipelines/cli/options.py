"""What the commands share."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from warehouse.schema import Connection
from warehouse.store import Store

if TYPE_CHECKING:
    from pipelines.settings import Settings

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    default="data",
    envvar="KERNELRANK_DATA_DIR",
    show_default=True,
    show_envvar=True,
    callback=lambda _context, _option, path: path.expanduser(),
    help="The folder of the archive and the warehouse. To read, a copied .duckdb file will do.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")


def open_warehouse(data_dir: Path) -> AbstractContextManager[Connection]:
    return Store(data_dir).read()


def settings_from(**flags: Any) -> "Settings":
    """The flags that were given, over the environment."""
    from pydantic import ValidationError

    from connectors.parsing import explain
    from pipelines.settings import Settings

    try:
        return Settings(**{name: value for name, value in flags.items() if value not in (None, ())})
    except ValidationError as error:
        raise click.UsageError(f"bad setting {explain(error)}") from None
