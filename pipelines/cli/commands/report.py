from pathlib import Path

import click

from pipelines.cli.options import data_dir_option, open_warehouse


@click.command("report")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The HTML file to write.",
)
@data_dir_option
def command(out: Path, data_dir: Path) -> None:
    """Write the results as one HTML page that works offline."""
    from warehouse.report import render_report

    with open_warehouse(data_dir) as connection:
        page = render_report(connection)
    out = out.expanduser()
    out.parent.mkdir(parents=True, exist_ok=True)
    # Written in place, not renamed into place, since it may be a link or a pipe.
    out.write_bytes(page.encode())
    click.echo(f"Wrote {out}", err=True)
