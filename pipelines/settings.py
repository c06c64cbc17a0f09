"""Every setting. Each is read from KERNELRANK_<NAME> unless a flag gives it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, create_model
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from connectors.source import Options
from connectors.storage.lock import WAIT_SECONDS
from pipelines.etl.folder import DataFolder
from pipelines.sources import UPSTREAMS

ENV_PREFIX = "KERNELRANK_"


def _webhook_url(text: str) -> str:
    if text.strip().lower().startswith(("http:", "https:")):
        return str(HttpUrl(text))
    from pipelines.etl.webhook import chat_service

    chat_service(text.strip())
    return text.strip()


def _backup_url(text: str) -> str:
    """A path is made absolute, since Dagster's processes may start elsewhere."""
    return text if "://" in text else str(Path(text).expanduser().absolute())


def _words(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


if TYPE_CHECKING:
    SourceOptions = Options
else:
    # Last to first, since pydantic lists the fields of the last base first.
    _bases = {upstream.options: None for upstream in reversed(UPSTREAMS.values())}
    SourceOptions = create_model("SourceOptions", __base__=tuple(b for b in _bases if b != Options))


class Settings(BaseSettings, SourceOptions):
    """kernelrank's own settings, and the options of every source."""

    model_config = SettingsConfigDict(
        env_prefix=ENV_PREFIX,
        env_ignore_empty=True,
        frozen=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,
    )

    sources: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_words)] = Field(
        (), description="The sources to fetch. One that is left out keeps its data."
    )
    """Empty for those that are on by default."""
    schedule: str = "17 3 * * *"
    stale_after_hours: float = Field(36, gt=0)
    webhook_url: Annotated[str, AfterValidator(_webhook_url)] | None = None
    backup_url: Annotated[str, AfterValidator(_backup_url)] | None = None
    """A path or an fsspec address, to which each night backs up."""
    keep_runs_days: float = Field(30, gt=0, description="How long Dagster's logs are kept.")
    port: int = Field(3000, ge=1, le=65535)
    lock_wait_seconds: float = Field(
        WAIT_SECONDS, ge=0, description="How long to wait for another writer."
    )
    executor: str = "dagster:in_process_executor"
    executor_config: dict[str, Any] = Field(default_factory=dict)

    def folder(self) -> DataFolder:
        return DataFolder(self.data_dir, self.lock_wait_seconds)

    def as_environment(self) -> dict[str, str]:
        """The environment in which another process gets these same settings."""
        values = self.model_dump(mode="json", exclude_none=True, exclude={"executor_config"})
        values["sources"] = ",".join(self.sources)
        return {**os.environ, **{ENV_PREFIX + k.upper(): str(v) for k, v in values.items()}}
