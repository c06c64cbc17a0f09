"""Run a command, and print its seconds and the peak of its processes' summed resident bytes.

A small process of its own, because Linux counts a parent's memory into its child's peak.
"""

import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

SAMPLE_SECONDS = 0.1


def _sample(sums: list[int]) -> None:
    while True:
        time.sleep(SAMPLE_SECONDS)
        sums.append(0)
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                sums[-1] += process.memory_info().rss


if __name__ == "__main__":
    sums: list[int] = []
    threading.Thread(target=_sample, args=(sums,), daemon=True).start()
    started = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
    seconds = time.perf_counter() - started
    # The largest single process's true peak, which may fall between two samples.
    unit = 1 if sys.platform == "darwin" else 1024
    print(seconds, max([resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit, *sums]))
    sys.exit(status)
