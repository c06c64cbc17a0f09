"""The ways to a source: TLS with a private certificate, a proxy's tunnel, a base path."""

import select
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from connectors.errors import FetchError
from connectors.git import read_repository
from connectors.network.transport import Transport
from pipelines.etl.webhook import deliver
from tests.connectors.test_http_faults import fetch


class Handler(BaseHTTPRequestHandler):
    """Echoes a GET's target, and tunnels a CONNECT."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.seen.append((self.headers["Authorization"], self.client_address))
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.path)))
        self.end_headers()
        self.wfile.write(self.path.encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def do_CONNECT(self):
        self.server.seen.append((self.path, self.headers["Proxy-Authorization"]))
        self.close_connection = True
        near, port = self.connection, int(self.path.split(":")[1])
        with socket.create_connection(("127.0.0.1", port)) as far, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            while data := (ready := select.select([near, far], [], [])[0][0]).recv(2**16):
                (far if ready is near else near).sendall(data)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(certificate=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.address = [], f"127.0.0.1:{server.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def secure(tmp_path, monkeypatch):
    """A server whose certificate is trusted, and that is not exempt from a proxy."""
    command = (
        "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout private.key -out private.pem"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "private.pem"))
    monkeypatch.setenv("no_proxy", "proxy-free.invalid")
    for name in ("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with serving(tmp_path / "private.pem") as server:
        yield server


def test_one_tunnel_carries_every_request_and_each_login_goes_to_its_owner(secure, monkeypatch):
    with serving() as proxy:
        monkeypatch.setenv("https_proxy", f"http://p:q@{proxy.address}")
        transport = Transport(f"https://a:b@{secure.address}/api", {}, 20)
        bodies = [transport.get(target)[1] for target in ("/kernels", "/kernels?a=%2F")]
        transport.close()
    assert bodies == [b"/api/kernels", b"/api/kernels?a=%2F"]
    assert proxy.seen == [(secure.address, "Basic cDpx")]
    assert [login for login, _connection in set(secure.seen)] == ["Basic YTpi"]


@pytest.mark.parametrize("bundle", [None, "no certificate"])
def test_an_untrusted_certificate_is_refused_with_a_hint(
    sol, secure, bundle, tmp_path, monkeypatch
):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    if bundle:
        (tmp_path / "other.pem").write_text(bundle)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "other.pem"))
    sol.configure(sol_url=f"https://{secure.address}")
    [failure] = fetch(sol)["source"]
    assert failure.endswith("Check REQUESTS_CA_BUNDLE") and secure.seen == []


def test_a_repository_names_a_missing_certificate_file(secure, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_SSL_CAINFO", str(tmp_path / "absent.pem"))
    with pytest.raises(FetchError, match=r"GIT_SSL_CAINFO names .*/absent\.pem"):
        read_repository(f"https://{secure.address}/r", tmp_path / "r.git", lambda clone: None)


def test_a_proxy_that_is_down_is_not_taken_for_the_service(sol, secure, monkeypatch):
    sol.configure(sol_url=f"https://{secure.address}")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        [failure] = fetch(sol)["source"]
    assert failure.endswith("the proxy: Connection refused")


@pytest.mark.parametrize("scheme", ["", "ftp://"])
def test_an_address_that_is_not_http_says_so(site, scheme):
    with pytest.raises(ValueError, match="must begin with http"):
        Transport(site.url.replace("http://", scheme), {}, 20)


@pytest.mark.parametrize("is_trusted", [True, False])
@pytest.mark.parametrize("client", ["api", "http", "json"])
def test_an_https_proxy_must_be_trusted_for_an_http_target(
    sol, secure, monkeypatch, client, is_trusted
):
    """`json` is a webhook that goes through Apprise."""
    monkeypatch.setenv("http_proxy", f"https://u:p/w@{secure.address}")
    if not is_trusted:
        monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    if client == "api":
        [failure] = fetch(sol)["source"]
        assert ("CERTIFICATE_VERIFY_FAILED" in failure) != is_trusted
    else:
        assert deliver(sol.settings.sol_url.replace("http", client), {"text": "news"}) == is_trusted
    assert bool(secure.seen) == is_trusted
