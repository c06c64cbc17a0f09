"""Keep logins and tokens out of journals, tables and messages, which others may read.

The warehouse's macros of the same names do the same for what an earlier release stored.
"""

import re
from urllib.parse import quote, unquote

# To the last @ that is not in the value of a query's parameter.
_REST = r"[^?]* (?: \?[^=]* )? @"
_LOGIN = re.compile(
    rf"""
    (?<=://) [^/:@\s\[]* : (?!\d*[/?]) [^@]* @ (?:{_REST})?  # a password may hold anything,
    | (?<=://) [^/:@\s\[]* : {_REST} (?=[^@]*[.:/])          # and begin like a port
    | (?<=://) [^/?]* @
    | ^ [^/:@\s]+ : (?!//) [^@]* @ (?:{_REST})?              # git@host:path has no password
    """,
    re.VERBOSE,
)
_QUERY = re.compile(r"[?#].*", re.DOTALL)
_IN_MESSAGES = [
    (re.compile(r"://[^\s']*@"), "://"),
    (re.compile(r"(^|[\s'])[^\s':/]+:[^\s']*@"), r"\1"),
    (re.compile(r"(a redirect to [^\s?#]*)[?#]\S*[^\s,]"), r"\1"),
    # How git and urllib3 quote a login that they took for a host and a port.
    (re.compile(r"(Unsupported proxy syntax in |Failed to parse: )'[^\n]*'"), r"\1'...'"),
]


def without_login(address: str) -> str:
    """Also without its query, where a token would be. A path on this machine stays as it is."""
    if address.startswith("/"):
        return address
    return _QUERY.sub("", _LOGIN.sub("", address, count=1))


def without_secrets(message: str, address: str) -> str:
    """What another program said of the address, and of the proxy on the way to it."""
    query = _QUERY.search(_LOGIN.sub("", address, count=1))
    message = message.replace(address, without_login(address))
    if query and not address.startswith("/"):
        message = message.replace(query[0], "")
    for pattern, kept in _IN_MESSAGES:
        message = pattern.sub(kept, message)
    return message


def with_quoted_login(proxy: str) -> str:
    """A proxy's address has no path, so all before its last @ is the login, however it is typed."""
    found = re.fullmatch(r"(\w+://)?(.*)(@[^@]*)", proxy, re.DOTALL)
    if not found:
        return proxy
    login = quote(unquote(found[2], errors="surrogateescape"), ":", errors="surrogateescape")
    return f"{found[1] or 'http://'}{login}{found[3]}"
