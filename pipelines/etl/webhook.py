"""Tell the webhook: a chat service through Apprise, or any other address by a JSON POST."""

import logging
import re
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING, Any
from unittest import mock
from urllib.parse import parse_qsl

import requests

from connectors.network.proxies import ProxyAdapter
from warehouse.wording import visible

if TYPE_CHECKING:
    from apprise import NotifyBase

log = logging.getLogger("kernelrank")

_TIMEOUT_SECONDS = 20
_TEXT_LIMIT = 1500
"""Characters of news in a message. Discord refuses a message of more than 2,000."""
# An underscore within a word is markup nowhere, and most kernels' names have one.
_MARKUP = re.compile(r"[@#&*:<>\[\\\]`{|}~]|(?<![0-9A-Za-z])_|_(?![0-9A-Za-z])")
_TO_FULL_WIDTH = 0xFEE0
_DISCORD = re.compile(
    r"https://(?:\w+\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/(\d+/[\w-]+)/?(\?.+)?",
    re.IGNORECASE,
)


def report_failure(url: str, run_id: str, causes: list[str]) -> None:
    """`text` is what chat services show, so it holds no upstream text."""
    text = f"kernelrank: run {run_id[:8]} failed. `kernelrank status` tells why."
    deliver(url, {"text": text, "run_id": run_id, "failures": causes})


def as_chat_text(upstream: str) -> str:
    """With look-alikes for markup and mentions, since no escape works in every chat service."""
    return _MARKUP.sub(lambda found: chr(ord(found[0]) + _TO_FULL_WIDTH), visible(upstream))


def within_a_message(lines: list[str], command: str) -> str:
    """As many lines as fit. `command` shows the others."""
    shown = sum(total <= _TEXT_LIMIT for total in accumulate(len(line) + 1 for line in lines))
    more = len(lines) - shown
    rest = [f"And {more:,} more: see `kernelrank {command}`."] * (more > 0)
    return "kernelrank: " + "\n".join(lines[:shown] + rest)


def deliver(url: str, message: dict[str, Any]) -> bool:
    """Whether it arrived. A chat service gets the message's `text` alone.

    No error's own text is logged, since it may hold the URL, and the URL is the secret.
    """
    service = chat_service(url)
    fault = _post(url, message) if service is None else _notify(service, message["text"])
    if fault:
        log.warning("the webhook could not be told: %s", fault)
    return not fault


def chat_service(url: str) -> "NotifyBase | None":
    """None for a plain http(s) address. Raises ValueError for what is neither."""
    from apprise import Apprise, AppriseAsset
    from apprise.plugins.discord import NotifyDiscord
    from apprise.plugins.google_chat import NotifyGoogleChat
    from apprise.plugins.slack import NotifySlack
    from apprise.plugins.workflows import NotifyWorkflows

    # Apprise logs parts of an address that it cannot use.
    logging.getLogger("apprise").propagate = False
    # It knows only one of the forms of address that Discord gives, and drops its thread.
    if discord := _DISCORD.fullmatch(url):
        url = f"https://discord.com/api/webhooks/{discord[1]}{discord[2] or ''}"
    chats = (NotifyDiscord, NotifyGoogleChat, NotifySlack, NotifyWorkflows)
    is_http = url.lower().startswith(("http:", "https:"))
    if is_http and not any(chat.parse_native_url(url) for chat in chats):
        return None
    asset = AppriseAsset(app_id="kernelrank", app_desc="kernelrank", http_redirects=False)
    service = None
    with suppress(ValueError):  # whose text quotes the address
        service = Apprise.instantiate(url, asset)
    if discord and isinstance(service, NotifyDiscord):
        options = dict(parse_qsl(url.partition("?")[2]))
        service.thread_id = options.get("thread_id", service.thread_id)
    if service is None and not is_http:
        raise ValueError("neither an http(s) address nor one that Apprise knows")
    return service


class _PostingSession(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> str | None:
        """After any other redirect, requests would go on with a GET and no body."""
        return super().get_redirect_target(resp) if resp.status_code in (307, 308) else None


def _post(url: str, message: dict[str, Any]) -> str | None:
    try:
        with _PostingSession() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, ProxyAdapter())
            response = session.post(url, json=message, timeout=_TIMEOUT_SECONDS)
    except (OSError, ValueError) as error:
        # A bare OSError is how requests tells of a certificate file that is not there.
        is_trust = type(error) in (OSError, requests.exceptions.SSLError)
        return f"{type(error).__name__}{'. Check REQUESTS_CA_BUNDLE' if is_trust else ''}"
    if response.is_redirect:
        return f"HTTP {response.status_code}, a redirect. Give the address that it leads to"
    return None if response.status_code < 300 else f"HTTP {response.status_code}"


def _notify(service: "NotifyBase", text: str) -> str | None:
    from apprise import Apprise

    with (
        # Apprise makes its own sessions, and has no setting for their adapter.
        mock.patch("requests.sessions.HTTPAdapter", ProxyAdapter),
        Apprise(service).notify(text, body_format="text", timeout=_TIMEOUT_SECONDS) as result,
    ):
        if result:
            return None
        status = re.search(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
    return f"HTTP {status[1]}" if status else f"{service.service_name} was not reached"
