"""KernelBench's baseline timings, read from its git history."""

from connectors.batch import Connector
from connectors.kernelbench.normalize import normalize
from connectors.kernelbench.run_manifests import UPSTREAM
from connectors.rows import Credit

CONNECTOR = Connector(
    "kernelbench",
    Credit("KernelBench", "Scaling Intelligence Lab, Stanford University", UPSTREAM, "MIT"),
    normalize,
)
