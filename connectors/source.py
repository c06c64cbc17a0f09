"""The contract between a source's package and the rest of kernelrank.

A package in `connectors/` states everything about its source in one `Source`, named SOURCE.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, HttpUrl, TypeAdapter

from connectors.batch import Connector
from connectors.doubts import is_confirmed
from connectors.journal import Recorder


def _base_url(text: str) -> str:
    return str(TypeAdapter(HttpUrl).validate_python(text)).rstrip("/")


def _repository(text: str) -> str:
    """A local path is made absolute, since Dagster's processes may start elsewhere."""
    path = Path(text).expanduser()
    return str(path.absolute()) if path.exists() else text


BaseUrl = Annotated[str, AfterValidator(_base_url)]
RepositoryAddress = Annotated[str, AfterValidator(_repository)]


def option(default: Any, description: str, *, flag: str | None = None, **limits: Any) -> Any:
    """A field of a source's options. With `flag`, the word for its value in --help, such as URL,
    `kernelrank ingest` takes it as a flag too."""
    return Field(default, description=description, json_schema_extra={"flag": flag}, **limits)


class Options(BaseModel):
    """A source adds fields that begin with its name. The field `x_ref` is the variable
    KERNELRANK_X_REF, the flag --x-ref, and a setting in Dagster's Launchpad."""

    data_dir: Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())] = Field(
        Path("data"), description="The folder of the archive and the warehouse."
    )


class Upstream(NamedTuple):
    """How a source is fetched. Its functions are given an instance of `options`."""

    address: Callable[[Any], str]
    """What is read, for the journal."""
    fetch: Callable[[Recorder, Any], None]
    """Archives bytes and journals captures. Whatever it raises fails this source alone."""
    options: type[Options] = Options
    sample: Callable[[], AbstractContextManager[Mapping[str, object]]] | None = None
    """Sets up an invented upstream on this machine, and yields the options that point at it."""
    is_on_by_default: bool = True


class Source(NamedTuple):
    connector: Connector
    """Its name, its credit and terms, and how its snapshots become rows."""
    upstream: Upstream | None = None
    """None for a source that is not fetched nightly."""

    @property
    def name(self) -> str:
        return self.connector.source

    @property
    def row_sources(self) -> list[str]:
        """The values of `source` in its rows."""
        return [self.name, *self.connector.other_sources]

    @property
    def loss_rule(self) -> Callable[[datetime, datetime], bool] | None:
        """When the warehouse may believe a mass loss. What users remove, they mean to."""
        is_governed = self.upstream and not self.connector.confirms_losses_itself
        return is_confirmed if is_governed else None
