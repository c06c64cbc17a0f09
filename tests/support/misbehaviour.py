"""Ways for a loopback server to answer badly. Each is a function of the request."""

import socket
import struct
import threading
import time
from contextlib import suppress

GIVE_UP_SECONDS = 60
"""A server ends its own misbehaviour after this long, so that a test fails rather than hangs."""


def reply(status, body=b"", **headers):
    def answer(request):
        request.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            request.send_header(name.replace("_", "-"), str(value))
        request.end_headers()
        with suppress(OSError):
            request.wfile.write(body)

    return answer


def reset(request):
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.rfile.close()
    request.connection.close()
    request.close_connection = True


def hang(request):
    """Say nothing until the client leaves."""
    request.connection.settimeout(GIVE_UP_SECONDS)
    with suppress(OSError):
        request.connection.recv(1)
    request.close_connection = True


def send_and_close(raw):
    def answer(request):
        request.wfile.write(raw)
        request.close_connection = True

    return answer


class Trickle:
    """Send `start`, and then `drop` again and again. `outwaited` tells if a client sat it out."""

    def __init__(self, start, drop):
        self._start, self._drop = start, drop
        self.outwaited = False
        self.stop = threading.Event()

    def __call__(self, request):
        request.close_connection = True
        deadline = time.monotonic() + GIVE_UP_SECONDS
        with suppress(OSError):
            request.wfile.write(self._start)
            while not self.stop.wait(0.02):
                request.wfile.write(self._drop)
                if time.monotonic() > deadline:
                    self.outwaited = True
                    self.stop.set()


def at_first(fault, times=1):
    """Misbehave so many times, and then leave the request to the usual reply."""
    remaining = iter(range(times))
    return lambda request: fault(request) if next(remaining, None) is not None else True
