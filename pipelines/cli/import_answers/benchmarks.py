import shlex

from connectors.local.imports import Import
from pipelines.cli.import_answers.answer import Answer, scopes_of


def explain(host: Import, answer: Answer) -> None:
    rows = answer.rows("benchmark_counts", scopes_of(host))
    headers = [name for name in rows[0] if name != "rates"]
    answer.show(headers, [[row[name] for name in headers] for row in rows], text=2)
    names = [row["implementation"] for row in rows]
    # A tool's own implementation, if it has one, is the new side.
    names.sort(key=lambda name: (name.startswith(host.kind), name == host.kind))
    if names[0] != names[-1]:
        sides = shlex.join(f"{answer.host_label(host)}:{name}" for name in (names[0], names[-1]))
        answer.say(f"To compare two of them: kernelrank compare {sides}")
