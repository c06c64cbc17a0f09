from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.network.addresses import with_quoted_login, without_login


@pytest.mark.parametrize("login", ["u", "u:word", "u:wo@rd", "u:wo rd", "u:wo/rd", "u:w%40rd"])
def test_a_login_is_left_out_however_it_is_typed(login):
    assert without_login(f"https://{login}@host:8/api") == "https://host:8/api"


def test_a_login_without_a_scheme():
    assert without_login("u:word@host/api") == "host/api"


@pytest.mark.parametrize(
    "address", ["git@host:team/repo.git", "https://host:8/a@b", "https://host/a@b", "/srv/a:b@c"]
)
def test_an_address_without_a_password_stays(address):
    assert without_login(address) == address


SECRET = st.text("s3@/:#=&% ", min_size=1, max_size=8)


@given(SECRET, st.text("s3@/:#=&?", min_size=1, max_size=8))
def test_no_password_and_no_token_is_left(password, token):
    assert without_login(f"https://u:{password}@host/r?key={token}") == "https://host/r"
    assert without_login(f"https://host:8/r?key={token}") == "https://host:8/r"


@given(SECRET)
def test_a_proxy_s_login_is_read_back_as_it_was_typed(password):
    quoted = with_quoted_login(f"u:{password}@proxy:8")
    parts = urlsplit(quoted)
    assert (unquote(parts.password), parts.port) == (unquote(password), 8)
    assert with_quoted_login(quoted) == quoted
