"""TinyBench, an invented contest whose results are one JSON file in a git repository.

The example of docs/development.md. A test copies this package to connectors/.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from connectors.batch import Connector
from connectors.errors import FetchError
from connectors.git import Clone, read_repository
from connectors.journal import Recorder
from connectors.rows import Credit
from connectors.sample_repository import Repository
from connectors.source import Options, RepositoryAddress, Source, Upstream, option
from connectors.vocabulary.families import family_table

from .normalize import FILE, normalize

URL = "https://tinybench.invalid/results.git"


class TinyBenchOptions(Options):
    tinybench_repo: RepositoryAddress = option(URL, "TinyBench's repository.", flag="URL_OR_PATH")


def fetch(recorder: Recorder, options: TinyBenchOptions) -> None:
    def read(clone: Clone) -> bytes:
        files = clone.files(clone.resolve("main"), FILE)
        if FILE not in files:
            raise FetchError(f"it has no {FILE}")
        return clone.read(files[FILE])

    clone_dir = options.data_dir / "clones/tinybench.git"
    content = read_repository(options.tinybench_repo, clone_dir, read)
    recorder.capture(FILE, {"results": recorder.keep(f"{URL}/{FILE}", content)})


@contextmanager
def sample() -> Iterator[dict[str, object]]:
    entries = [(1, "Tiny Ants", 0.031), (2, "Tiny Bees", 0.024), (1, "Tiny Ants", 0.02)]
    results = [
        {"id": id, "user_id": user, "team": team, "median_ms": ms, "at": f"2026-09-0{id}T12:00Z"}
        for id, (user, team, ms) in enumerate(entries, 1)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Repository(Path(folder)).commit("2026-09-04T00:00Z", {FILE: {"tiny_softmax": results}})
        yield {"tinybench_repo": folder}


SOURCE = Source(
    Connector(
        "tinybench",
        Credit("TinyBench", "The Tiny Lab", URL, "CC0-1.0"),
        normalize,
        family_of=family_table({"softmax": "tiny_softmax*"}),
    ),
    Upstream(
        address=lambda options: options.tinybench_repo,
        fetch=fetch,
        options=TinyBenchOptions,
        sample=sample,
        is_on_by_default=False,
    ),
)
