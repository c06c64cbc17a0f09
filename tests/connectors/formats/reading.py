"""Reads a file as an import does: recognized by its content, and checked."""

import json
from datetime import UTC, datetime

from connectors.measurements import Hints, format_named, reading, recognize

NOW = datetime(2026, 12, 31, tzinfo=UTC)


def read(content, file_name="bench.csv", **hints):
    content = json.dumps(content, indent=1) if isinstance(content, dict) else content
    raw = content if isinstance(content, bytes) else content.encode()
    format_ = format_named(recognize(raw))
    return reading.read(format_, raw, NOW, Hints(file_name, **hints))


def parameters(row):
    swept = {row.case.x_name: row.case.x_value} if row.case.x_name else {}
    return json.loads(row.case.parameters) | swept


def outcomes(rows):
    """Each figure, to nine digits, or the reason why it does not count."""
    return [
        "superseded"
        if row.superseded_by and not row.reason
        else row.reason or float(f"{row.value:.9g}")
        for row in rows
    ]
