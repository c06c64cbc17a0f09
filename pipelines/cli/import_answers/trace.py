from difflib import get_close_matches

from connectors.conventions import nanoseconds
from connectors.local.imports import Import
from pipelines.cli.analysis.formats import a_few
from pipelines.cli.import_answers.answer import Answer, Row, figure
from pipelines.cli.terminal import duration, fields

SHOWN_LOSSES = 3


def explain(held: Import, answer: Answer) -> None:
    lines = answer.rows("trace_lines", held.name)
    for run in answer.rows("projections", held.name):
        label = run["operation"] + (f", solution {run['solution']}" if run["solution"] else "")
        if run["workloads"] is None:
            names = [row["operation"] for row in answer.rows("kernel_names")]
            close = get_close_matches(run["operation"], names, n=1, cutoff=0.8)
            answer.say(
                f"{label}: unknown kernel. The leaderboard has none of that name, so there is no "
                "score and no projected rank." + "".join(f" The nearest is {c}." for c in close)
            )
            continue
        key = run["operation"], run["solution"]
        own = [line for line in lines if (line["operation"], line["solution"]) == key]
        answer.say(f"{label}:")
        _show_workloads(label, own, answer)
        answer.blocks.append(fields(_summary(run, own)))


def _show_workloads(label: str, lines: list[Row], answer: Answer) -> None:
    counted = [line for line in lines if line["is_counted"]]
    unmatched = [line for line in lines if line["position"] is None]
    if unmatched:
        axes = a_few(f"({_axes(line)})" for line in unmatched)
        answer.warnings.append(f"{label}: {len(unmatched)} lines match no workload: {axes}")
    if repeats := len(lines) - len(counted) - len(unmatched):
        answer.warnings.append(
            f"{label}: {repeats} lines give way to a later one of their workload"
        )
    if fast := [
        c["position"] for c in counted if 0 < (c["latency_ms"] or 0) < (c["bound_ms"] or 0)
    ]:
        answer.warnings.append(
            f"{label}: these workloads beat their bound, and their score is capped at 1: "
            + a_few(fast)
        )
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
            for line in counted
        ],
        text=3,
    )


def _summary(run: Row, lines: list[Row]) -> list[tuple[str, object]]:
    losing = [c for c in lines if c["is_counted"] and c["sol_score"] not in (None, 1)]
    losing.sort(key=lambda line: line["sol_score"])
    losses = [
        f"workload {line['position']} (costs {(1 - line['sol_score']) / run['workloads']:.5f})"
        for line in losing[:SHOWN_LOSSES]
    ]
    score = figure(run["sol_score"]) or "none"
    score += f" over {run['workloads_timed']} of {run['workloads']} workloads"
    if run["timed_score"] is not None and run["workloads_timed"] < run["workloads"]:
        score += f", the others counting 0; {figure(run['timed_score'])} over those alone"
    return [
        ("loses most", ", ".join(losses)),
        ("score", score),
        ("latency", run["latency_ns"] and f"{duration(run['latency_ns'])} (geometric mean)"),
        ("projected rank", _rank(run)),
    ]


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
