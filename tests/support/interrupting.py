"""Interrupt a load while it is inside DuckDB."""

import os
import signal
import threading
from contextlib import contextmanager

import pytest

from warehouse import checks

# Asked again and again, since DuckDB may finish a task before it heeds a signal.
SLOW = "SELECT sum(hash(i)) FROM range(30000000) AS numbers (i)"


@contextmanager
def interrupted_in_a_query(
    number=signal.SIGINT, handler=signal.default_int_handler, at=(checks, "require_sound")
):
    """The first ingest that is loaded gets the signal. Without one, its query is cancelled."""
    original = getattr(*at)

    def stall(connection, *_):
        patch.setattr(*at, original)
        ended = threading.Event()

        def interrupt():
            # Cancelling does nothing before the query has begun.
            while not ended.wait(0.1):
                if number:
                    os.kill(os.getpid(), number)
                    break
                connection.interrupt()

        thread = threading.Thread(target=interrupt)
        try:
            thread.start()
            for _ in range(100):
                connection.execute(SLOW).fetchall()
        finally:
            ended.set()
            thread.join()

    before = number and signal.signal(number, handler)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(*at, stall)
            yield
    finally:
        if number:
            signal.signal(number, before)
