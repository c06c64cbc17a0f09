"""Find what a person means by a name that they typed from memory."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import click

from pipelines.cli.terminal import table
from warehouse.suggestions import offer, similar_names, words_of
from warehouse.wording import and_more, visible

SHOWN_CANDIDATES = 20
NEAR_MISS = 0.8
"""The least similarity, as difflib measures it, at which a name counts as mistyped."""


class Candidate(NamedTuple):
    number: int | None
    """The id that also names it."""
    name: str
    aliases: Sequence[str] = ()
    source: str = ""
    """Typed before a slash, it tells namesakes of different sources apart."""


def choose(typed: str, candidates: Sequence[Candidate], noun: str) -> int:
    """The position of the one candidate that fits best. Fails with the list if several do."""
    source, _, rest = typed.strip().partition("/")
    if rest and (own := [n for n, each in enumerate(candidates) if each.source == source]):
        return own[choose(rest, [candidates[n] for n in own], noun)]
    tests = _tests(typed.strip())
    for fits in tests:
        if found := [position for position, each in enumerate(candidates) if fits(each)]:
            break
    else:
        found = _near_misses(typed, candidates)
        if len(found) == 1:
            name = visible(candidates[found[0]].name)
            click.echo(f"No {noun} is called {typed!r}; showing {name}.", err=True)
    if not found:
        owners = {name: each.name for each in candidates for name in (*each.aliases, each.name)}
        similar = dict.fromkeys(owners[name] for name in similar_names(typed, owners))
        raise click.ClickException(f"no {noun} has a name or id like {typed!r}{offer(similar)}")
    if len(found) > 1:
        # The tests that remain are the more forgiving ones.
        looser = [n for fits in tests for n, each in enumerate(candidates) if fits(each)]
        fitting = [candidates[n] for n in dict.fromkeys(found + looser)]
        is_mixed = len({each.source for each in fitting}) > 1
        listed = [(c.number, f"{c.source}/" * is_mixed + c.name) for c in fitting]
        partly = f", and {len(listed) - len(found):,} more in part" * (len(listed) > len(found))
        listing = table(["id", noun], listed[:SHOWN_CANDIDATES], ["id"])
        raise click.ClickException(
            f"{typed!r} fits {len(found):,} {noun}s{partly}. "
            f"Name one in full, or by its id:\n{listing}{and_more(len(listed) - SHOWN_CANDIDATES)}"
        )
    return found[0]


def _tests(typed: str) -> Iterator[Callable[[Candidate], bool]]:
    """From the strictest to the most forgiving."""
    yield lambda each: each.number is not None and str(each.number) == typed
    yield lambda each: each.name.strip() == typed
    if words := words_of(typed):
        joined = "".join(words)
        yield lambda each: words_of(each.name) == words
        yield lambda each: any("".join(name) == joined for name in _names(each))
        yield lambda each: any(set(words) <= set(name) for name in _names(each))
        yield lambda each: any(_has_fragments(name, words) for name in _names(each))


def _has_fragments(name: list[str], words: list[str]) -> bool:
    """Part of a word will do, but not part of a number: 1 is not 19."""
    return _numbers(words) <= _numbers(name) and all(
        word in (name if word.isdecimal() else "".join(name)) for word in words
    )


def _near_misses(typed: str, candidates: Sequence[Candidate]) -> list[int]:
    words = words_of(typed)
    # Names that differ in a number are different things, however alike they look.
    numbers = _numbers(words)
    return [
        position
        for position, each in enumerate(candidates)
        if words
        and any(
            numbers <= _numbers(name)
            and SequenceMatcher(None, "".join(words), "".join(name)).ratio() >= NEAR_MISS
            for name in _names(each)
        )
    ]


def _names(candidate: Candidate) -> list[list[str]]:
    return [words_of(name) for name in (candidate.name, *candidate.aliases)]


def _numbers(words: list[str]) -> set[str]:
    return {number.lstrip("0") for number in re.findall(r"\d+", " ".join(words))}
