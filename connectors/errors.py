class ConnectorError(Exception):
    """A fault whose message is fit to show a user as it is."""


class BadInput(ConnectorError):
    """A reply, file or record that cannot be read."""


class FetchError(ConnectorError):
    """A source that cannot be reached."""


class ArchiveError(ConnectorError):
    """An archive that is damaged, or that a newer release wrote."""
