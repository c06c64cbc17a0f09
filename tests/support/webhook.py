"""A loopback server that stands for a webhook."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.misbehaviour import reply


class Webhook:
    """`answers` maps a path to a function of the request. What they answer has not arrived."""

    def __init__(self):
        self.answers, self.requests, self.messages = {}, [], []
        self.address = self.url = None

    def take_texts(self):
        taken, self.messages = self.messages, []
        return [message["text"] for message in taken]

    def handle(self, request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        self.requests.append((request.command, request.path))
        if request.path not in self.answers:
            self.messages.append(json.loads(body or "null"))
        self.answers.get(request.path, reply(200, b"ok"))(request)


@contextmanager
def serving_webhook():
    webhook = Webhook()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            webhook.handle(self)

        def do_GET(self):
            webhook.handle(self)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        webhook.address = f"127.0.0.1:{server.server_port}"
        webhook.url = f"http://{webhook.address}/invented-secret/"
        yield webhook
        server.shutdown()
