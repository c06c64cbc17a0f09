"""The requests that one ingest makes."""

from collections.abc import Iterable, Iterator

import requests

STACKS = ("v1.0", "v1.1")
COLLECTIONS = (1, 2, 3, 4)


def definitions(kernel_ids: Iterable[int]) -> list[str]:
    return [f"/kernels/{number}" for number in kernel_ids]


def windows(kernel_ids: Iterable[int]) -> list[str]:
    return [f"/submissions?kernel_id={number}&limit=50" for number in kernel_ids]


def boards(kind: str, numbers: Iterable[int]) -> list[str]:
    return [
        f"/leaderboard/{kind}/{number}/B200?evaluation_stack_version={stack}"
        for number in numbers
        for stack in STACKS
    ]


def all_targets(kernel_ids: list[int]) -> list[str]:
    """Those that follow from the list of kernels."""
    of_kernels = definitions(kernel_ids) + windows(kernel_ids) + boards("kernel", kernel_ids)
    return of_kernels + boards("collection", COLLECTIONS)


class Api:
    def __init__(self, url: str) -> None:
        self._url = url
        self._session = requests.Session()
        # kernelrank does not scan the environment for proxies on every request either.
        self._session.trust_env = False

    def get(self, targets: Iterable[str]) -> Iterator[requests.Response]:
        for target in targets:
            response = self._session.get(self._url + target, timeout=20)
            response.raise_for_status()
            yield response

    def kernel_ids(self) -> list[int]:
        [response] = self.get(["/kernels"])
        return [kernel["id"] for kernel in response.json()["data"]["kernels"]]
