"""The demo's upstreams. Every name and figure is invented; only the forms are real."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from connectors.errors import BadInput
from pipelines.settings import Settings
from pipelines.sources import UPSTREAMS


@contextmanager
def sample_upstreams(settings: Settings, names: Iterable[str] = UPSTREAMS) -> Iterator[Settings]:
    """Settings that point the real connectors at their samples, served from this machine."""
    with ExitStack() as stack:
        for name in names:
            if (sample := UPSTREAMS[name].sample) is None:
                raise BadInput(f"{name} has no sample, and the demo fetches nothing real")
            settings = settings.model_copy(update=stack.enter_context(sample()))
        yield settings
