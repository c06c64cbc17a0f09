"""Give a blocking call a deadline. Released, and so kept, though the fetch has its own."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
Call = tuple[Callable[[threading.Event], Any], "Future[Any]"]


class DeadlineRunner:
    """Runs calls on a thread, which it abandons for a new one when a call overruns."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._start()

    def _start(self) -> None:
        self._calls: SimpleQueue[Call | None] = SimpleQueue()
        self._abandoned = threading.Event()
        # A daemon, which an executor's thread is not: one stuck in a header cannot be stopped.
        threading.Thread(target=_work, args=(self._calls, self._abandoned), daemon=True).start()

    def run(self, call: Callable[[threading.Event], T]) -> T:
        """`call` is given an event that tells it when nobody waits for it any more."""
        outcome: Future[T] = Future()
        self._calls.put((call, outcome))
        try:
            outcome.exception(self._seconds)
        except TimeoutError:
            self.close()
            self._start()
            raise TimeoutError("the reply trickled in too slowly") from None
        return outcome.result()

    def close(self) -> None:
        self._abandoned.set()
        self._calls.put(None)


def _work(calls: "SimpleQueue[Call | None]", abandoned: threading.Event) -> None:
    for call, outcome in iter(calls.get, None):
        try:
            outcome.set_result(call(abandoned))
        except Exception as error:
            outcome.set_exception(error)
