"""Find the two sides of a comparison. A gate must not guess, so a name has to be exact."""

from typing import NamedTuple

import click

from pipelines.cli.matching import suggestions
from pipelines.etl.text import visible
from warehouse.catalog import statement
from warehouse.schema import Connection

_EAGER = "torch"


class Side(NamedTuple):
    kind: str
    """host, evaluation or trace."""
    prefix: str
    name: str
    implementations: list[str]
    implementation: str | None = None
    """The one that was chosen, if any."""

    @property
    def label(self) -> str:
        return self.name if self.implementation is None else f"{self.name}:{self.implementation}"

    @property
    def full_name(self) -> str:
        return f"{self.prefix}/{self.label}"


def find_sides(connection: Connection, base: str, new: str) -> tuple[Side, Side]:
    whole = [Side(*row) for row in connection.execute(statement("compare_sides")).fetchall()]
    sides = whole + [
        side._replace(implementation=each) for side in whole for each in side.implementations
    ]
    first, second = _find(base, sides), _find(new, sides)
    return _narrowed(first, second), _narrowed(second, first)


def _find(typed: str, sides: list[Side]) -> Side:
    found = [side for side in sides if side.full_name == typed] or [
        side for side in sides if side.label == typed
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise _refusal(f"{typed!r} has several meanings", [side.full_name for side in found])
    name, _, implementation = typed.rpartition(":")
    if parts := [s.label for s in sides if s.implementation and name in _names(s)]:
        raise _refusal(f"{name!r} has no implementation {implementation!r}", parts)
    names = [side.label for side in sides if (side.implementation is None) != (":" in typed)]
    hint = suggestions(typed, names) or ". `kernelrank hosts` lists them."
    raise click.ClickException(f"no host, evaluation or trace is called {typed!r}{hint}")


def _names(side: Side) -> tuple[str, str]:
    return side.name, f"{side.prefix}/{side.name}"


def _narrowed(side: Side, other: Side) -> Side:
    """Against anything but another bare host, a bare host stands for one implementation."""
    if not _is_bare_host(side) or _is_bare_host(other) or other.kind == "trace":
        return side
    wanted = _EAGER if other.kind == "evaluation" else other.implementation
    fitting = [wanted] if wanted in side.implementations else side.implementations
    if len(fitting) > 1:
        labels = [side._replace(implementation=each).label for each in side.implementations]
        raise _refusal(f"{side.name!r} has several implementations", labels)
    return side._replace(implementation=fitting[0])


def _is_bare_host(side: Side) -> bool:
    return side.kind == "host" and side.implementation is None


def _refusal(cause: str, choices: list[str]) -> click.ClickException:
    listed = "".join(f"\n  {visible(choice)}" for choice in choices)
    return click.ClickException(f"{cause}. Name one of:{listed}")
