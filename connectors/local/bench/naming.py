"""Find the sitting that a user means by HOST@COMMIT."""

from collections.abc import Iterable

from connectors.errors import BadInput
from connectors.local.bench.commits import is_same_commit
from connectors.local.bench.planning import DIRTY, PULL_REQUEST
from connectors.local.imports import SOURCE, Import


def sitting_named(typed: str, current: Iterable[Import]) -> list[Import]:
    """One or none. The plain commit means its plain sitting, if it has one."""
    host, _, name = typed.rpartition("@")
    own = [(h, h.sitting) for h in current if h.sitting and host in (h.name, f"{SOURCE}/{h.name}")]
    stem = _stem(name)
    found = [held for held, state in own if state.name == name] or [
        held
        for held, state in own
        if stem and state.name.endswith(name.removeprefix(stem))
        if (known := (state.commit or state.name).lower()).startswith(stem.lower())
        or is_same_commit(known, stem.lower())
    ]
    if len({held.sitting and (_stem(held.sitting.name)) for held in found}) == 1:
        found = [held for held in found if _stem(held.full_name) == held.full_name] or found
    if len(found) > 1:
        raise BadInput(
            f"{typed!r} fits {len(found):,} sittings, such as {found[0].full_name} and "
            f"{found[1].full_name}. Name one."
        )
    return found


def _stem(name: str) -> str:
    return name.removesuffix(DIRTY).removesuffix(PULL_REQUEST)
