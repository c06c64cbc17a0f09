from functools import cached_property
from typing import Any

import click

from pipelines.cli.options import data_dir_option, settings_from


class WithSourceFlags(click.Command):
    """Asks the sources for their flags only when it runs, so that other commands start quickly."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self._source_flags, *super().get_params(ctx)]

    @cached_property
    def _source_flags(self) -> list[click.Parameter]:
        from pipelines.settings import Settings
        from pipelines.sources import ALL, DEFAULTS, UPSTREAMS

        names = f"{', '.join(UPSTREAMS)} or {ALL}; may be repeated."
        flags: list[click.Parameter] = [
            click.Option(
                ["--source", "sources"],
                multiple=True,
                metavar="NAME",
                help=f"{names}  [default: {', '.join(DEFAULTS)}]",
            )
        ]
        for name, field in Settings.model_fields.items():
            if isinstance(extra := field.json_schema_extra, dict) and extra["flag"]:
                described = f"{field.description}  [default: {field.default}]"
                flag = f"--{name.replace('_', '-')}"
                flags.append(click.Option([flag], metavar=str(extra["flag"]), help=described))
        return flags


@click.command("ingest", cls=WithSourceFlags)
@data_dir_option
def command(**flags: Any) -> None:
    """Fetch the sources, then load, rank and publish."""
    settings = settings_from(**flags)
    from pipelines.cli.night import run_night

    settings.folder().require_real()
    run_night(settings)
