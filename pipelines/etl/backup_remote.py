"""A back-up's files at a path or an fsspec address, with errors that show no login."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import fsspec

from connectors.errors import ArchiveError
from connectors.network.addresses import without_login
from connectors.storage.bundles import Bundle, bundles
from connectors.storage.publications import Publications
from pipelines.etl.watching import WATCHES

DAMAGED = ".damaged"
"""Ends the name of a damaged file's copy, which may still be better than none."""


class Remote:
    """The back-up's files, by their names within a data folder."""

    def __init__(self, url: str) -> None:
        self.shown = without_login(url)
        self._url = url
        self.files = self.size = 0
        self.differing: set[str] = set()
        """Those that were read back, and are not the folder's bytes."""
        with self._explained():
            self._fs, root = fsspec.url_to_fs(url, skip_instance_cache=True)
            self._root = root.rstrip("/")
            self.sizes: dict[str, int] = {
                path[len(self._root) + 1 :]: details["size"]
                for name in ("archive", WATCHES)
                for path, details in self._fs.find(f"{self._root}/{name}", detail=True).items()
            }

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Each kind of storage has exceptions of its own, which may quote the address."""
        try:
            yield
        except Exception as error:
            cause = str(error).replace(self._url, self.shown) or type(error).__name__
            if isinstance(error, ImportError) and self._url.startswith("s3"):
                cause = "S3 needs the extra s3, which `make install-s3` installs"
            with suppress(ValueError):
                parts = urlsplit(self._url)
                for secret in (
                    parts.password,
                    parts.username,
                    *dict(parse_qsl(parts.query)).values(),
                ):
                    if secret:
                        cause = cause.replace(secret, "…").replace(unquote(secret), "…")
            raise ArchiveError(f"{self.shown} cannot be used: {without_login(cause)}") from None

    def bundles(self) -> list[Bundle]:
        names = {name.removeprefix("archive/").removesuffix(DAMAGED) for name in self.sizes}
        return bundles(names)

    def put(self, path: Path, name: str) -> None:
        target = f"{self._root}/{name}"
        with self._explained():
            self._fs.makedirs(target.rpartition("/")[0], exist_ok=True)
            self._fs.put_file(str(path), f"{target}.partial")
            self._fs.mv(f"{target}.partial", target)
        self.files += 1
        self.size += path.stat().st_size

    def get(self, name: str, scratch: Path) -> Path:
        path = scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained():
            self._fs.get_file(f"{self._root}/{name}{DAMAGED * (name not in self.sizes)}", str(path))
        return path

    def publications(self, scratch: Path) -> Publications:
        for name in (name for bundle in self.bundles() for name in bundle.names):
            if name.startswith("publications/"):
                self.get(f"archive/{name}", scratch)
        return Publications(scratch / "archive/publications")

    def read(self, name: str, scratch: Path) -> bytes | None:
        return self.get(name, scratch).read_bytes() if name in self.sizes else None
