"""The sources. A new one is a package in connectors/ and an entry here."""

from collections.abc import Callable
from typing import NamedTuple

from connectors import kernelbench, local, sol_execbench
from connectors.batch import Connector
from connectors.errors import BadInput
from connectors.journal import Recorder
from connectors.kernelbench.fetch import fetch as fetch_kernelbench
from connectors.sol_execbench.client import Patience
from connectors.sol_execbench.fetch import fetch as fetch_sol_execbench
from pipelines.settings import Settings

KERNELBENCH_CLONE = "clones/kernelbench.git"


class Upstream(NamedTuple):
    address: Callable[[Settings], str]
    fetch: Callable[[Recorder, Settings], None]


class Source(NamedTuple):
    connector: Connector
    upstream: Upstream | None = None
    """None for a source that is not fetched nightly."""

    @property
    def name(self) -> str:
        return self.connector.source


def _fetch_kernelbench(recorder: Recorder, settings: Settings) -> None:
    clone_dir = settings.data_dir / KERNELBENCH_CLONE
    fetch_kernelbench(recorder, settings.kernelbench_repo, settings.kernelbench_ref, clone_dir)


def _fetch_sol_execbench(recorder: Recorder, settings: Settings) -> None:
    patience = Patience(settings.sol_timeout, first_wait_seconds=settings.sol_retry_wait)
    fetch_sol_execbench(recorder, settings.sol_url, settings.sol_delay, patience)


IMPORTS = Source(local.CONNECTOR)
SOURCES = (
    Source(kernelbench.CONNECTOR, Upstream(lambda s: s.kernelbench_repo, _fetch_kernelbench)),
    Source(sol_execbench.CONNECTOR, Upstream(lambda s: s.sol_url, _fetch_sol_execbench)),
    IMPORTS,
)


def enabled_sources(settings: Settings) -> list[Source]:
    """The sources to fetch."""
    fetched = {source.name: source for source in SOURCES if source.upstream}
    for name in settings.sources:
        if name not in fetched:
            raise BadInput(f"there is no source {name!r}; choose from {', '.join(fetched)}")
    return [source for name, source in fetched.items() if name in (settings.sources or fetched)]
