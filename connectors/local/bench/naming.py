"""Find the sitting that a user means by HOST@COMMIT."""

from collections.abc import Iterable

from connectors.errors import BadInput
from connectors.local.bench.commits import HEX, is_hash, is_same_commit, spelled
from connectors.local.bench.planning import state_of, stem_of
from connectors.local.imports import SOURCE, Import


def sitting_named(typed: str, current: Iterable[Import]) -> list[Import]:
    """One or none. The plain commit means its plain sitting, if it has one."""
    host, _, name = typed.rpartition("@")
    stem = stem_of(name)
    own = {
        held.sitting.name: held
        for held in current
        if held.sitting and host in (held.name, f"{SOURCE}/{held.name}")
    }
    fitting = [
        each
        for each, held in own.items()
        if each.endswith(name.removeprefix(stem)) and _fits(stem, state_of(held).commit or each)
    ]
    stems = {*map(stem_of, fitting)}
    if name in own:
        fitting = [name]
    elif len(stems) == 1 and stems <= {*fitting}:
        fitting = [*stems]
    if len(fitting) > 1:
        raise BadInput(
            f"{typed!r} fits {len(fitting):,} sittings, such as {host}@{fitting[0]} and "
            f"{host}@{fitting[1]}. Name one."
        )
    return [own[each] for each in fitting]


def _fits(typed: str, held: str) -> bool:
    """Only a hash may be cut short, so that v1 never removes v1.2."""
    typed = spelled(typed)
    is_start = bool(HEX.fullmatch(typed)) and is_hash(held) and held.startswith(typed)
    return is_start or is_same_commit(typed, held)
