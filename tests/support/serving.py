"""Run a Dagster server for the length of a test."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import requests

ASSETS = "{ assetNodes { assetKey { path } } }"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


def graphql(url, query):
    with suppress(requests.ConnectionError):
        return requests.post(f"{url}/graphql", json={"query": query}, timeout=120).json()["data"]
    return {}


@contextmanager
def serving(command, environment, log, cwd=None, as_job=False):
    """Yields the URL once the assets are loaded. `as_job` starts it as a shell's `&` would."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    on_interrupt = signal.SIG_IGN if as_job else signal.SIG_DFL
    with log.open("w") as output:
        process = subprocess.Popen(
            [*map(str, command), "--port", str(port)],
            env=environment,
            cwd=cwd,
            stdout=output,
            stderr=output,
            start_new_session=True,
            # Set either way, since the tests themselves may have been started with `&`.
            preexec_fn=lambda: signal.signal(signal.SIGINT, on_interrupt),
        )

    def is_ready():
        assert process.poll() is None, log.read_text()
        return graphql(url, ASSETS).get("assetNodes")

    try:
        wait_for(is_ready, "the UI")
        yield url
        process.terminate()
        process.wait(120)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
