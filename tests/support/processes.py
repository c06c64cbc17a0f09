"""Run a command in a process of its own, forked from a server that has imported everything."""

import multiprocessing
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from pipelines.cli import main
from tests.support.databases import DATABASES

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(["tests.support.preloaded"])


class Command:
    """As much of `subprocess.Popen` as the tests need. It has begun once this is made, and leads a
    session of its own. `prepare` is called in it first."""

    def __init__(self, arguments, environment, prepare=None):
        ours, theirs = zip(*(_SERVER.Pipe(duplex=False) for _ in range(3)), strict=True)
        databases = DATABASES.folder, DATABASES.is_plain
        self._process = _SERVER.Process(
            target=_run, args=(arguments, environment, prepare, databases, *theirs)
        )
        self._process.start()
        for end in theirs:
            end.close()
        self.pid = self._process.pid
        begun, self.stdout, self.stderr = (os.fdopen(os.dup(end.fileno())) for end in ours)
        with begun:
            begun.read()

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        if kind:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.stdout.close()
        self.stderr.close()
        self.wait()

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        """None if it is still running then."""
        self._process.join(timeout)
        return self.returncode

    def send_signal(self, number):
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def communicate(self, timeout=600):
        with ThreadPoolExecutor(2) as threads:
            outputs = [threads.submit(stream.read) for stream in (self.stdout, self.stderr)]
            if self.wait(timeout) is None:
                os.killpg(self.pid, signal.SIGKILL)
                raise TimeoutError(outputs[1].result())
            return tuple(output.result() for output in outputs)


def _run(arguments, environment, prepare, databases, begun, *outputs):
    os.setsid()
    # The tests themselves may have been started with `&`, which ignores it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number, output in enumerate(outputs, start=1):
        os.dup2(output.fileno(), number)
        output.close()
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1) for number in (1, 2))
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["kernelrank", *arguments]
    folder, DATABASES.is_plain = databases
    DATABASES.install(folder)
    if prepare:
        prepare()
    begun.close()
    main()
