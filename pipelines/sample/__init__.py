"""The demo's sample. Every name and figure in it is invented; only the forms are upstream's."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipelines.sample.content import sample_leaderboard, write_sample_repository
from pipelines.settings import Settings


@contextmanager
def sample_upstreams(settings: Settings) -> Iterator[Settings]:
    """Settings that point the real connectors at the sample, served from this machine."""
    with tempfile.TemporaryDirectory() as folder, sample_leaderboard().serve() as url:
        write_sample_repository(Path(folder))
        upstreams = {"kernelbench_repo": folder, "kernelbench_ref": "main", "sol_url": url}
        yield settings.model_copy(update={**upstreams, "sol_delay": 0})
