"""Which spellings name one commit."""

import re
from collections import defaultdict
from collections.abc import Iterable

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
    """The build 1000 is not the build 10000, so a very short name abbreviates only a whole hash."""
    short, long = sorted((one, other), key=len)
    return short == long or (
        long.startswith(short)
        and bool(HEX.fullmatch(short) and HEX.fullmatch(long))
        and (len(short) >= ABBREVIATED or len(long) >= WHOLE)
    )


def longest_spellings(commits: Iterable[str], known: Iterable[str] = ()) -> dict[str, str]:
    """For each of the commits, its longest spelling among them and the known ones."""
    commits, alike = set(commits), defaultdict(list)
    for commit in sorted({*commits, *known}, key=lambda each: (-len(each), each)):
        if HEX.fullmatch(commit):
            alike[commit[:4]].append(commit)
    spellings = {}
    for commit in commits:
        same = [each for each in alike[commit[:4]] if is_same_commit(each, commit)] or [commit]
        if others := [each for each in same if not same[0].startswith(each)]:
            raise BadInput(
                f"the commit {commit} may be {same[0]} or {others[0]}. Give more of its characters."
            )
        spellings[commit] = same[0]
    return spellings
