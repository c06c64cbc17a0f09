"""Read what a command prints."""

import re

ESCAPE = "\x1b[2Jred\u202e\nline"
NAMES = {11: "<script>alert(1)</script>", 12: "=SUM(A1)", 13: "Null", 14: ESCAPE, 15: "O'Neil %"}
SPELLED_OUT = r"\x1b[2Jred\u202e\nline"


def output(project, *arguments):
    result = project.invoke(*arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def cells(text):
    return [re.split(r"\s{2,}", line.strip()) for line in text.splitlines()]
