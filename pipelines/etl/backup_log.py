"""How the last back-up to each address went."""

from contextlib import suppress

from pydantic import AwareDatetime, BaseModel, TypeAdapter

from connectors.network.addresses import without_login
from connectors.storage.disk import write_whole
from pipelines.etl.folder import DataFolder

_FILE = "last-backup.json"


class LastBackUp(BaseModel):
    tried_at: AwareDatetime | None = None
    succeeded_at: AwareDatetime | None = None
    failures: list[str] = []
    warnings: list[str] = []
    read_back_until: str = ""
    """The last of the back-up's files to have had its turn at being compared."""


_BY_ADDRESS = TypeAdapter(dict[str, LastBackUp])


def last_back_ups(folder: DataFolder) -> dict[str, LastBackUp]:
    with suppress(OSError, ValueError):
        return _BY_ADDRESS.validate_json((folder.path / _FILE).read_bytes())
    return {}


def last_back_up(folder: DataFolder, url: str) -> LastBackUp:
    return last_back_ups(folder).get(_key(url), LastBackUp())


def record_back_up(folder: DataFolder, url: str, outcome: LastBackUp) -> None:
    outcomes = last_back_ups(folder) | {_key(url): outcome}
    write_whole(folder.path / _FILE, _BY_ADDRESS.dump_json(outcomes))


def _key(url: str) -> str:
    return without_login(url).rstrip("/")
