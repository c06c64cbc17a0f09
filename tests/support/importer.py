"""Import through the plain functions, which is quicker than the commands."""

import json
import shutil
from contextlib import contextmanager
from unittest import mock

from connectors.local.bench.attributing import Stated as BenchStated
from connectors.local.planning import Stated
from connectors.storage.trial import TRIED
from pipelines.cli.import_answers import answer_to, sittings
from pipelines.etl import import_publishing, importing, importing_sittings, steps
from tests.support.project import Project

LOCAL_RUNS = "FROM runs WHERE source = 'local'"


class Importer(Project):
    """Each import returns all that the command would print."""

    @classmethod
    def copy_of(cls, project, data_dir):
        shutil.copytree(project.data_dir, data_dir, symlinks=True)
        copy = cls(data_dir)
        copy.settings = project.settings.model_copy(update={"data_dir": data_dir})
        return copy

    def timings(self, path, replace=False, **stated):
        outcome = importing.import_timings(self.folder, path, Stated(**stated), replace=replace)
        return self._printed(outcome)

    def evaluation(self, path, host=None, name="mine", level=1, **stated):
        outcome = importing.import_evaluation(self.folder, path, level, host, name, **stated)
        return self._printed(outcome)

    def trace(self, path, name="mine", **stated):
        return self._printed(importing.import_file(self.folder, "trace", path, name, **stated))

    def liger(self, path, host="mine", **stated):
        outcome = importing.import_file(self.folder, "liger", path, host, **stated)
        return self._printed(outcome)

    def bench(self, *paths, host="box", **stated):
        plan = importing_sittings.import_sittings(self.folder, paths, BenchStated(host, **stated))
        if isinstance(self._printed, mock.Mock):
            return ""
        answer = sittings.answer_to(self.folder, plan)
        return "\n".join([*plan.warnings, *answer.blocks])

    def sheet(self, kind, path, **stated):
        return self._printed(importing.import_file(self.folder, kind, path, **stated))

    def remove(self, name, kind=None, level=None):
        return importing.remove(self.folder, name, kind, level).plan.warnings

    @contextmanager
    def together(self):
        """The imports made within are published once, at the end. So none of them prints
        anything, or can name another as its host."""

        @contextmanager
        def record(source, address):
            with self.folder.journal.record(source, address) as recorder:
                recorder.note(**{TRIED: True})
                yield recorder

        with (
            mock.patch.object(
                import_publishing,
                "publish_recorded",
                lambda _, write: write(mock.Mock(record=record)),
            ),
            mock.patch.object(importing, "_standing"),
            mock.patch.object(self, "_printed"),
        ):
            yield
        steps.publish(self.folder)

    def files(self):
        """What a trace in the archive or the warehouse would change."""
        archived = sorted((self.data_dir / "archive").rglob("*"))
        return archived, (self.data_dir / "kernelrank.duckdb").resolve()

    def _printed(self, outcome):
        answer = answer_to(self.folder, outcome)
        plan = outcome.plan
        return "\n".join([*plan.warnings, *answer.warnings, *answer.blocks, *plan.refusals])


def flat(text):
    """Without the line breaks that fit it to a terminal."""
    return " ".join(text.split())


def write(path, content):
    """A dict as JSON, a list as JSON lines, and text as it is."""
    if isinstance(content, list):
        content = "".join(json.dumps(line) + "\n" for line in content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def result(runtime, sample_id=0, std=0.001, card="NVIDIA L4", **other):
    """A result of eval_results.json. It is correct if it has a runtime."""
    statistics = {"mean": runtime, "std": std, "num_trials": 100, "hardware": card}
    return {
        "sample_id": sample_id,
        "compiled": True,
        "correctness": runtime is not None,
        "metadata": {"hardware": card},
        "runtime": -1.0 if runtime is None else runtime,
        "runtime_stats": {} if runtime is None else statistics,
        **other,
    }


def line(axes, latency_ms, kernel="001_norm", solution="v1", card="NVIDIA B200", uuid=None):
    """A line of a trace. It passed if it has a latency."""
    return {
        "definition": kernel,
        "workload": {"axes": axes, "uuid": uuid},
        "solution": solution,
        "evaluation": {
            "status": "INCORRECT_NUMERICAL" if latency_ms is None else "PASSED",
            "environment": {"hardware": card},
            "performance": None if latency_ms is None else {"latency_ms": latency_ms},
        },
    }


def respellings(path):
    """The file's content as other editors and systems save it."""
    text = path.read_text()
    values = map(json.loads, text.splitlines() if path.suffix == ".jsonl" else [text])
    indented = "\n".join(json.dumps(value, indent="\t") for value in values)
    return {
        "byte-order mark": text.encode("utf-8-sig"),
        "utf-16": text.encode("utf-16"),
        "crlf": indented.replace("\n", "\r\n").encode(),
        "blank lines": ("\n \n" + text.replace("\n", "\n\n") + "\n\n").encode(),
        "indented": indented.encode(),
    }
