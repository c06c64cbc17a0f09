"""A patient, polite HTTP client that archives whatever it is sent."""

import ssl
import time
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import asdict, replace
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, NamedTuple

import urllib3
from tenacity import RetryCallState, Retrying, retry_if_result, stop_after_attempt

from connectors.errors import BadInput, FetchError
from connectors.journal import Part, Recorder, timestamp
from connectors.network.addresses import without_login, without_secrets
from connectors.network.transport import Transport
from connectors.parsing import parse_json

USER_AGENT = f"kernelrank/{version('kernelrank')} (nightly archive of GPU kernel benchmark results)"


class Patience(NamedTuple):
    timeout_seconds: float = 20
    attempts: int = 4
    first_wait_seconds: float = 0.5
    longest_retry_after_seconds: float = 300
    failures_before_no_retries: int = 2
    """In a row, of one endpoint. It then gets one attempt a request until it answers again."""
    failures_before_giving_up: int = 16
    """In a row, of any endpoint. A refusal is a failure too."""


class Reply(NamedTuple):
    part: Part
    data: Any = None
    """Parsed only when asked for, or when these bytes are new."""
    retry: bool = False
    retry_after: float = 0
    is_throttled: bool = False
    """A 429 that does not say how long to wait."""


class _Pace:
    """The pause between requests. It doubles when one is throttled, and slowly shrinks again."""

    FIRST_SECONDS, LONGEST_SECONDS, RECOVERY = 0.01, 2.0, 0.998

    def __init__(self, least_seconds: float) -> None:
        self._least = self._seconds = least_seconds
        self._has_asked = False

    def wait(self) -> None:
        if self._has_asked and self._seconds:
            time.sleep(self._seconds)
        self._has_asked = True

    def adjust(self, is_throttled: bool) -> None:
        wanted = self._seconds * self.RECOVERY
        if is_throttled:
            wanted = min(max(2 * self._seconds, self.FIRST_SECONDS), self.LONGEST_SECONDS)
        self._seconds = max(wanted, self._least)


class Client:
    def __init__(
        self,
        recorder: Recorder,
        base_url: str,
        delay: float,
        patience: Patience,
        read: Callable[[bytes], Any] = parse_json,
    ) -> None:
        """`read` parses a reply of status 200, which is asked for again if that raises BadInput."""
        self._read = read
        self._recorder, self._pace, self._patience = recorder, _Pace(delay), patience
        self._shown_url = without_login(base_url).rstrip("/")
        headers = {"User-Agent": USER_AGENT, "Accept": "application/json"}
        try:
            self._transport = Transport(base_url, headers, patience.timeout_seconds)
        except (ValueError, urllib3.exceptions.HTTPError) as error:
            cause = without_secrets(str(error), base_url)
            raise FetchError(f"{self._shown_url}: {cause}") from None
        except OSError as error:
            # How requests tells of a certificate file that is not there.
            raise FetchError(f"{self._shown_url}: {error}. Check REQUESTS_CA_BUNDLE.") from None
        self._failures: Counter[str] = Counter()
        self._failures_in_a_row = 0
        self._retrying = Retrying(
            retry=retry_if_result(lambda reply: reply.retry),
            stop=stop_after_attempt(patience.attempts),
            wait=self._seconds_before_retry,
            before_sleep=lambda call: recorder.write("retry", **asdict(_reply_of(call).part)),
            retry_error_callback=_reply_of,
        )
        previous = (
            recorder.previous.captures if recorder.previous and recorder.trusts_previous else []
        )
        self._known_good = {
            part.sha256
            for capture in previous
            for part in capture.parts.values()
            if part.status == 200 and not part.error
        }

    def close(self) -> None:
        self._transport.close()

    def get(
        self, endpoint: str, target: str, *, parse: bool = False, absent: Container[int] = ()
    ) -> Reply:
        """A failed request is a part with an error. Raises FetchError when the service is down or
        refuses everything. The statuses in `absent` are ordinary here, and tell neither."""
        is_failing = self._failures[endpoint] >= self._patience.failures_before_no_retries
        retrying = self._retrying.copy(stop=stop_after_attempt(1)) if is_failing else self._retrying
        reply = retrying(self._paced_attempt, target, parse)
        self._failures[endpoint] = self._failures[endpoint] + 1 if reply.retry else 0
        if reply.part.status not in absent:
            self._failures_in_a_row = self._failures_in_a_row + 1 if reply.part.error else 0
        if reply.retry_after:
            # The next request must honour it too.
            time.sleep(reply.retry_after)
        if self._failures_in_a_row >= self._patience.failures_before_giving_up:
            raise FetchError(
                f"gave up after {self._failures_in_a_row} requests in a row failed; "
                f"the last was {reply.part.address}: {reply.part.error}"
            )
        return reply

    def _seconds_before_retry(self, call: RetryCallState) -> float:
        reply, first = _reply_of(call), self._patience.first_wait_seconds
        # Limits are mostly by the minute, which the default waits of 2.5, 12.5 and 62.5 s outlast.
        times: int = (
            5**call.attempt_number if reply.is_throttled else 2 ** (call.attempt_number - 1)
        )
        return max(first * times, reply.retry_after)

    def _paced_attempt(self, target: str, parse: bool) -> Reply:
        self._pace.wait()
        reply = self._attempt(target, parse)
        self._pace.adjust(reply.is_throttled)
        return reply

    def _attempt(self, target: str, parse: bool) -> Reply:
        address = self._shown_url + target
        try:
            response, body = self._transport.get(target)
        except BadInput as error:
            return Reply(Part(address, timestamp(), error=str(error)))
        except (urllib3.exceptions.HTTPError, OSError) as error:
            return Reply(Part(address, timestamp(), error=_explained(error)), retry=True)
        status = response.status
        part = self._recorder.keep(address, body, status)
        if status == 200 and not parse and part.sha256 in self._known_good:
            return Reply(part)
        if status != 200:
            part = replace(part, error=_refusal(response))
            retry = status in (408, 429) or status >= 500
            seconds = self._retry_after(response, part) if retry else 0
            is_throttled = status == HTTPStatus.TOO_MANY_REQUESTS and seconds is None
            return Reply(part, None, retry, seconds or 0, is_throttled)
        try:
            return Reply(part, self._read(body))
        except BadInput as error:
            return Reply(replace(part, error=str(error)), retry=True)

    def _retry_after(self, response: urllib3.BaseHTTPResponse, part: Part) -> float | None:
        try:
            seconds = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", ""))
        except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
            return None
        if seconds > self._patience.longest_retry_after_seconds:
            raise FetchError(f"{part.address}: {part.error}, and asked to wait {seconds:.0f} s")
        return seconds


def _reply_of(call: RetryCallState) -> Reply:
    assert call.outcome is not None
    reply: Reply = call.outcome.result()
    return reply


def _refusal(response: urllib3.BaseHTTPResponse) -> str:
    if location := response.get_redirect_location():
        target = without_login(location)[:300]
        return f"HTTP {response.status}, a redirect to {target}, which is not followed"
    return f"HTTP {response.status}"


def _explained(error: BaseException) -> str:
    """The root cause, and whether it lies with the proxy or the certificates, not the service."""
    place = "the proxy: " if isinstance(error, urllib3.exceptions.ProxyError) else ""
    while cause := error.__cause__ or error.__context__:
        error = cause
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    is_trust = isinstance(error, ssl.SSLError) and "CERTIFICATE" in text
    return f"{place}{text}{'. Check REQUESTS_CA_BUNDLE' if is_trust else ''}"
