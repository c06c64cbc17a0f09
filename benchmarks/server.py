"""A loopback server of ready-made replies, in a process of its own so that it costs little."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import IO, NamedTuple


class Server(NamedTuple):
    url: str
    orders: IO[bytes]
    answers: IO[bytes]

    def show(self, replies: dict[str, bytes]) -> None:
        """Returns once these are what it serves."""
        pickle.dump(replies, self.orders)
        self.orders.flush()
        self.answers.readline()


@contextmanager
def running_server() -> Iterator[Server]:
    command = [sys.executable, "-P", __file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        yield Server(process.stdout.readline().decode().strip(), process.stdin, process.stdout)


def _encoded(status: bytes, body: bytes) -> bytes:
    head = b"HTTP/1.1 %b\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
    return head % (status, len(body)) + body


def _serve_until_input_ends() -> None:
    replies: dict[bytes, bytes] = {}
    not_found = _encoded(b"404 Not Found", b'{"detail":"Not Found"}')

    class Handler(StreamRequestHandler):
        disable_nagle_algorithm = True

        def handle(self) -> None:
            while request := self.rfile.readline():
                while self.rfile.readline().strip():
                    pass
                self.wfile.write(replies.get(request.split()[1], not_found))

    server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_address[1]}", flush=True)
    while True:
        try:
            bodies = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        replies = {target.encode(): _encoded(b"200 OK", body) for target, body in bodies.items()}
        print("ready", flush=True)


if __name__ == "__main__":
    _serve_until_input_ends()
