"""A few lines on an import of sittings, however many they are."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import get_args

from connectors.local.bench.commits import WHOLE, is_hash
from connectors.local.bench.planning import Change, SittingsPlan, state_of
from connectors.local.imports import Import, Kind
from connectors.local.timings import REPLACED
from pipelines.cli.import_answers import continuity, origins, sheets
from pipelines.cli.import_answers.answer import Answer, scopes_of
from pipelines.etl.folder import DataFolder
from warehouse.wording import a_few, counted

SHOWN_EXCLUSIONS = 3
SHOWN_COUNTS = 8
SHOWN_CHARACTERS = 12


def answer_to(folder: DataFolder, plan: SittingsPlan) -> Answer:
    with folder.store.read() as connection:
        answer = Answer(connection)
        host = answer.host_label(plan.changes[0].after)
        standing = *_standing(host, plan.changes), *_moves(host, plan.moved)
        answer.say(*_outcome(host, plan.changes), *plan.notes, *standing)
        origins.show(((_name(host, each.after), each) for each in plan.changes), answer)
        if changed := [each.after for each in plan.changes if each.after != each.before]:
            scopes = scopes_of(*changed)
            excluded = answer.rows("exclusions", scopes, REPLACED)
            given = (row for row in excluded if row["raw_sha256"] in plan.contents)
            answer.show_exclusions(given, SHOWN_EXCLUSIONS)
            _show_counts(scopes, answer)
            if broken := answer.rows("broken_series", scopes, [*plan.contents], changed[0].name):
                answer.say(*continuity.explain(broken, partial(_shortened, host)))
            answer.say(_next_step(host, plan.changes))
            sheets.warn_of_shapes(answer)
    return answer


def _name(host: str, held: Import) -> str:
    return _shortened(host, held.full_name)


def _shortened(host: str, sitting_id: str) -> str:
    """With a whole hash cut short, which the commands accept too."""
    commit, dash, kind = sitting_id.rpartition("@")[2].partition("-")
    is_whole = len(commit) >= WHOLE and is_hash(commit) and kind in ("", *get_args(Kind))
    return f"{host}@{commit[:SHOWN_CHARACTERS] if is_whole else commit}{dash}{kind}"


def _subject(host: str, changes: list[Change]) -> str:
    if len(changes) == 1:
        return f"the sitting {_name(host, changes[0].after)}"
    return f"{len(changes):,} sittings of {host}"


def _outcome(host: str, changes: list[Change]) -> Iterator[str]:
    if new := [each for each in changes if not each.before]:
        yield f"Imported {_subject(host, new)}."
    if updated := [each for each in changes if each.before and each.before != each.after]:
        yield f"Updated {_subject(host, updated)}."
    if same := [each for each in changes if each.before == each.after]:
        yield f"Unchanged: {_subject(host, same)} {'were' if same[1:] else 'was'} imported before."
    if any(each.began_anew for each in changes):
        yield "The uncommitted changes are not those of its earlier results, so it begins anew."
    replaced = sum((each.replaced for each in changes), Counter[str]())
    nouns = {"time": "time", "rate": "rate", "memory": "memory figure"}
    if words := [
        counted(replaced[metric], noun) for metric, noun in nouns.items() if replaced[metric]
    ]:
        yield (
            f"Replaced {' and '.join(words)} of earlier imports. What was replaced stays in the "
            "table `exclusions`, as superseded."
        )


def _standing(host: str, changes: list[Change]) -> Iterator[str]:
    """Whether they are history, where that is not plain."""
    outside = defaultdict(list)
    for change in changes:
        if state_of(change.after).kind == "dirty":
            outside["Timed with uncommitted changes"].append(change)
        elif change.why_pull_request:
            outside[f"Taken for a pull request's, since {change.why_pull_request}"].append(change)
    for why, own in outside.items():
        yield f"{why}."
        yield f"Not part of the history: {a_few((_name(host, c.after) for c in own), 3)}."
    if joined := [
        _name(host, each.after)
        for each in changes
        if each.before and state_of(each.after).is_history > state_of(each.before).is_history
    ]:
        yield f"Now part of the history, and no longer a pull request's: {a_few(joined, 3)}."
    if any(state_of(each.after).commit is None for each in changes):
        yield (
            "Without a commit, a sitting is named by its date. To give the commit, add --commit "
            "SHA, import inside a git checkout, or give a CSV file the column commit."
        )


def _moves(host: str, moved: list[Import]) -> Iterator[str]:
    for is_history, what in (
        (False, "On no main branch any more, and so taken out of the history"),
        (True, "On the main branch again, and so back in the history"),
    ):
        if names := [_name(host, h) for h in moved if state_of(h).is_history == is_history]:
            yield f"{what}: {a_few(names, 3)}."


def _show_counts(scopes: str, answer: Answer) -> None:
    if not (rows := answer.rows("benchmark_counts", scopes)):
        return
    headers = [name for name in rows[0] if any(row[name] for row in rows) or name == "GPU"]
    shown = [[row[name] or ("unnamed" if name == "GPU" else 0) for name in headers] for row in rows]
    answer.show(headers, shown[:SHOWN_COUNTS], text=headers.index("GPU") + 1)
    if len(rows) > SHOWN_COUNTS:
        answer.say(f"And {len(rows) - SHOWN_COUNTS:,} more, in the views `runs` and `rates`.")


def _next_step(host: str, changes: list[Change]) -> str:
    if len(changes) > 1:
        return f"To see what changed when: kernelrank history {shlex.quote(host)}"
    sitting = shlex.quote(_name(host, changes[0].after))
    return f"To judge it by the history: kernelrank check {sitting}"
