"""Users' own timings, evaluations and traces."""

from connectors.batch import Connector
from connectors.local.imports import SOURCE
from connectors.local.normalize import normalize
from connectors.rows import Credit

CONNECTOR = Connector(
    SOURCE,
    Credit("Local imports", "this data folder's users", "", "their owners' own"),
    normalize,
)
