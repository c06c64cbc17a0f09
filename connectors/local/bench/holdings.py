"""Which files a sitting holds after an import."""

from collections.abc import Iterator, Mapping

from connectors.local.imports import File

Edits = Mapping[str, str | None]


def identities(file: File, *, with_date: bool = False) -> Iterator[object]:
    """Two files are one if they share either: their figures, or their bytes and name."""
    excerpt = file.excerpt
    assert excerpt is not None
    yield file.fingerprint
    yield file.sha256, excerpt.hints.file_name, *excerpt.groups, with_date and file.measured_at


def with_files(held: dict[str, File], given: list[File], *, anew: bool = False) -> dict[str, File]:
    """The same file with other options is a correction, and takes its own earlier place. With
    `anew`, the first file that is new outdates all before it."""
    files = list(held.values())
    for file in given:
        same = (n for n, each in enumerate(files) if {*identities(each)} & {*identities(file)})
        if (index := next(same, None)) is None:
            files.append(_marked(file, anew and len(files) == len(held)))
        elif (was := files[index]).fingerprint != file.fingerprint or (
            file.measured_at and file.measured_at != was.measured_at
        ):
            files[index] = _marked(file, bool(was.excerpt and was.excerpt.begins_anew))
    return {file.fingerprint: file for file in files}


def _marked(file: File, begins_anew: bool) -> File:
    assert file.excerpt is not None
    excerpt = file.excerpt.model_copy(update={"begins_anew": begins_anew})
    return file.model_copy(update={"excerpt": excerpt})


def results_among(edits: Edits) -> dict[str, None]:
    return {path: None for path, digest in edits.items() if digest is None}


def are_same_edits(one: Edits, other: Edits) -> bool:
    """Tracked files of results change with every run, and may be imported one by one."""
    results = results_among(one) | results_among(other)
    return {**one, **results} == {**other, **results}
