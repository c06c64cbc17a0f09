import re

FORMULA_START = r"^([\t\r\n]|\s*[-=+@])"
"""What makes a spreadsheet read a cell as a formula. Valid in Python and in DuckDB."""


def as_spreadsheet_text(text: str) -> str:
    return "'" + text if re.match(FORMULA_START, text) else text
