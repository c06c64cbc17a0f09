"""The names to offer in place of one that fits nothing."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import islice

from warehouse.errors import WarehouseError
from warehouse.wording import visible

SHOWN_SUGGESTIONS = 5
SUGGESTED = 0.6
"""The least similarity at which a name is worth offering."""


def suggestions(typed: str, names: Iterable[str]) -> str:
    """The end of a sentence that refuses a name: the likeliest ones meant, or nothing."""
    return offer(similar_names(typed, names))


def similar_names(typed: str, names: Iterable[str]) -> list[str]:
    """Best first. A name is also compared by its parts, since people type only part of one."""
    words = words_of(typed)
    matcher = SequenceMatcher(b="".join(words), autojunk=False)

    def likeness(name: str) -> tuple[float, float]:
        own = words_of(name)
        parts = [own[start : start + len(words)] for start in range(len(own))]
        ratios = []
        for part in (own, *parts):
            matcher.set_seq1("".join(part))
            ratios.append(matcher.ratio() if matcher.quick_ratio() >= SUGGESTED else 0)
        return max(ratios), ratios[0]

    scores = {name: likeness(name) for name in names} if words else {}
    close = [name for name, (best, _) in scores.items() if best >= SUGGESTED]
    return sorted(close, key=lambda name: scores[name], reverse=True)


def offer(names: Iterable[str]) -> str:
    lines = "".join(f"\n  {visible(name)}" for name in islice(names, SHOWN_SUGGESTIONS))
    return lines and f". Did you mean:{lines}"


def choice_needed(cause: str, choices: Iterable[str]) -> WarehouseError:
    """An error that lists every choice, if there is any."""
    listed = "".join(f"\n  {visible(choice)}" for choice in choices)
    return WarehouseError(f"{cause}. Name one of:{listed}" if listed else cause)


def words_of(text: str) -> list[str]:
    """Without case, separators or leading zeros."""
    return [word.lstrip("0") or "0" for word in re.findall(r"[^\W_]+", text.casefold())]
