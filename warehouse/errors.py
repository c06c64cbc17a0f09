class WarehouseError(Exception):
    """A fault whose message is fit to show a user as it is."""


class UnreadableWarehouse(WarehouseError):
    """A file that DuckDB cannot open."""


class BadArgument(WarehouseError, ValueError):
    """An argument that is wrong whatever the warehouse holds."""
