"""Work on several cores."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from itertools import islice
from multiprocessing import resource_tracker
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 4)
"""Loading the results takes the parent about as long as four workers take to make them."""
FEWEST_TASKS = 3
"""Fewer are done before the workers have started."""


def each(
    function: Callable[[Task], Result], tasks: Iterable[Task], count: int
) -> Generator[Result, None, None]:
    """The results of `count` tasks, in order. A task is taken only when a worker is near to it."""
    # A daemon, such as Celery's worker, may start no processes.
    if count < FEWEST_TASKS or WORKERS < 2 or multiprocessing.current_process().daemon:
        yield from map(function, tasks)
        return
    # Unlike those of the standard library, its workers do not run the user's main script again.
    from loky import ProcessPoolExecutor

    safely = _starting_processes()
    workers = safely(ProcessPoolExecutor)(WORKERS, initializer=_begin_work, initargs=[os.getpid()])
    try:
        futures = (safely(workers.submit)(function, task) for task in tasks)
        running = deque(islice(futures, WORKERS))
        while running:
            running.extend(islice(futures, 1))
            yield running.popleft().result()
    except BrokenExecutor:
        # An OSError, so that the ingest is tried again and not held back.
        raise ChildProcessError("a worker process died; is the memory full?") from None
    finally:
        workers.shutdown(kill_workers=True)


@contextmanager
def _starting_processes() -> Iterator[None]:
    """They import nothing from the current folder, and Ctrl-C does not meet them half started."""
    from unittest.mock import patch

    with patch.dict(os.environ, PYTHONSAFEPATH="1"):
        resource_tracker.ensure_running()  # First, since starting it unblocks the signal.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _begin_work(parent_id: int) -> None:
    # Rows hold no cycles, and scanning them often would take a fifth of the time.
    gc.set_threshold(200_000, 50, 100)
    serve(parent_id)


def serve(parent_id: int) -> None:
    """Leave Ctrl-C to the parent, and end this process when that one ends, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent_id:
            time.sleep(0.1)
        os._exit(1)

    # A handler, since git would inherit SIG_IGN and live on.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    threading.Thread(target=watch, daemon=True).start()
