"""Archive the leaderboard: each kernel with its window and boards, then the collection boards."""

import logging
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from connectors.errors import BadInput, FetchError
from connectors.http import Client, Patience
from connectors.journal import Part, Recorder
from connectors.parsing import validate
from connectors.sol_execbench.boards import NO_SUCH_BOARD
from connectors.sol_execbench.collection import COLLECTIONS, NO_SUCH_LIST, listed_collections
from connectors.sol_execbench.replies import SUMMARY, WINDOW, Summary, data_of, rows_of
from connectors.sol_execbench.window import CLOSED
from connectors.workers.progress import with_progress

log = logging.getLogger("kernelrank")

KNOWN_STACKS = ("v1.0", "v1.1")
KNOWN_COLLECTIONS = (1, 2, 3, 4)
MAX_STACKS = 32


def fetch(recorder: Recorder, base_url: str, delay: float, patience: Patience) -> None:
    with closing(Client(recorder, base_url, delay, patience, data_of)) as client:
        stacks = Stacks(recorder)
        waiting = _carried(recorder, "waiting", ())
        known = _carried(recorder, "collections", KNOWN_COLLECTIONS)
        kernels = _list_kernels(client, recorder)
        gpus = sorted({gpu for kernel in kernels for gpu in kernel["gpu_types"]})
        if gpus:
            # Without a stack named, a board tells which one is current.
            probe = client.get(
                "board", _board_path("kernel", kernels[0]["id"], gpus[0]), parse=True
            )
            recorder.capture("current-stack", {"board": probe.part})
            stacks.learn([probe.data])
            if isinstance(probe.data, dict):
                recorder.note(current_stack=probe.data.get("evaluation_stack_version"))
        captures: dict[str, Callable[[], Iterable[Part]]] = {
            f"kernel/{kernel['id']}": partial(_capture_kernel, client, recorder, kernel, stacks)
            for kernel in kernels
        } | {
            f"collection/{n}": partial(_capture_collection, client, recorder, n, gpus, stacks)
            for n in _list_collections(client, recorder, known)
        }
        _take_turns(recorder, captures, waiting)


def _carried(recorder: Recorder, fact: str, at_first: Iterable[Any]) -> list[Any]:
    """The last fetch's list. It is noted at once, so that a fetch that ends early passes it on."""
    items = list(recorder.previous.facts.get(fact, at_first) if recorder.previous else at_first)
    recorder.note(**{fact: items})
    return items


def _take_turns(
    recorder: Recorder, captures: dict[str, Callable[[], Iterable[Part]]], waiting: list[str]
) -> None:
    """What a fetch did not reach, or was throttled on, goes first in the next.

    What failed in another way has had its turn. At the front, a few kernels that always fail
    would pass for a service that is down.
    """
    order = [scope for scope in dict.fromkeys([*waiting, *captures]) if scope in captures]
    served = set()
    try:
        for scope in with_progress(order, "sol-execbench: fetching"):
            if all(part.status != HTTPStatus.TOO_MANY_REQUESTS for part in captures[scope]()):
                served.add(scope)
        log.info("sol-execbench: %d kernels and collections fetched", len(order))
    finally:
        recorder.note(waiting=[scope for scope in order if scope not in served])


class Stacks:
    """Every evaluation stack heard of, in this ingest or an earlier one."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.names: list[str] = _carried(recorder, "stacks", KNOWN_STACKS)

    def learn(self, rows: Iterable[Any]) -> None:
        for row in rows:
            name = row.get("evaluation_stack_version") if isinstance(row, dict) else None
            if name and isinstance(name, str) and name not in self.names:
                if len(self.names) >= MAX_STACKS:
                    message = (
                        f"more than the limit of {MAX_STACKS} evaluation stacks; "
                        f"the boards of {name!r:.40} are not read"
                    )
                    self._recorder.write("failure", message=message)
                    return
                self.names.append(name)
                self._recorder.note(stacks=self.names)


def _list_kernels(client: Client, recorder: Recorder) -> list[Summary]:
    part, data, *_ = client.get("list", "/kernels", parse=True)
    recorder.capture("kernels", {"list": part})
    kernels: dict[int, Summary] = {}
    try:
        if part.error:
            raise BadInput(part.error)
        for position, row in enumerate(rows_of(data, "kernels"), start=1):
            try:
                kernel = validate(SUMMARY, row)
                kernels[kernel["id"]] = kernel
            except BadInput as error:
                recorder.write("failure", message=f"{part.address}, kernel {position}: {error}")
        if not kernels:
            raise BadInput("it lists no kernels")
    except BadInput as error:
        raise FetchError(f"cannot read {part.address}: {error}") from None
    return list(kernels.values())


def _list_collections(client: Client, recorder: Recorder, known: Iterable[int]) -> list[int]:
    """Those that are listed, and all that were known: the list may be missing, or only a part."""
    part, data, *_ = client.get("collections", "/collections", parse=True, absent=NO_SUCH_LIST)
    recorder.capture(COLLECTIONS, {"list": part})
    numbers = set(known)
    with suppress(BadInput):  # reported when it is loaded
        numbers |= listed_collections(data)
    recorder.note(collections=sorted(numbers))
    return sorted(numbers)


def _capture_kernel(
    client: Client, recorder: Recorder, kernel: Summary, stacks: Stacks
) -> Iterable[Part]:
    number = kernel["id"]
    definition = client.get("kernel", f"/kernels/{number}")
    target = f"/submissions?kernel_id={number}&limit={WINDOW}"
    window = client.get("window", target, absent=[CLOSED])
    if isinstance(window.data, dict) and isinstance(window.data.get("submissions"), list):
        stacks.learn(window.data["submissions"])
    boards = _boards(client, "kernel", number, kernel["gpu_types"], stacks.names)
    parts = {"kernel": definition.part, "window": window.part, **boards}
    recorder.capture(
        f"kernel/{number}",
        parts,
        kernel_id=number,
        name=kernel["name"],
        submission_count=kernel.get("submission_count"),
    )
    return parts.values()


def _capture_collection(
    client: Client, recorder: Recorder, number: int, gpus: list[str], stacks: Stacks
) -> Iterable[Part]:
    boards = _boards(client, "collection", number, gpus, stacks.names)
    recorder.capture(f"collection/{number}", boards, collection_id=number)
    return boards.values()


def _board_path(kind: str, number: int, gpu: str) -> str:
    return f"/leaderboard/{kind}/{number}/{quote(gpu, safe='')}"


def _boards(
    client: Client, kind: str, number: int, gpus: list[str], stacks: list[str]
) -> dict[str, Part]:
    return {
        f"board/{quote(gpu, safe='')}/{stack}": client.get(
            f"{kind} board",
            f"{_board_path(kind, number, gpu)}?evaluation_stack_version={quote(stack, safe='')}",
            absent=NO_SUCH_BOARD,
        ).part
        for gpu in gpus
        for stack in stacks
    }
