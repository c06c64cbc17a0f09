"""DuckDB turns an interrupt into an ordinary error, which could pass for a fault of the data."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import duckdb

INTERRUPTED = "interrupted; the next ingest finishes the job"


@contextmanager
def interruptible() -> Iterator[None]:
    """An interrupt leaves the block as what its handler raised, whatever was made of it inside.

    A query that was interrupted in another way leaves it as KeyboardInterrupt.
    """
    raised: list[BaseException] = []

    def remembering(handler: Callable[..., object], *arguments: object) -> None:
        try:
            handler(*arguments)
        except BaseException as interrupt:
            raised.append(interrupt)
            raise

    with ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if callable(handler := signal.getsignal(number)):
                    handlers.callback(signal.signal, number, handler)
                    signal.signal(number, partial(remembering, handler))
        try:
            yield
        except Exception as error:
            if not raised:
                if (
                    isinstance(error, duckdb.InterruptException)
                    or str(error) == "Query interrupted"
                ):
                    raise KeyboardInterrupt from error
                raise
        if raised:
            raise raised[0]
