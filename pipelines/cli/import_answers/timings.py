from collections import Counter

from connectors.local.imports import Import
from connectors.local.timings import REPLACED, mode_for
from pipelines.cli.import_answers.answer import Answer, figure
from warehouse.wording import a_few

# Microseconds read as milliseconds are off by 1,000, and no two GPUs differ by this much.
IMPLAUSIBLE_RATIO = 300


def explain(host: Import, answer: Answer) -> None:
    counted = answer.rows("file_counts", host.scope, host.name, REPLACED)
    counts = {row["file_name"]: row for row in counted}
    rows, timed_modes = [], set()
    versions: dict[str, list[str]] = {}
    for name, file in host.files.items():
        count = counts.get(name, {"runs": 0, "excluded": 0})
        if file.problems:
            versions.setdefault(file.problems.label, []).append(name)
        mode = mode_for(name, file.mode).name
        if count["runs"]:
            timed_modes.add(mode)
        rows.append((name, mode, file.precision or "unstated", count["runs"], count["excluded"]))
    for row in answer.rows("public_copies", host.scope):
        answer.warnings.append(f"{row['path']} is a copy of upstream's public {row['address']}")
    answer.show(["file", "mode", "precision", "runs", "excluded"], rows, text=3)
    for label, names in versions.items():
        whose = f" of {a_few(names)}" if len(versions) > 1 else ""
        answer.say(f"Problems{whose}: {label}.")
    assumed = [f.problems for f in host.files.values() if f.problems and f.problems.assumed]
    if assumed:
        answer.say(
            "That version is assumed because it fits the problems' names best, and the runs are "
            "flagged problem_assumed. Name the one that was timed with --ref."
        )
    # An unknown name shows the assumption to be wrong, and the shapes may differ a thousandfold.
    if not all(problems.has_every_name for problems in assumed):
        answer.say(
            "No comparison with public hosts: no known version has all of the problems, so the "
            "others may have had other shapes too."
        )
    else:
        _compare(host, timed_modes, bool(assumed), answer)


def _compare(host: Import, modes: set[str], is_assumed: bool, answer: Answer) -> None:
    found = answer.rows("host_comparison", host.scope)
    in_other_unit = {row["mode"] for row in found} - {
        row["mode"] for row in found if 1 / IMPLAUSIBLE_RATIO <= row["ratio"] <= IMPLAUSIBLE_RATIO
    }
    if compared := [row for row in found if row["mode"] not in in_other_unit]:
        answer.say(
            "Latency relative to public hosts, as a geometric mean over the problems that both "
            f"timed in the same version{', if the assumption holds' * is_assumed}.",
            "Hosts differ in method, and the public ones state no precision, so this is no rank.",
        )
        own_cards = {row["own_gpu"] for row in compared}
        cards = Counter(host for host, _ in {(row["host"], row["gpu"]) for row in compared})
        rows = [
            (
                row["mode"] + f" on {row['own_gpu'] or 'an unnamed GPU'}" * (len(own_cards) > 1),
                row["host"] + f" ({row['gpu']})" * (cards[row["host"]] > 1),
                row["problems"],
                figure(row["ratio"], ",.2f"),
            )
            for row in compared
        ]
        answer.show(["mode", "public host", "problems", "yours / theirs"], rows, text=2)
    if in_other_unit:
        answer.say(
            f"No comparison with public hosts for {a_few(sorted(in_other_unit))}: the figures "
            f"differ over {IMPLAUSIBLE_RATIO}-fold from all of theirs. They were read as "
            "milliseconds: check their unit."
        )
    if alone := sorted(modes - {row["mode"] for row in found}):
        answer.say(
            f"No comparison with public hosts for {a_few(alone)}: none in this data folder timed "
            "the same version of these problems in the same mode."
        )
