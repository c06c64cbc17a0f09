"""Commits that an amendment or a rebase abandoned leave the history, and may come back."""

from collections.abc import Iterable, Iterator, Mapping

from connectors.local.bench.checkout import Place
from connectors.local.imports import Import


def follow_main_branch(held: Iterable[Import], places: Mapping[str, Place]) -> Iterator[Import]:
    """The new states of the sittings that change."""
    for each in held:
        if not (each.sitting and (place := places.get(each.sitting.commit or ""))):
            continue
        state = each.sitting.model_copy()
        if state.is_history and place.is_abandoned:
            base = place.base or place
            state.base_commit, state.base_committed_at, state.base_position = base[:3]
        elif state.is_abandoned and place.is_on_main:
            state.base_commit = state.base_committed_at = state.base_position = None
        else:
            continue
        state.is_history, state.is_abandoned = not place.is_abandoned, place.is_abandoned
        yield each.model_copy(update={"sitting": state})
