"""The code location: `dg dev` and deployments load this module."""

from pipelines.orchestration.nightly import build_definitions
from pipelines.settings import Settings

defs = build_definitions(Settings())
