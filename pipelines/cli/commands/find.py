from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from connectors.vocabulary.dtypes import dtype_of
from pipelines.cli import find_text
from pipelines.cli.caveats import print_caveats
from pipelines.cli.options import data_dir_option, json_option, limit_option, open_warehouse
from pipelines.cli.terminal import json_text
from warehouse.analysis.finding.search import LIMIT, find


@click.command("find")
@click.argument("family")
@click.argument("sizes", metavar="[NAME=VALUE]...", nargs=-1)
@data_dir_option
@click.option("--gpu", metavar="NAME", help="Only this card, such as 'h100 sxm'.")
@click.option("--dtype", metavar="TYPE", help="Only this type, such as bf16 or fp8.")
@click.option("--all-versions", is_flag=True, help="Include older versions and commits.")
@limit_option(LIMIT, "The most results to list.")
@json_option
def command(data_dir: Path, dtype: str | None, as_json: bool, **asked: Any) -> None:
    """Find the fastest known kernels for a shape, in every source.

    \b
    FAMILY and its dimensions, with their defaults:
      gemm     m n k batch=1
      prefill  batch=1 heads kv_heads head_dim window=0 seq causal=1
      decode   batch=1 heads kv_heads head_dim window=0 seq
      moe      hidden inter topk experts tp=1 ep=1 tokens
      rmsnorm, layernorm, softmax   rows cols

    \b
    For example:
      kernelrank find gemm m=4096 n=4096 k=4096 --gpu "h100 sxm" --dtype bf16
    """
    dtype = dtype and (dtype_of(dtype) or dtype)
    with open_warehouse(data_dir) as connection:
        found = find(connection, dtype=dtype, **asked)
    if as_json:
        click.echo(json_text(asdict(found)))
        return
    print_caveats(found.caveats)
    click.echo("\n\n".join(find_text.sections(found)))
