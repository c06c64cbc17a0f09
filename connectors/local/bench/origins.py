"""In words, what put a file's rows into their sitting."""

from pathlib import Path

from connectors.local.bench.attributing import Piece, Stated
from connectors.local.imports import Import, path_text


def origins(sitting: list[Piece], stated: Stated, before: Import | None) -> list[tuple[Path, str]]:
    return list(dict.fromkeys((p.file.path, _origin(p, sitting, stated, before)) for p in sitting))


def _origin(piece: Piece, sitting: list[Piece], stated: Stated, before: Import | None) -> str:
    if piece.is_of_head:
        return "HEAD of the checkout"
    if piece.place:
        return "--commit" if stated.commit else "the commit in the file"
    if piece.date:
        return "--measured-at" if stated.measured_at else "the date in the file"
    if dated := next((each for each in sitting if each.date), None):
        return f"the date in {path_text(dated.file.path.name)}"
    return "its earlier import" if before else "the time of the import"
