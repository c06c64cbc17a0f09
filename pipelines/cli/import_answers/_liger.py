import shlex

from connectors.local.imports import Import
from pipelines.cli.import_answers.answer import Answer


def explain(host: Import, answer: Answer) -> None:
    rows = answer.rows("liger_counts", host.scope)
    answer.show(list(rows[0]), [list(row.values()) for row in rows], text=2)
    names = [row["implementation"] for row in rows]
    if "liger" in names and (others := [name for name in names if "liger" not in name]):
        sides = shlex.join(f"{host.name}:{name}" for name in (others[0], "liger"))
        answer.say(f"To compare two of them: kernelrank compare {sides}")
