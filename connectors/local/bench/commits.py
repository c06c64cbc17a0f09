"""Which spellings name one commit."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from connectors.errors import BadInput

HEX = re.compile("[0-9a-fA-F]{4,64}")
ABBREVIATED = 7
WHOLE = 40


def spelled(commit: str) -> str:
    """A hash in lower case. Any other name, such as a tag, stays as it is."""
    return commit.lower() if HEX.fullmatch(commit) else commit


def is_hash(commit: str) -> bool:
    return len(commit) >= ABBREVIATED and bool(HEX.fullmatch(commit))


def is_same_commit(one: str, other: str) -> bool:
    """Only a hash may be cut short: v1.2 is not v1.20, nor the build 1000 the build 1000000. The
    warehouse has this rule as a macro of the same name."""
    short, long = sorted((spelled(one), spelled(other)), key=len)
    return short == long or (
        long.startswith(short)
        and bool(HEX.fullmatch(short))
        and is_hash(long)
        and (is_hash(short) or len(long) >= WHOLE or not long.isdigit())
    )


def longest_spellings(commits: Iterable[str]) -> dict[str, str]:
    """For each of the commits, its longest spelling among them."""
    ordered, spellings = sorted(set(commits)), {}
    for index, commit in enumerate(ordered):
        end = bisect_right(ordered, commit, index, key=itemgetter(slice(len(commit))))
        same = [each for each in ordered[index:end] if is_same_commit(each, commit)]
        if others := [each for each in same if not same[-1].startswith(each)]:
            raise BadInput(
                f"the commit {commit} may be {others[0]} or {same[-1]}. "
                "Give more of its characters."
            )
        spellings[commit] = same[-1]
    return spellings
