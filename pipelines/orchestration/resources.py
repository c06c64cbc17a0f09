"""The settings as a Dagster resource, so that the Launchpad can override them for one run."""

import json
import warnings
from functools import cache
from typing import Any

import dagster as dg
from pydantic import Field, ValidationError, create_model

from connectors.addresses import without_login
from connectors.parsing import explain
from pipelines.settings import Settings, SourceOptions

# Assets carry their resource, so that a team's own definitions need not know of it.
warnings.filterwarnings("ignore", "Parameter `resource_defs`", dg.BetaWarning)

KEY = "kernelrank"
# The others shape the definitions themselves, or are secret.
OVERRIDABLE = (*SourceOptions.model_fields, "lock_wait_seconds", "keep_runs_days")


class SettingsResource(dg.ConfigurableResource[Settings]):
    """Its fields are added for each code location, with that location's settings as defaults."""


def resource_defs(settings: Settings) -> dict[str, Any]:
    return {KEY: _resource(settings.model_dump_json())}


def settings_of(context: dg.AssetExecutionContext) -> Settings:
    settings: Settings = getattr(context.resources, KEY)
    return settings


# Cached, because Dagster lets assets share a key only for the very same resource.
@cache
def _resource(dumped: str) -> dg.ResourceDefinition:
    values = json.loads(dumped)
    # Dagster shows and stores the configuration, so it holds no password.
    shown = {
        name: without_login(value) if isinstance(value := values[name], str) else value
        for name in OVERRIDABLE
    }

    def create_resource(self: SettingsResource, context: dg.InitResourceContext) -> Settings:
        changed = {name: new for name in shown if (new := getattr(self, name)) != shown[name]}
        try:
            return Settings(**values | changed)
        except ValidationError as error:
            raise dg.Failure(f"bad setting {explain(error)}") from None

    fields: dict[str, Any] = {}
    for name, value in shown.items():
        field = Settings.model_fields[name]
        kind = field.annotation if field.annotation in (bool, int, float) else str
        fields[name] = (
            kind | None if value is None else kind,
            Field(value, description=field.description),
        )
    base: Any = type(
        "KernelrankSettings", (SettingsResource,), {"create_resource": create_resource}
    )
    resource: SettingsResource = create_model(base.__name__, __base__=base, **fields)()
    return resource.get_resource_definition()
