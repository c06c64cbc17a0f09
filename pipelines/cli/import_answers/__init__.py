"""What an import prints: read back from the published views, so that both say the same."""

from pipelines.cli.import_answers import benchmarks, evaluation, replacement, sheets, timings, trace
from pipelines.cli.import_answers.answer import Answer
from pipelines.etl.folder import DataFolder
from pipelines.etl.importing import HOST_KINDS, Outcome, Standing

EXPLAINERS = {
    "timings": timings.explain,
    "eval": evaluation.explain,
    "trace": trace.explain,
    "cards": sheets.explain_cards,
    "shapes": sheets.explain_shapes,
}


def answer_to(folder: DataFolder, outcome: Outcome) -> Answer:
    with folder.store.read() as connection:
        answer, after = Answer(connection), Standing.read(connection)
        for held in outcome.plan.imports:
            label = (
                f"{held.kind} {answer.host_label(held)}" if held.kind in HOST_KINDS else held.label
            )
            if held not in outcome.changed:
                answer.say(f"Unchanged: {label} was imported before.")
            elif not (earlier := outcome.earlier.get(held.scope)):
                answer.say(f"Imported {label}.")
            elif held.kind == "timings" or held.has_figures_of(earlier):
                answer.say(f"Updated {label}.")
            else:
                answer.say(f"Imported {label}, in place of its import of {earlier.paths[0]}.")
            if held.kind in HOST_KINDS:
                replacement.explain(held, outcome.before, after, answer)
            answer.list_exclusions(held, outcome.plan.given.get(held.scope))
            EXPLAINERS.get(held.kind, benchmarks.explain)(held, answer)
    return answer
