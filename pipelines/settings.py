"""Every setting. Each is read from KERNELRANK_<NAME> unless a flag gives it."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, TypeAdapter
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

ENV_PREFIX = "KERNELRANK_"


def _http_url(text: str) -> str:
    return str(TypeAdapter(HttpUrl).validate_python(text)).rstrip("/")


def _repository(text: str) -> str:
    """A local path is made absolute, since Dagster's processes may start elsewhere."""
    path = Path(text).expanduser()
    return str(path.absolute()) if path.exists() else text


def _words(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Url = Annotated[str, AfterValidator(_http_url)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=ENV_PREFIX, env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    data_dir: Annotated[Path, AfterValidator(lambda p: p.expanduser().absolute())] = Path("data")
    sources: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_words)] = ()
    """Empty for all."""
    kernelbench_repo: Annotated[str, AfterValidator(_repository)] = (
        "https://github.com/ScalingIntelligence/KernelBench"
    )
    kernelbench_ref: str = "main"
    sol_url: Url = "https://research.nvidia.com/benchmarks/sol-execbench/api"
    sol_delay: float = Field(0.12, ge=0)
    sol_timeout: float = Field(20, gt=0)
    sol_retry_wait: float = Field(0.5, ge=0)
    schedule: str = "17 3 * * *"
    stale_after_hours: float = Field(36, gt=0)
    webhook_url: Url | None = None
    keep_runs_days: float = Field(30, gt=0)
    port: int = Field(3000, ge=1, le=65535)
    executor: str = "dagster:in_process_executor"
    executor_config: dict[str, Any] = Field(default_factory=dict)

    def as_environment(self) -> dict[str, str]:
        """The environment in which another process gets these same settings."""
        values = self.model_dump(mode="json", exclude_none=True, exclude={"executor_config"})
        values["sources"] = ",".join(self.sources)
        return {**os.environ, **{ENV_PREFIX + k.upper(): str(v) for k, v in values.items()}}
