"""What an import did to its host's earlier runs, and to the scores that rest on them."""

from collections.abc import Iterator, Sequence

from connectors.conventions import card_key
from connectors.local.imports import Import
from pipelines.cli.formats import five_digits
from pipelines.cli.import_answers.answer import Answer
from pipelines.etl.importing import Standing
from warehouse.answers import Row
from warehouse.wording import a_few


def explain(host: Import, before: Standing, after: Standing, answer: Answer) -> None:
    old, new = ([r for r in each.runs if r["scope"] == host.scope] for each in (before, after))
    if gone := {run["record_key"] for run in old} - {run["record_key"] for run in new}:
        answer.say(
            f"Runs of earlier imports that no longer count: {len(gone):,}. "
            "They stay in the table `exclusions`, as superseded."
        )
    answer.warnings += _run_warnings(host, old, new)
    answer.warnings += _score_warnings(host, before.scores, after.scores)


def _run_warnings(host: Import, old: list[Row], new: list[Row]) -> Iterator[str]:
    # An id may hold its card's name, and a card that is only spelled anew is no other.
    spelled = {card_key(run["card"]): run["card"] for run in old}
    kept = {card_key(r["external_id"]): spelled.get(card_key(r["card"]), r["card"]) for r in new}
    cards = [(run["card"], kept.get(card_key(run["external_id"]))) for run in old]
    held = dict.fromkeys(was for was, _ in cards)
    advice = "If these are two machines, give each its own --host."
    if swapped := [(was, now) for was, now in cards if now not in (None, was)]:
        yield (
            f"the GPU of {host.name} changes from {a_few(was for was, _ in swapped)} to "
            f"{a_few(now for _, now in swapped)} for {len(swapped):,} of its timings. {advice}"
        )
    elif held and (added := [card for card in kept.values() if card not in held]):
        yield f"{host.name} had timings of {a_few(held)}, and gains {a_few(added)}. {advice}"
    if lost := [run for run in old if card_key(run["external_id"]) not in kept]:
        names = a_few(f"{run['operation']} ({run['mode'] or 'no pass'})" for run in lost)
        yield (
            f"{host.name} loses {len(lost):,} of its {len(old):,} timings, with nothing in their "
            f"place: {names}"
        )


def _score_warnings(host: Import, before: Sequence[Row], after: Sequence[Row]) -> Iterator[str]:
    old, new = (
        {(s["name"], s["level"], s["baseline"]): s for s in scores if s["host"] == host.name}
        for scores in (before, after)
    )
    for key in old | new:
        if old.get(key) != new.get(key):
            name, level, mode = key
            yield (
                f"eval {name}, level {level} is rescored against {mode}: "
                f"from {_summary(old.get(key))} to {_summary(new.get(key))}"
            )


def _summary(score: Row | None) -> str:
    if score is None:
        return "no score"
    mean = five_digits(score["geomean_speedup"])
    return f"geometric mean {mean} (problems: {score['problems']})"
