"""Spell the stored cards, data types and operations in today's vocabulary.

Every command imports this and few call it, so what is slow to import is imported late.
"""

from connectors.vocabulary.dtypes import dtype_of
from connectors.vocabulary.families import FAMILIES
from warehouse.catalog import statement
from warehouse.schema import Connection
from warehouse.script import insert_rows


def spell(connection: Connection) -> None:
    """Always from all the stored rows, so that a better vocabulary corrects old ones too."""
    for table, rows in _spelled(connection).items():
        connection.execute(f"TRUNCATE {table}")
        insert_rows(connection, table, rows)


def is_misspelled(connection: Connection) -> bool:
    spelled = _spelled(connection).items()
    return any(
        {*map(repr, rows)} != {*map(repr, connection.table(table).fetchall())}
        for table, rows in spelled
    )


def _spelled(connection: Connection) -> dict[str, list[tuple[object, ...]]]:
    from connectors.vocabulary.cards import card_of
    from pipelines.etl import shaping

    cards, dtypes, operations = (
        connection.execute(statement(f"stated_{names}")).fetchall()
        for names in ("cards", "dtypes", "operations")
    )
    return {
        "card_spellings": [(name, *card_of(name)) for (name,) in cards if name is not None],
        "dtype_spellings": [(name, dtype_of(name)) for (name,) in dtypes if name is not None],
        "operation_families": [(*row[:2], _family(*row)) for row in operations],
        "shape_dimensions": shaping.dimensions(),
        "workload_shapes": list(shaping.workload_shapes(connection)),
        "block_shapes": list(shaping.block_shapes(connection)),
    }


def _family(source: str, operation: str, stated: str | None) -> str | None:
    from pipelines.sources import IMPORTS, SOURCES

    # Any source may know the name of what a user has timed.
    found = [
        each.connector.family_of(operation, None) for each in SOURCES if source == IMPORTS.name
    ]
    found += [s.connector.family_of(operation, stated) for s in SOURCES if source in s.row_sources]
    return next((family for family in found if family in FAMILIES), None)
