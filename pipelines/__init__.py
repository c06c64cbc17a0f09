"""Settings and sources, the steps, their Dagster definitions, and the command line."""

import kernelrank._moved  # noqa: F401
