"""The page of an earlier comparison, whose verdict must not outlast a run that fails."""

from pathlib import Path

_TITLE = b"<title>kernelrank comparison</title>"
_HEAD_BYTES = 2048


def discard_page(out: Path | None) -> None:
    """Any other file stays. So does a link, through which the next page is written."""
    if out and (page := out.expanduser()).is_file():
        with page.open("rb") as file:
            is_comparison = _TITLE in file.read(_HEAD_BYTES)
        if is_comparison:
            page.resolve().unlink()
