"""Find the sitting that a user means by HOST@COMMIT."""

from collections.abc import Iterable

from connectors.errors import BadInput
from connectors.local.bench.commits import is_same_commit
from connectors.local.bench.planning import state_of
from connectors.local.imports import SOURCE, Import, SittingState, suffix_of


def sitting_named(typed: str, current: Iterable[Import]) -> list[Import]:
    """One or none. The plain commit means its plain sitting, if it has one."""
    host, _, name = typed.rpartition("@")
    own = [
        held for held in current if held.sitting and host in (held.name, f"{SOURCE}/{held.name}")
    ]
    fitting = [held for held in own if state_of(held).name == name] or [
        held for held in own if _fits(name, state_of(held))
    ]
    if len({state_of(held).short_name for held in fitting}) == 1:
        fitting = [held for held in fitting if state_of(held).kind == "plain"] or fitting
    if len(fitting) > 1:
        first, second = (state_of(held).name for held in fitting[:2])
        raise BadInput(
            f"{typed!r} fits {len(fitting):,} sittings, such as {host}@{first} and "
            f"{host}@{second}. Name one."
        )
    return fitting


def _fits(typed: str, state: SittingState) -> bool:
    commit = typed.removesuffix(suffix_of(state.kind))
    return is_same_commit(commit, state.commit or state.short_name)
