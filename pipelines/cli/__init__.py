"""The `kernelrank` command. Modules import what is slow only when their command runs."""

import atexit
import gc
import importlib
import io
import logging
import os
import pkgutil
import sys

import click
import duckdb

from connectors.errors import ConnectorError
from pipelines.cli import commands
from warehouse.errors import WarehouseError
from warehouse.wording import visible

_MODULES = {
    found.name.replace("imports", "import"): found.name
    for found in pkgutil.iter_modules(commands.__path__)
}


class Progress(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(visible(record.getMessage()), err=True)


class Commands(click.Group):
    """Each is a module of `commands`, which is imported only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # click suggests the nearest of those that it has.
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:
            module = importlib.import_module(f"{commands.__name__}.{_MODULES[name]}")
            self.add_command(module.command)
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a pager has had enough
        except MemoryError:
            raise click.ClickException("there is not enough memory") from None
        except (ConnectorError, WarehouseError, duckdb.Error, OSError) as error:
            raise click.ClickException("\n".join(map(visible, str(error).split("\n")))) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kernelrank")
def kernelrank() -> None:
    """GPU kernel benchmark results from public sources and your own runs, ranked in DuckDB."""


def _speak_utf_8() -> None:
    """Data is UTF-8 in any locale. Only a terminal is written to in its own encoding."""
    if sys.getfilesystemencoding() == "ascii":
        # Arguments and paths have been decoded already, and only a new start undoes that.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.argv])
    for stream, errors in ((sys.stdin, "strict"), (sys.stdout, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors=errors)


def main() -> None:
    _speak_utf_8()
    # Imports and loads make millions of objects that live on, which the default rescans often.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)
    # Nothing here multiplies large matrices, and its idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    log = logging.getLogger("kernelrank")
    log.setLevel(logging.INFO)
    log.addHandler(Progress())
    kernelrank()
