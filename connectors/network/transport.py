"""GET from one service, within a size and a time.

requests settles the proxy, the certificates and the login once. Each request then goes straight
to its pool of connections, which takes a third less time and follows no redirect.
"""

import http.client
import io
import time
from contextlib import closing
from typing import Any

import requests
import urllib3

from connectors.network.proxies import ProxyAdapter
from connectors.parsing import check_size


class Transport:
    def __init__(self, base_url: str, headers: dict[str, str], timeout_seconds: float) -> None:
        """A reply may be silent for `timeout_seconds`, and take three times that in all."""
        if not base_url.lstrip().lower().startswith(("http://", "https://")):
            raise ValueError("the address must begin with http:// or https://")
        with requests.Session() as session:
            request = session.prepare_request(requests.Request("GET", base_url, headers))
            found = session.merge_environment_settings(base_url, {}, True, None, None)
        verify, proxies, cert = found["verify"], found["proxies"], found["cert"]
        adapter: Any = ProxyAdapter()
        self._pool = adapter.get_connection_with_tls_context(request, verify, proxies, cert)
        adapter.cert_verify(self._pool, request.url, verify, cert)
        prefix, _, self._query = adapter.request_url(request, proxies).partition("?")
        self._prefix = prefix.rstrip("/")
        self._headers, self._timeout = dict(request.headers), urllib3.Timeout(timeout_seconds)
        response = type("Response", (_Response,), {"seconds": 3 * timeout_seconds})
        plain = self._pool.ConnectionCls
        self._pool.ConnectionCls = type(plain.__name__, (plain,), {"response_class": response})

    def get(self, target: str) -> tuple[urllib3.BaseHTTPResponse, bytes]:
        if self._query:
            target += ("&" if "?" in target else "?") + self._query
        response = self._pool.urlopen(
            "GET",
            self._prefix + target,
            headers=self._headers,
            timeout=self._timeout,
            retries=False,
            redirect=False,
            assert_same_host=False,
            preload_content=False,
        )
        with closing(response):
            body = bytearray()
            while chunk := response.read1(2**18, decode_content=True):
                body += chunk
                check_size(len(body))
        return response, bytes(body)

    def close(self) -> None:
        self._pool.close()


class _Response(http.client.HTTPResponse):
    """Has a deadline for the head and the body. urllib3's time-outs restart with every byte, and
    waiting for each request from another thread makes it take half as long again."""

    seconds: float

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fp = io.BufferedReader(_Until(self.fp.detach(), time.monotonic() + self.seconds))


class _Until(io.RawIOBase):
    def __init__(self, stream: io.RawIOBase, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if time.monotonic() > self._deadline:
            raise TimeoutError("the reply trickled in too slowly")
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()
