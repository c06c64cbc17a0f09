"""Find the two sides of a comparison. A gate must not guess, so a name has to be exact."""

from typing import NamedTuple

from warehouse.analysis.hosts import find_target
from warehouse.catalog import statement
from warehouse.errors import WarehouseError
from warehouse.schema import Connection
from warehouse.suggestions import choice_needed, suggestions

_EAGER = "torch"
_KINDS = "host, evaluation or trace"


class Side(NamedTuple):
    kind: str
    """host, evaluation, trace, or table for a framework's version on a system."""
    prefix: str
    name: str
    shown_name: str
    implementations: list[str]
    gpus: list[str]
    newest_of: str | None
    """The machine whose name stands for this sitting."""
    implementation: str | None = None
    """The one that was chosen, if any."""

    @property
    def label(self) -> str:
        return self.qualified(self.shown_name)

    @property
    def origin(self) -> str:
        return f"{self.prefix}/{self.name}"

    @property
    def full_name(self) -> str:
        return self.qualified(self.origin)

    def answers_to(self, typed: str, prefix: str = "") -> bool:
        names = filter(None, (self.name, self.newest_of))
        return any(self.qualified(prefix + name) == typed for name in names)

    def qualified(self, name: str) -> str:
        return name if self.implementation is None else f"{name}:{self.implementation}"


def _every_side(connection: Connection) -> list[Side]:
    imported = connection.execute("FROM imports WHERE kind IN ('eval', 'trace')").fetchall()
    found = connection.execute(statement("compare_sides"), {"with_imported": bool(imported)})
    whole = [Side(*row) for row in found.fetchall()]
    return whole + [
        side._replace(implementation=each) for side in whole for each in side.implementations
    ]


def find_side(connection: Connection, typed: str, kind: str) -> Side:
    return _find(connection, typed, [side for side in _every_side(connection) if side.kind == kind])


def find_sides(connection: Connection, base: str, new: str) -> tuple[Side, Side]:
    sides = _every_side(connection)
    first, second = _find(connection, base, sides), _find(connection, new, sides)
    if (first.kind == "table") != (second.kind == "table"):
        table, other = (first, second) if first.kind == "table" else (second, first)
        raise WarehouseError(
            f"{table.label!r} is a framework's version on a system, and shares no workload with "
            f"the {other.kind} {other.label!r}. Name two such versions, which `kernelrank hosts` "
            "lists."
        )
    return _narrowed(first, second), _narrowed(second, first)


def find_cards(connection: Connection, typed: str, sides: tuple[Side, Side]) -> list[str]:
    """The cards that `typed` names, as each side spells them."""
    cards = []
    for side in sides:
        named = {"typed": typed, "cards": side.gpus}
        found = connection.execute(statement("compare_cards"), named).fetchall()
        if not found:
            raise choice_needed(f"{side.shown_name!r} has no result on {typed!r}", side.gpus)
        cards += [card for (card,) in found]
    return cards


def _find(connection: Connection, typed: str, sides: list[Side]) -> Side:
    found = [side for side in sides if side.answers_to(typed, f"{side.prefix}/")] or [
        side for side in sides if side.answers_to(typed)
    ]
    if not found and "@" in typed:
        machine, sitting, chosen = find_target(connection, typed)
        wanted = machine.source, sitting and sitting.sitting_id
        own = [side for side in sides if (side.prefix, side.name) == wanted]
        if not (found := [side for side in own if side.implementation == chosen]):
            raise choice_needed(f"{typed!r} has no result", [side.label for side in own])
    if len(found) == 1:
        return found[0]
    if found:
        raise choice_needed(f"{typed!r} has several meanings", [side.full_name for side in found])
    name, _, implementation = typed.rpartition(":")
    whole = [side for side in sides if side.implementation is None]
    named = {s.origin for s in whole if s.answers_to(name) or s.answers_to(name, f"{s.prefix}/")}
    if parts := [side.label for side in sides if side.implementation and side.origin in named]:
        raise choice_needed(f"{name!r} has no implementation {implementation!r}", parts)
    alike = [side for side in sides if (side.implementation is None) != (":" in typed)]
    names = [side.label for side in alike if "@" not in side.name]
    names += [side.qualified(side.newest_of) for side in alike if side.newest_of]
    # A source's prefix is no part of the names, and would make every one of them look unlike.
    prefixes = (f"{side.prefix}/" for side in whole if side.kind == "table")
    bare = typed.removeprefix(next(filter(typed.startswith, prefixes), ""))
    hint = suggestions(bare, names) or ". `kernelrank hosts` lists them."
    kinds = "framework's version on a system" if bare.count("/") > 1 else _KINDS
    raise WarehouseError(f"no {kinds} is called {typed!r}{hint}")


def _narrowed(side: Side, other: Side) -> Side:
    """Against anything but another bare host, a bare host stands for one implementation."""
    if not _is_bare_host(side) or _is_bare_host(other) or other.kind == "trace":
        return side
    wanted = _EAGER if other.kind == "evaluation" else other.implementation
    fitting = [wanted] if wanted in side.implementations else side.implementations
    if len(fitting) > 1:
        labels = [side._replace(implementation=each).label for each in side.implementations]
        raise choice_needed(f"{side.shown_name!r} has several implementations", labels)
    return side._replace(implementation=fitting[0])


def _is_bare_host(side: Side) -> bool:
    return side.kind == "host" and side.implementation is None
