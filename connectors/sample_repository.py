"""A git repository of invented files, for the samples of sources that read one."""

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from git import Repo


class Repository:
    def __init__(self, path: Path) -> None:
        from git import Actor, Repo  # Here, since every command imports the samples.

        self.path, self._repo = path, Repo
        self.author = Actor("kernelrank sample", "sample@kernelrank.invalid")
        Repo.init(path, initial_branch="main", object_format="sha1", mkdir=True).close()

    def open(self) -> "Repo":
        return self._repo(self.path)

    def commit(self, at: str, files: Mapping[str, str | bytes | dict[str, Any] | None]) -> str:
        """Write each file (a dict as JSON), or delete it for None. Returns the commit's id."""
        with self.open() as repo:
            for name, content in files.items():
                path = self.path / name
                if content is None:
                    path.unlink()
                    continue
                path.parent.mkdir(parents=True, exist_ok=True)
                text = json.dumps(content, indent=4) if isinstance(content, dict) else content
                path.write_bytes(text.encode() if isinstance(text, str) else text)
            repo.git.add("--all", "--force")
            when = datetime.fromisoformat(at)
            return repo.index.commit(
                "Invented change",
                author=self.author,
                committer=self.author,
                author_date=when,
                commit_date=when,
            ).hexsha


def repository_sample(
    write: Callable[[Repository], dict[str, str]],
) -> Callable[[], AbstractContextManager[dict[str, str]]]:
    """A source's `sample`. `write` fills a temporary repository and returns the options for it."""

    @contextmanager
    def sample() -> Iterator[dict[str, str]]:
        with tempfile.TemporaryDirectory() as folder:
            yield write(Repository(Path(folder)))

    return sample
