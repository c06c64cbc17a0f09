"""Normalize on several cores.

The workers are plain subprocesses. Unlike those of `multiprocessing`, they may be started by a
Celery worker, they carry no copy of DuckDB's memory, and they end as soon as their parent does.
"""

import gc
import os
import signal
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from connectors.batch import Memory

Task = TypeVar("Task")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 4)
"""Loading the results takes the parent about as long as four workers take to make them."""
WORTH_A_POOL = 400
"""Captures in one load. Fewer are done sooner than a worker starts."""


class _Worker:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=theirs.fileno(),
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
        self._link = Connection(ours.detach())

    def run(self, call: Callable[[Memory], Any], memory: Memory, turn: threading.Lock) -> Any:
        """Answers the call's questions, and returns its outcome."""
        try:
            self._link.send(call)
            while (message := self._link.recv())[0] not in ("result", "error"):
                with turn:
                    answer = getattr(memory, message[0])(*message[1])
                self._link.send(answer)
        except (EOFError, ConnectionError):
            # An OSError, so that the ingest is tried again and not held back.
            raise ChildProcessError("a worker process died; is the memory full?") from None
        return message

    def end(self) -> None:
        self._process.kill()
        self._process.wait()


class _Pool:
    def __init__(self) -> None:
        self.captures_seen = 0
        self.threads = ThreadPoolExecutor(WORKERS)
        self._own = threading.local()
        self._workers: list[_Worker] = []

    def run(self, *arguments: Any) -> Any:
        """Each thread serves one worker."""
        if not hasattr(self._own, "worker"):
            self._own.worker = _Worker()
            self._workers.append(self._own.worker)
        try:
            kind, outcome = self._own.worker.run(*arguments)
        except BaseException:
            # Or the worker would take its next task for the answer that it awaits.
            self._own.worker.end()
            del self._own.worker
            raise
        if kind == "error":
            raise outcome
        return outcome

    def close(self) -> None:
        for worker in self._workers:
            worker.end()
        self.threads.shutdown(cancel_futures=True)


_pool: ContextVar[_Pool | None] = ContextVar("pool", default=None)


@contextmanager
def workers() -> Iterator[None]:
    """Within this block `each` may use processes. They start only once there is enough work."""
    pool = _Pool()
    token = _pool.set(pool)
    try:
        yield
    finally:
        _pool.reset(token)
        pool.close()


def is_worthwhile(captures: int) -> bool:
    if (pool := _pool.get()) is None or WORKERS == 1:
        return False
    pool.captures_seen += captures
    return pool.captures_seen > WORTH_A_POOL and captures > WORTH_A_POOL // 10


def each(
    function: Callable[[Task, Memory], Result], tasks: Sequence[Task], memory: Memory
) -> Generator[Result, None, None]:
    """The results in order. No task may depend on what the caller does with an earlier result."""
    pool, turn = cast(_Pool, _pool.get()), threading.Lock()
    running: deque[Future[Result]] = deque()
    waiting = iter(tasks)

    def start(count: int) -> None:
        for task in islice(waiting, count):
            running.append(pool.threads.submit(pool.run, partial(function, task), memory, turn))

    try:
        # One task a worker, and no more: each finished one holds its rows in memory.
        start(WORKERS)
        while running:
            result = running[0].result()
            running.popleft()
            start(1)
            # The caller writes through the connection that answers the workers' questions.
            with turn:
                yield result
            del result
    finally:
        wait([future for future in running if not future.cancel()])


class _ParentsMemory:
    def __init__(self, link: Connection) -> None:
        self._link = link

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def ask(*arguments: object) -> Any:
            self._link.send((method, arguments))
            return self._link.recv()

        return ask


def _work(link: Connection) -> None:
    # Ctrl-C is for the parent, which then ends its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Rows hold no cycles, and scanning them would take a fifth of the time.
    gc.disable()
    while True:
        call = link.recv()
        try:
            outcome = ("result", call(_ParentsMemory(link)))
        except Exception as error:
            outcome = ("error", error)
        link.send(outcome)
        del call, outcome
        gc.collect(0)


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        _work(Connection(0))
