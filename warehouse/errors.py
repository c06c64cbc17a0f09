class WarehouseError(Exception):
    """A fault whose message is fit to show a user as it is."""


class UnreadableWarehouse(WarehouseError):
    """A file that DuckDB cannot open."""
