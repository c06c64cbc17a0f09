import re


def without_login(address: str) -> str:
    """A URL fit for journals, tables and messages, which others may read."""
    return re.sub(r"(?<=://)[^/@\s]*@", "", address)
