"""Find the machine, sitting and implementation that a user means by HOST@COMMIT:IMPLEMENTATION."""

from collections.abc import Iterator
from typing import NamedTuple

from warehouse.catalog import statement
from warehouse.errors import WarehouseError
from warehouse.schema import Connection
from warehouse.suggestions import choice_needed, offer, suggestions
from warehouse.wording import visible


class Machine(NamedTuple):
    """What the sittings of one history share: an import's host, or Liger's ci."""

    source: str
    name: str
    label: str
    """What to type for it."""

    @property
    def full_name(self) -> str:
        return f"{self.source}/{self.name}"


class Sitting(NamedTuple):
    sitting_id: str
    host: str
    commit: str | None
    position: int
    is_history: bool
    short_name: str | None


class Target(NamedTuple):
    machine: Machine
    sitting: Sitting | None
    """None where only the machine was named."""
    implementation: str | None


def find_target(connection: Connection, typed: str) -> Target:
    """Takes HOST, SOURCE/HOST or a sitting's id, each with @COMMIT and :IMPLEMENTATION."""
    known = machines(connection)
    for name, commit, implementation in _readings(typed):
        if found := _named(connection, known, name):
            machine, sitting = found
            if commit is not None:
                sitting = _at_commit(connection, machine, commit)
            if implementation is not None:
                _require_implementation(connection, machine, implementation)
            return Target(machine, sitting, implementation)
    name = typed.partition("@")[0].partition(":")[0]
    hint = suggestions(name, [each.label for each in known]) or ". `kernelrank hosts` lists them."
    raise WarehouseError(f"no host is called {name!r}{hint}")


def machines(connection: Connection) -> list[Machine]:
    query = """
        SELECT source, machine,
            CASE WHEN is_import(source) AND count(*) OVER (PARTITION BY machine) = 1 THEN machine
                ELSE source || '/' || machine
            END
        FROM (SELECT DISTINCT source, machine FROM sittings) ORDER BY ALL
    """
    return [Machine(*row) for row in connection.execute(query).fetchall()]


def sittings_of(connection: Connection, machine: Machine) -> list[Sitting]:
    """Oldest first."""
    query = """
        SELECT sitting_id, host, "commit", "position", is_history, short_name
        FROM sittings WHERE source = ? AND machine = ? ORDER BY "position"
    """
    return [Sitting(*row) for row in connection.execute(query, machine[:2]).fetchall()]


def _readings(typed: str) -> Iterator[tuple[str, str | None, str | None]]:
    """As name, commit and implementation. The last may hold any character, as in cub::sum."""
    colons = [index for index, character in enumerate(typed) if character == ":"]
    for rest, implementation in [(typed, None), *((typed[:at], typed[at + 1 :]) for at in colons)]:
        yield rest, None, implementation
        name, at_sign, commit = rest.rpartition("@")
        if at_sign and ":" not in commit:
            yield name, commit, implementation


def _named(
    connection: Connection, known: list[Machine], name: str
) -> tuple[Machine, Sitting | None] | None:
    found = [m for m in known if m.full_name == name] or [m for m in known if m.name == name]
    if len(found) > 1:
        raise choice_needed(f"{name!r} has several meanings", [each.full_name for each in found])
    if found:
        return found[0], None
    # A sitting with a host of its own, as ci/0a62700-v0.6.4 is.
    for machine in known:
        host = name.removeprefix(f"{machine.source}/")
        if host.startswith(machine.name) and "@" not in host:
            for sitting in sittings_of(connection, machine):
                if sitting.host == host:
                    return machine, sitting
    return None


def _at_commit(connection: Connection, machine: Machine, typed: str) -> Sitting:
    """The newest sitting of the commit. COMMIT-dirty and COMMIT-pr stand beside it, and are meant
    by the plain commit only where that has no other. One without a commit goes by its date."""
    named = {"source": machine.source, "machine": machine.name, "typed": typed}
    rows = connection.execute(statement("sittings_at_commit"), named).fetchall()
    fitting = {commit: Sitting(*sitting) for commit, *sitting in rows}
    if len(fitting) > 1:
        choices = offer(f"{machine.label}@{each}" for each in fitting)
        raise WarehouseError(f"{typed!r} fits several commits of {machine.label!r}{choices}")
    if not fitting:
        known = (each.commit or each.short_name for each in sittings_of(connection, machine))
        names = list(dict.fromkeys(filter(None, known)))
        longer = [each for each in names if each.lower().startswith(typed.lower())]
        newest = f". Its newest is {visible(names[-1])}." if names else ""
        hint = offer(f"{machine.label}@{each}" for each in longer) if longer else newest
        raise WarehouseError(f"{machine.label!r} has no sitting at the commit {typed!r}{hint}")
    [sitting] = fitting.values()
    return sitting


def _require_implementation(connection: Connection, machine: Machine, name: str) -> None:
    query = """
        SELECT DISTINCT implementation FROM series
        WHERE source = ? AND machine = ? AND implementation IS NOT NULL ORDER BY ALL
    """
    names = [each for (each,) in connection.execute(query, machine[:2]).fetchall()]
    if name not in names:
        hint = suggestions(name, names) or offer(names)
        raise WarehouseError(f"{machine.label!r} has no implementation {name!r}{hint}")
