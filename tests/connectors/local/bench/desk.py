"""Plans imports one after another, with no data folder, and makes files and checkouts for them."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from connectors.conventions import instant
from connectors.local.bench.attributing import Stated
from connectors.local.bench.files import read_file
from connectors.local.bench.merging import Merger
from connectors.local.bench.planning import Planner
from connectors.measurements import Hints
from tests.support.importer import write

A, B = "a1" * 20, "b2" * 20


class Desk:
    def __init__(self, folder):
        self.folder, self.current, self._contents = folder, {}, {}
        self._now = datetime(2026, 6, 1, tzinfo=UTC)

    def bring(self, *files, **options):
        """Each file is a path, or a text that is saved as results.csv in a folder of its own."""
        stated = Stated("box", **options)
        self._now += timedelta(minutes=1)
        paths = [
            write(self.folder / f"{n}/results.csv", file) if isinstance(file, str) else file
            for n, file in enumerate(files)
        ]
        hints = stated.unit, stated.gpu, stated.parameters
        read = [read_file(p, None, Hints(p.name, *hints)) for p in paths]
        archive = SimpleNamespace(get=self._contents.get)
        plan = Planner(stated, self.current, archive, instant(self._now)).plan(read)
        self._contents.update(plan.contents)
        self.current |= {held.scope: held for held in plan.imports}
        return plan

    @property
    def sittings(self):
        return {held.sitting.name: held.sitting for held in self.current.values()}

    def standing(self, name):
        """By operation and metric, the figure that counts or the reason why there is none."""
        files = self.current[f"local/bench/box@{name}"].files.values()
        rows = [row for file in Merger(self._contents.get).merge(files) for row in file.rows]
        return {
            (row.case.operation, row.metric): row.reason or row.value
            for row in sorted(rows, key=lambda row: not row.reason)
            if not row.superseded_by
        }


def times(**milliseconds):
    return "name,time_ms\n" + "".join(f"{name},{ms}\n" for name, ms in milliseconds.items())


def nightly(date, **milliseconds):
    """As Google Benchmark writes it."""
    rows = [
        {"name": name, "real_time": ms, "time_unit": "ms", "iterations": 1}
        for name, ms in milliseconds.items()
    ]
    return json.dumps({"context": {"num_cpus": 2, "date": date}, "benchmarks": rows})


def day(number):
    return f"2026-01-{number:02}T12:00:00Z"


def data_js(*commits):
    """Each is a hash, the day of the commit, and the day of the measurement."""
    runs = [
        {
            "commit": {"id": sha, "timestamp": day(made)},
            "date": datetime.fromisoformat(day(timed)).timestamp() * 1000,
            "benches": [{"name": "gemm", "unit": "ms", "value": made}],
        }
        for sha, made, timed in commits
    ]
    return "window.BENCHMARK_DATA = " + json.dumps({"entries": {"suite": runs}})


class Repository:
    def __init__(self, path, *clone_of):
        self.path = path
        path.mkdir()
        self.git(*(("clone", *clone_of, ".") if clone_of else ("init", "-b", "main")))

    def git(self, *arguments, **environment):
        command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.invalid", *arguments]
        environment = os.environ | environment
        found = subprocess.check_output(command, cwd=self.path, env=environment, text=True)
        return found.strip()

    def commit(self, number, *parents):
        """On the current branch or, with parents, on none."""
        dates = {"GIT_COMMITTER_DATE": day(number), "GIT_AUTHOR_DATE": day(number)}
        if parents:
            options = [word for parent in parents for word in ("-p", parent)]
            return self.git("commit-tree", "HEAD^{tree}", "-m", "More", *options, **dates)
        write(self.path / "kernel.py", f"size = {number}\n")
        self.git("add", "kernel.py")
        self.git("commit", "-m", "More", **dates)
        return self.git("rev-parse", "HEAD")

    def results(self, text):
        return write(self.path / "out/results.csv", text)

    def shallow_clone(self, path, *options):
        return Repository(path, "--depth=1", *options, self.path.as_uri())
