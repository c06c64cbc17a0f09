import math
from difflib import get_close_matches

from more_itertools import map_reduce

from connectors.conventions import nanoseconds
from connectors.local.imports import Import
from pipelines.cli.import_answers.answer import Answer, figure
from pipelines.cli.terminal import duration, fields
from warehouse.answers import Row
from warehouse.wording import a_few

SHOWN_LOSSES = 3


def explain(held: Import, answer: Answer) -> None:
    lines = map_reduce(answer.rows("trace_lines", held.name), _run_of)
    names = [row["operation"] for row in answer.rows("kernel_names")]
    for run in answer.rows("projections", held.name):
        label = run["operation"] + (f", solution {run['solution']}" if run["solution"] else "")
        own = lines.get(_run_of(run), [])
        if run["workloads"] is None:
            close = get_close_matches(run["operation"], names, n=1, cutoff=0.8)
            answer.say(
                f"{label}: unknown kernel. The leaderboard has none of that name, so there is no "
                "score and no projected rank." + "".join(f" The nearest is {c}." for c in close)
            )
            answer.blocks.append(fields(_outcome(run, own)))
        else:
            answer.say(f"{label}:")
            _show_workloads(own, answer)
            answer.blocks.append(fields([*_outcome(run, own), *_standing(run, own)]))


def _run_of(row: Row) -> object:
    return row["operation"], row["solution"], row["hardware"]


def _show_workloads(lines: list[Row], answer: Answer) -> None:
    answer.show(
        ["workload", "axes", "status", "latency", "baseline", "bound", "score"],
        [
            (
                line["position"],
                _axes(line),
                line["status"],
                *(_duration(line[name]) for name in ("latency_ms", "baseline_ms", "bound_ms")),
                figure(line["sol_score"]),
            )
            for line in lines
            if line["is_counted"]
        ],
        text=3,
    )


def _outcome(run: Row, lines: list[Row]) -> list[tuple[str, object]]:
    passed = sum(line["is_counted"] and line["latency_ms"] is not None for line in lines)
    uncounted = [line for line in lines if not line["is_counted"]]
    unmatched = [line for line in uncounted if run["workloads"] and line["position"] is None]
    left_out = []
    if unmatched:
        axes = a_few(f"({_axes(line)})" for line in unmatched)
        left_out.append(f"{len(unmatched)} lines match no workload: {axes}")
    if repeats := len(uncounted) - len(unmatched):
        left_out.append(f"{repeats} lines give way to a later one of their workload")
    latency = run["latency_ns"] and f"{duration(run['latency_ns'])} (geometric mean)"
    return [
        ("GPU", run["hardware"]),
        ("workloads", f"{passed:,} passed, {run['workloads_failed']:,} failed"),
        ("left out", "; ".join(left_out)),
        ("latency", "impossible: no kernel is this fast" if run["is_impossible"] else latency),
    ]


def _standing(run: Row, lines: list[Row]) -> list[tuple[str, object]]:
    if run["sol_score"] is None:
        return [("score", "none"), ("projected rank", _rank(run))]
    scored = [line for line in lines if line["is_counted"]]
    losing = sorted((c for c in scored if c["sol_score"] < 1), key=lambda line: line["sol_score"])
    losses = [
        f"workload {line['position']} (costs {(1 - line['sol_score']) / run['workloads']:.5f})"
        for line in losing[:SHOWN_LOSSES]
    ]
    fast = [c["position"] for c in scored if 0 < (c["latency_ms"] or 0) < c["bound_ms"]]
    score = (
        f"{figure(run['sol_score'])} over {run['workloads_timed']} of {run['workloads']} workloads"
    )
    if run["timed_score"] is not None and run["workloads_timed"] < run["workloads"]:
        score += f", the others counting 0; {figure(run['timed_score'])} over those alone"
    return [
        ("loses most", ", ".join(losses)),
        ("beats the bound", f"these workloads, capped at 1: {a_few(fast)}" if fast else None),
        ("score", score),
        ("projected rank", _rank(run)),
        ("margin", run["projected_rank"] and _margin(run)),
    ]


def _margin(run: Row) -> str:
    if run["margin"] is None:
        return "no entry is behind it, so it keeps that rank however slow it runs"
    # Rounded down, so that the rank holds at the figure that is printed.
    slower = math.floor(run["margin"] * 10_000) / 10_000
    return (
        f"every workload could take {slower:,.2%} longer and keep that rank, "
        f"down to the next entry's score of {figure(run['chaser_score'])}"
    )


def _rank(run: Row) -> str:
    if run["projected_rank"] is None:
        return f"none ({run['why_unranked']})"
    board = "on a board without entries"
    if run["board_size"]:
        board = (
            f"beside {run['board_size']} entries on the {run['stack']} board, "
            f"whose best is {figure(run['best_score'])}"
        )
    return f"{run['projected_rank']}, {board}. An estimate: local clocks are rarely locked."


def _axes(line: Row) -> str:
    return " ".join(f"{name}={size}" for name, size in line["axes"].items())


def _duration(milliseconds: float | None) -> str:
    return "" if milliseconds is None else duration(nanoseconds(milliseconds))
