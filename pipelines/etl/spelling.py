"""Spell the stored cards, data types and operations in today's vocabulary.

Every command imports this and few call it, so what is slow to import is imported late.
"""

from connectors.vocabulary.dtypes import dtype_of
from connectors.vocabulary.families import FAMILIES, stated_family
from warehouse import spellings
from warehouse.schema import Connection, transaction


def spell(connection: Connection) -> None:
    """Always from all the stored rows, so that a better vocabulary corrects old ones too."""
    from connectors.vocabulary.cards import card_of

    with transaction(connection):
        spellings.fill(connection, "card_spellings", lambda name: (name, *card_of(name)))
        spellings.fill(connection, "dtype_spellings", lambda name: (name, dtype_of(name)))
        spellings.fill(connection, "operation_families", _with_family)


def _with_family(source: str, operation: str, stated: str | None) -> tuple[str, str, str | None]:
    from pipelines.sources import IMPORTS, SOURCES

    if source == IMPORTS.name:
        # Any source may know the name of what a user has timed.
        found = [each.connector.family_of(operation, None) for each in SOURCES]
        found.append(stated_family(operation, stated))
    else:
        owners = [each.connector for each in SOURCES if source in each.row_sources]
        found = [connector.family_of(operation, stated) for connector in owners]
    return source, operation, next((family for family in found if family in FAMILIES), None)
