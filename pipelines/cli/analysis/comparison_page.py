"""The page of an earlier comparison, whose verdict must not outlast a run that fails."""

import os
from pathlib import Path

_TITLE = b"<title>kernelrank comparison</title>"
_HEAD_BYTES = 2048


def discard_page(out: Path | None) -> None:
    """Any other file stays. So does a link, through which the next page is written."""
    if not out or not (page := Path(os.path.realpath(out.expanduser()))).is_file():
        return
    with page.open("rb") as file:
        if _TITLE not in file.read(_HEAD_BYTES):
            return
    if os.access(page.parent, os.W_OK):
        page.unlink()
    else:
        page.write_bytes(b"")
