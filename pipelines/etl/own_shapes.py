"""Apply a user's rules to the benchmarks that they have imported."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import map_reduce

from connectors.errors import BadInput
from connectors.local.shapes import Rule
from connectors.measurements.cases import parameters_of
from connectors.vocabulary.shapes import Shape
from warehouse.catalog import statement
from warehouse.schema import Connection


class Fit(NamedTuple):
    rule: Rule
    shapes: dict[str, Shape]
    """By workload digest."""
    faults: list[str]
    """One for each case that gets no shape."""


def fit(connection: Connection, rules: Sequence[Rule]) -> list[Fit]:
    """A case belongs to the first rule that covers it."""
    fits = [Fit(rule, {}, []) for rule in rules]
    by_name = map_reduce(fits, lambda each: each.rule.operation)
    query = statement("import_benchmark_cases")
    cases = connection.execute(query, [[*by_name]]).fetchall() if rules else []
    for operation, digest, detail, *stated in cases:
        parameters = parameters_of(*stated)
        for rule, shapes, faults in by_name[operation]:
            try:
                if not rule.covers(parameters):
                    continue
                shapes[digest] = rule.shape_of(parameters)._replace(detail=detail)
            except BadInput as error:
                faults.append(str(error))
            break
    return fits


def held_fits(connection: Connection) -> list[tuple[str, Fit]]:
    """Each with its import's name, those of the newest import first."""
    held = connection.execute(statement("import_shape_rules")).fetchall()
    fits = fit(connection, [Rule(*rule) for _, *rule in held])
    return [(name, each) for (name, *_), each in zip(held, fits, strict=True)]


def own_shapes(connection: Connection) -> Iterator[tuple[tuple[str, str], Shape]]:
    """By operation and workload digest."""
    for _, (rule, shapes, _) in held_fits(connection):
        yield from (((rule.operation, digest), shape) for digest, shape in shapes.items())
