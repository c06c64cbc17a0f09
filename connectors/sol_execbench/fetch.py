"""Archive the leaderboard: each kernel with its window and boards, then the collection boards."""

import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from itertools import product
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from connectors.errors import BadInput, FetchError
from connectors.journal import Part, Recorder
from connectors.parsing import validate
from connectors.sol_execbench.boards import NO_SUCH_BOARD
from connectors.sol_execbench.collection import COLLECTIONS, NO_SUCH_LIST, listed_collections
from connectors.sol_execbench.replies import WINDOW, Summary, data_of, rows_of
from connectors.sol_execbench.window import CLOSED, text_in
from connectors.source import BaseUrl, Options, option
from connectors.workers.progress import with_progress

if TYPE_CHECKING:
    from connectors.http import Client

log = logging.getLogger("kernelrank")

KNOWN_STACKS = ("v1.0", "v1.1")
KNOWN_COLLECTIONS = (1, 2, 3, 4)
MAX_STACKS = 32


class SolOptions(Options):
    sol_url: BaseUrl = option(
        "https://research.nvidia.com/benchmarks/sol-execbench/api",
        "The leaderboard's API.",
        flag="URL",
    )
    sol_delay: float = option(0.12, "Pause between requests.", flag="SECONDS", ge=0)
    sol_timeout: float = option(20, "Seconds of silence before a request fails.", gt=0)
    sol_retry_wait: float = option(0.5, "Seconds before the first retry.", ge=0)


def fetch(recorder: Recorder, options: SolOptions) -> None:
    from connectors.http import Client, Patience  # Here, since most commands fetch nothing.

    patience = Patience(options.sol_timeout, first_wait_seconds=options.sol_retry_wait)
    with closing(Client(recorder, options.sol_url, options.sol_delay, patience, data_of)) as client:
        Visit(client, recorder).capture_all()


class Visit:
    def __init__(self, client: "Client", recorder: Recorder) -> None:
        self._client, self._recorder = client, recorder
        self._stacks: list[str] = self._carried("stacks", KNOWN_STACKS)
        """Every evaluation stack heard of, in this ingest or an earlier one."""
        self._waiting: list[str] = self._carried("waiting", ())
        self._collections: list[int] = self._carried("collections", KNOWN_COLLECTIONS)

    def _carried(self, fact: str, at_first: Iterable[Any]) -> list[Any]:
        """The last fetch's list. It is noted at once, so that one that ends early passes it on."""
        previous = self._recorder.previous
        items = list(previous.facts.get(fact, at_first) if previous else at_first)
        self._recorder.note(**{fact: items})
        return items

    def capture_all(self) -> None:
        kernels = self._list_kernels()
        gpus = sorted({gpu for kernel in kernels for gpu in kernel["gpu_types"]})
        if gpus:
            # Without a stack named, a board tells which one is current.
            target = _board_path("kernel", kernels[0]["id"], gpus[0])
            probe = self._client.get("board", target, parse=True)
            self._recorder.capture("current-stack", {"board": probe.part})
            self._learn_stacks([probe.data])
            if isinstance(probe.data, dict):
                self._recorder.note(current_stack=probe.data.get("evaluation_stack_version"))
        captures = {f"kernel/{each['id']}": partial(self._kernel, each) for each in kernels}
        for number in self._list_collections():
            captures[f"collection/{number}"] = partial(self._collection, number, gpus)
        self._take_turns(captures)

    def _take_turns(self, captures: Mapping[str, Callable[[], Iterable[Part]]]) -> None:
        """What a fetch did not reach, or was throttled on, goes first in the next.

        What failed in another way has had its turn. At the front, a few kernels that always fail
        would pass for a service that is down.
        """
        order = [scope for scope in dict.fromkeys([*self._waiting, *captures]) if scope in captures]
        served = set()
        try:
            for scope in with_progress(order, "sol-execbench: fetching"):
                if all(part.status != HTTPStatus.TOO_MANY_REQUESTS for part in captures[scope]()):
                    served.add(scope)
            log.info("sol-execbench: %d kernels and collections fetched", len(order))
        finally:
            self._recorder.note(waiting=[scope for scope in order if scope not in served])

    def _learn_stacks(self, rows: Iterable[Any]) -> None:
        for row in rows:
            if (name := text_in(row, "evaluation_stack_version")) and name not in self._stacks:
                if len(self._stacks) >= MAX_STACKS:
                    message = (
                        f"more than the limit of {MAX_STACKS} evaluation stacks; "
                        f"the boards of {name!r:.40} are not read"
                    )
                    self._recorder.write("failure", message=message)
                    return
                self._stacks.append(name)
                self._recorder.note(stacks=self._stacks)

    def _list_kernels(self) -> list[Summary]:
        part, data, *_ = self._client.get("list", "/kernels", parse=True)
        self._recorder.capture("kernels", {"list": part})
        kernels: dict[int, Summary] = {}
        try:
            if part.error:
                raise BadInput(part.error)
            for position, row in enumerate(rows_of(data, "kernels"), start=1):
                try:
                    kernel = validate(Summary, row)
                    kernels[kernel["id"]] = kernel
                except BadInput as error:
                    message = f"{part.address}, kernel {position}: {error}"
                    self._recorder.write("failure", message=message)
            if not kernels:
                raise BadInput("it lists no kernels")
        except BadInput as error:
            raise FetchError(f"cannot read {part.address}: {error}") from None
        return list(kernels.values())

    def _list_collections(self) -> list[int]:
        """Those that are listed, and all that were known: the list may be missing, or a part."""
        reply = self._client.get("collections", "/collections", parse=True, absent=NO_SUCH_LIST)
        self._recorder.capture(COLLECTIONS, {"list": reply.part})
        numbers = set(self._collections)
        with suppress(BadInput):  # reported when it is loaded
            numbers |= listed_collections(reply.data)
        self._recorder.note(collections=sorted(numbers))
        return sorted(numbers)

    def _kernel(self, kernel: Summary) -> Iterable[Part]:
        number, count = kernel["id"], kernel.get("submission_count")
        definition = self._client.get("kernel", f"/kernels/{number}")
        target = f"/submissions?kernel_id={number}&limit={WINDOW}"
        window = self._client.get("window", target, absent=[CLOSED])
        with suppress(BadInput):  # reported when it is loaded
            self._learn_stacks(rows_of(window.data, "submissions"))
        boards = self._boards("kernel", number, kernel["gpu_types"])
        parts = {"kernel": definition.part, "window": window.part, **boards}
        self._recorder.capture(
            f"kernel/{number}", parts, kernel_id=number, name=kernel["name"], submission_count=count
        )
        return parts.values()

    def _collection(self, number: int, gpus: list[str]) -> Iterable[Part]:
        boards = self._boards("collection", number, gpus)
        self._recorder.capture(f"collection/{number}", boards, collection_id=number)
        return boards.values()

    def _boards(self, kind: str, number: int, gpus: list[str]) -> dict[str, Part]:
        parts = {}
        for gpu, stack in product(gpus, self._stacks):
            query = f"?evaluation_stack_version={quote(stack, safe='')}"
            target = _board_path(kind, number, gpu) + query
            reply = self._client.get(f"{kind} board", target, absent=NO_SUCH_BOARD)
            parts[f"board/{quote(gpu, safe='')}/{stack}"] = reply.part
        return parts


def _board_path(kind: str, number: int, gpu: str) -> str:
    return f"/leaderboard/{kind}/{number}/{quote(gpu, safe='')}"
