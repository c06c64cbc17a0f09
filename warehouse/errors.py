class WarehouseError(Exception):
    """A fault whose message is fit to show a user as it is."""
