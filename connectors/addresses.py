import re

_LOGIN = re.compile(
    r"""
    (?<=://) [^/\n]* @                        # a password may hold a space or an @
    | (?<=://) [^/:@\s]* : (?!\d*/) \S* @     # or, mistyped, a slash
    | ^ [^/:@\s]+ : [^/\s]+ @                 # without a scheme; git@host:path has no password
    """,
    re.VERBOSE,
)


def without_login(address: str) -> str:
    """A URL fit for journals, tables and messages, which others may read."""
    return _LOGIN.sub("", address)
