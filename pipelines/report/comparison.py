from collections.abc import Mapping
from typing import Any

from pipelines.report.document import render_document


def render_comparison(answer: Mapping[str, Any]) -> str:
    """One page that works offline, from the object that `kernelrank compare --json` prints."""
    return render_document("comparison.html", dict(answer))
