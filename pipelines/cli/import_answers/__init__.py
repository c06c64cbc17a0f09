"""What an import prints: read back from the published views, so that both say the same."""

from pipelines.cli.import_answers import _liger, evaluation, replacement, timings, trace
from pipelines.cli.import_answers.answer import Answer
from pipelines.etl.folder import DataFolder
from pipelines.etl.importing import Outcome, Standing

EXPLAINERS = {
    "timings": timings.explain,
    "eval": evaluation.explain,
    "trace": trace.explain,
    "liger": _liger.explain,
}


def answer_to(folder: DataFolder, outcome: Outcome) -> Answer:
    replaced = {earlier.scope: earlier for earlier in outcome.replaced}
    with folder.store.read() as connection:
        answer, after = Answer(connection), Standing.read(connection)
        for held in outcome.plan.imports:
            if held not in outcome.changed:
                answer.say(f"Unchanged: {held.label} was imported before.")
            elif held.scope not in replaced:
                answer.say(f"Imported {held.label}.")
            elif held.kind == "timings":
                answer.say(f"Updated {held.label}.")
            else:
                [earlier] = replaced[held.scope].files.values()
                answer.say(f"Imported {held.label}, in place of its import of {earlier.path}.")
            if held.kind in ("timings", "liger"):
                replacement.explain(held, outcome.before, after, answer)
            answer.list_exclusions(held, outcome.plan.given.get(held.scope))
            EXPLAINERS[held.kind](held, answer)
    return answer
