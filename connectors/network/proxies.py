"""How requests is to reach a proxy, for the sources and the webhook alike."""

from typing import Any

import requests
from requests.adapters import HTTPAdapter

from connectors.network.addresses import with_quoted_login


class ProxyAdapter(HTTPAdapter):
    def get_connection_with_tls_context(
        self, request: requests.PreparedRequest, verify: Any, proxies: Any = None, cert: Any = None
    ) -> Any:
        return super().get_connection_with_tls_context(request, verify, _quoted(proxies), cert)

    def request_url(self, request: requests.PreparedRequest, proxies: Any) -> str:
        return super().request_url(request, _quoted(proxies))

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        """requests goes by the target's scheme, and so trusts any https proxy with http targets."""
        super().cert_verify(conn, f"{conn.scheme}://", verify, cert)  # type: ignore[no-untyped-call]


def _quoted(proxies: dict[str, str] | None) -> dict[str, str]:
    return {scheme: with_quoted_login(proxy) for scheme, proxy in (proxies or {}).items()}
