"""Find the timing files below a path, and the host that each belongs to."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from connectors.errors import BadInput
from connectors.kernelbench.history import TIMING_FOLDER
from connectors.local.documents import Document, read_document
from connectors.local.imports import Plan, path_text
from connectors.local.timings import timing_file

INSTALLED = ("node_modules", "site-packages")

Hosts = dict[str, dict[Path, Document]]


def find_hosts(path: Path, host: str | None, plan: Plan) -> Hosts:
    """The timing files by host. `path` is absolute."""
    if not path.is_dir():
        name = host or path_text(path.parent.name) or "unnamed"
        return {name: {path: read_document(path, "timings")}}
    folders: dict[Path, dict[Path, Document]] = defaultdict(dict)
    for file, document in _timing_files(path, plan):
        if file.parent != path and file.parent.as_posix().endswith(
            (f"/{TIMING_FOLDER}", f"/{TIMING_FOLDER}/old")
        ):
            plan.warnings.append(
                f"{document.path} is in no host's folder, and is left out. "
                "Import it on its own, with --host."
            )
        else:
            folders[file.parent][file] = document
    if not folders:
        raise BadInput("\n".join([*plan.refusals, *plan.warnings]) or _why_none(path))
    names = _host_names(list(folders), path)
    if host is not None and len(folders) > 1:
        raise BadInput(
            f"--host names one host, but {path_text(path)} holds {len(folders)}: "
            f"{', '.join(names)}. Import one folder, or leave --host out."
        )
    return {host or name: files for name, files in zip(names, folders.values(), strict=True)}


def _timing_files(root: Path, plan: Plan) -> Iterator[tuple[Path, Document]]:
    def refuse(error: OSError) -> None:
        plan.refusals.append(f"{path_text(error.filename)}: {error.strerror}")

    for folder, subfolders, names in os.walk(root, onerror=refuse):
        subfolders[:] = sorted(s for s in subfolders if s[0] != "." and s not in INSTALLED)
        for name in sorted(names):
            file = Path(folder, name)
            if name.startswith("baseline_time") and file.suffix.lower() == ".json":
                try:
                    yield file, read_document(file, "timings")
                except BadInput as error:
                    plan.refusals.append(str(error))
            elif name[0] != "." and file.suffix.lower() == ".json":
                # Under another name, only the content tells timings from a fork's other JSON.
                with suppress(BadInput):
                    document = read_document(file, "timings")
                    entries = timing_file(document.content).entries.values()
                    if any(isinstance(entry, dict) and "mean" in entry for entry in entries):
                        yield file, document


def _why_none(folder: Path) -> str:
    causes = [f"{path_text(folder)} holds no timing file, such as baseline_time_torch.json"]
    for file in sorted(folder.glob("*.json*"))[:3]:
        try:
            read_document(file, "timings")
        except BadInput as error:
            causes.append(str(error))
    return "\n".join(causes)


def _host_names(folders: list[Path], root: Path) -> list[str]:
    """Each folder's name or, where two share it, its path from the root."""
    uses = Counter(folder.name for folder in folders)
    return [
        path_text(f.name if uses[f.name] == 1 or f == root else f.relative_to(root))
        for f in folders
    ]
