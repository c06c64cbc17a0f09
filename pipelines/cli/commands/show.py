import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from pipelines.cli.finding import find_run
from pipelines.cli.options import data_dir_option, open_warehouse
from pipelines.cli.terminal import duration, fields, rounded
from warehouse.answers import Row, folder_caveats, rows_as_dicts
from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.wording import moment

_Lines = list[tuple[str, object]]


@click.command("show")
@click.argument("identifier", metavar="ID")
@data_dir_option
@click.option("--json", "as_json", is_flag=True, help="Print the manifests instead.")
def command(identifier: str, data_dir: Path, as_json: bool) -> None:
    """Show all that is known of one run.

    ID is an external id, a submission's number, the name of the run's manifest, or the start of
    its digest (an old one too).
    """
    with open_warehouse(data_dir) as connection:
        digest = find_run(connection, identifier)
        run = _manifest(connection, digest)
        protocol = _manifest(connection, run["spec"]["protocolDigest"])
        environment = _manifest(connection, run["spec"]["environmentDigest"])
        caveats = folder_caveats(connection)
        if as_json:
            manifests = {"run": run, "protocol": protocol, "environment": environment}
            click.echo(json.dumps(manifests | ({"caveats": caveats} if caveats else {}), indent=2))
            return
        [row] = rows_as_dicts(connection, "FROM run_details WHERE run_digest = ?", [digest])
        workload = _workload(connection, row)
    sections = [
        [*_under("Caveat", caveats), *_result(row)],
        workload,
        _method(row, protocol, environment),
        _origin(row, run),
        _digests(row, run),
    ]
    click.echo("\n\n".join(map(fields, sections)))


def _manifest(connection: Connection, digest: str) -> Any:
    [(text,)] = connection.execute(
        "SELECT manifest FROM manifests WHERE digest = ?", [digest]
    ).fetchall()
    return json.loads(text)


def _result(row: Row) -> _Lines:
    memory, faster, total = row["peak_memory_mb"], row["cases_faster"], row["cases_total"]
    published, derived = row["published_speedup"], row["speedup"]
    basis = f"derived from the baseline of {rounded(row['baseline_ns'])}"
    speedups = [published and f"{published}×, NVIDIA's own", derived and f"{derived:.2f}×, {basis}"]
    return [
        ("Run", f"{row['operation']} · {row['implementation']}"),
        ("Id", row["id_label"]),
        ("Family", row["family"]),
        ("GPU", row["card"]),
        ("Host", row["host_label"]),
        ("Commit", row["commit"]),
        ("Status", _status(row)),
        ("Correct", _correctness(row)),
        ("Latency", _latency(row)),
        ("Exactly", _exact_latency(row)),
        ("Trials", _trials(row)),
        ("Memory", memory and f"{memory:,.1f} MB at its peak"),
        ("Rank", _rank(row)),
        ("Leader", row["leader"] if row["rank"] else None),
        ("Score", _score(row)),
        *_under("Speedup", list(filter(None, speedups))),
        ("Faster", None if faster is None else f"than the baseline on {faster} of {total} cases"),
        ("Bound", rounded(row["bound_ns"])),
        ("Flags", ", ".join(row["flags"])),
    ]


def _status(row: Row) -> str:
    notes = [row["status"]]
    if row["newest_digest"] is None:
        notes.append("since removed")
    elif row["newest_digest"] != row["run_digest"]:
        notes.append(f"an old digest; the result is now {row['newest_digest']}")
    if row["reason"]:
        notes.append(f"excluded as {row['reason']}: {row['detail']}")
    return "; ".join(notes)


def _correctness(row: Row) -> str:
    if row["reason"] == "incorrect":
        return "no"
    if not row["correctness"]:
        return "not asserted by the source"
    if row["status"] != "passed":
        return f"not shown by {row['correctness']}"
    return f"yes, {row['cases']} of {row['cases']} cases passed, by {row['correctness']}"


def _latency(row: Row) -> str | None:
    if row["latency_ns"] is None:
        return None
    if row["ci95_high_ns"] is not None:
        half_width = row["ci95_high_ns"] - row["latency_ns"]
        return f"{rounded(row['latency_ns'], half_width)} ({row['statistic']}, 95% interval)"
    is_suite = row["cases"] > 1 and row["statistic"] == "mean"
    statistic = "geometric mean over the workloads" if is_suite else row["statistic"]
    return f"{rounded(row['latency_ns'])} ({statistic}; the source gives no interval)"


def _exact_latency(row: Row) -> str:
    latency = duration(row["latency_ns"])
    trials = f", {row['samples']} trials" if row["samples"] else ""
    if row["ci95_low_ns"] is None:
        return latency + trials
    interval = f"{duration(row['ci95_low_ns'])} to {duration(row['ci95_high_ns'])}"
    return f"{latency} (95% interval {interval}{trials})"


def _trials(row: Row) -> str:
    named = {"min": "min_ns", "max": "max_ns", "standard deviation": "std_ns"}
    parts = [f"{name} {rounded(row[key])}" for name, key in named.items() if row[key] is not None]
    if row["spread_low_ns"] is not None:
        parts.append(
            f"spread {duration(row['spread_low_ns'])} to {duration(row['spread_high_ns'])}"
        )
    return ", ".join(parts)


def _rank(row: Row) -> str | None:
    if row["rank"] is None:
        return None
    place = f"{row['rank']} of {row['group_size']} (tier {row['tier']})"
    if row["rank"] == 1:
        return f"{place}, first place"
    behind = rounded(row["latency_ns"] - row["best_ns"])
    gap = row["latency_ns"] / row["best_ns"] - 1
    return f"{place}, {behind} ({gap:.2%}) behind first place at {rounded(row['best_ns'])}"


def _score(row: Row) -> str | None:
    if row["sol_score"] is None:
        return None
    board = f", rank {row['board_rank']} on NVIDIA's board" if row["board_rank"] else ""
    return f"{row['sol_score']}{board}"


def _workload(connection: Connection, row: Row) -> _Lines:
    digest = row["workload_digest"]
    axes = connection.execute(statement("show_axes"), [digest]).fetchall()
    fixed = {name: str(least) for name, least, most in axes if least == most}
    sizes = [f"{name}={fixed.get(name, f'{least}..{most}')}" for name, least, most in axes]
    manifest = _manifest(connection, digest)
    # A source that gives no types marks a parameter's value as a literal type.
    scalars = [
        f"{name}={scalar.get('value', scalar['dtype'].removeprefix('literal '))}"
        for name, scalar in manifest["spec"].get("scalars", {}).items()
    ]
    tensors: dict[str, list[str]] = {"input": [], "output": []}
    for direction, name, dtype, dimensions in connection.execute(
        statement("show_arguments"), [digest]
    ).fetchall():
        shape = ", ".join(fixed.get(dimension, dimension) for dimension in dimensions)
        tensors[direction].append(f"{name}: {dtype}[{shape}]")
    return [
        ("Workload", f"{row['cases']} cases" if row["cases"] > 1 else "one case"),
        ("Axes", ", ".join(sizes)),
        ("Scalars", ", ".join(scalars)),
        *_under("Inputs", tensors["input"]),
        *_under("Outputs", tensors["output"]),
        ("Precision", row["precision"]),
        ("Problem", row["problem_uri"]),
    ]


def _method(row: Row, protocol: Any, environment: Any) -> _Lines:
    rules, machine = dict(protocol["spec"]), environment["spec"]
    notes = rules.get("comparability", {}).pop("notes", None)
    harness = rules.pop("harness", {})
    card = dict(machine["hardware"])
    product = [card.pop(key) for key in ("product", "architecture") if key in card]
    return [
        *_under("Protocol", [_title(protocol), notes]),
        ("Harness", " ".join(str(harness.pop(k, "")) for k in ("name", "version")).strip()),
        (" ", ", ".join(_leaves(harness))),
        ("Timer", rules.get("measurement", {}).pop("timer", None)),
        ("Rules", ", ".join(_leaves(rules))),
        *_under("Machine", [_title(environment), ", ".join([*product, *_leaves(card)])]),
        ("Software", ", ".join(_leaves(machine | {"hardware": {}})) or "not recorded"),
    ]


def _origin(row: Row, run: Any) -> _Lines:
    native = run["spec"].get("sourceNative", {})
    return [
        ("Submitted", moment(row["submitted_at"])),
        ("Measured", moment(row["measured_at"])),
        ("Observed", moment(row["observed_at"])),
        ("Retrieved", moment(row["retrieved_at"])),
        ("Read from", f"the bytes that `kernelrank raw {row['raw_sha256'][:12]}` prints"),
        ("Source", f"{row['source_title']}, by {row['publisher']} {row['url']}".strip()),
        ("Licence", row["licence"]),
        ("Published", ", ".join(_leaves(native))),
        ("Labels", ", ".join(_leaves(run["metadata"].get("labels", {})))),
        *_under("Manifest", [row["name"], row["title"], f"{run['kind']}, {run['apiVersion']}"]),
    ]


def _digests(row: Row, run: Any) -> _Lines:
    parts = ("workload", "implementation", "protocol", "environment")
    return [
        ("Digest", row["run_digest"]),
        ("Key", row["comparison_key"]),
        *((part.capitalize(), run["spec"][f"{part}Digest"]) for part in parts),
    ]


def _title(manifest: Any) -> str:
    metadata = manifest["metadata"]
    return f"{metadata['title']} ({metadata['name']})" if "title" in metadata else metadata["name"]


def _under(label: str, values: list[Any]) -> _Lines:
    return [(" " if number else label, value) for number, value in enumerate(values)]


def _leaves(tree: dict[str, Any]) -> Iterator[str]:
    """Every value with its key, since other sources' manifests have fields of their own."""
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _leaves(value)
        else:
            yield f"{key}={value}"
