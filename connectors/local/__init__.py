"""Users' own timings, evaluations, traces and benchmarks."""

from connectors.batch import Connector
from connectors.local import imports
from connectors.local.normalize import normalize
from connectors.rows import Credit
from connectors.source import Source

CONNECTOR = Connector(
    imports.SOURCE,
    Credit("Local imports", "this data folder's users", "", "their owners' own"),
    normalize,
)
SOURCE = Source(CONNECTOR)
