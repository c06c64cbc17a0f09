import pytest

from connectors.addresses import without_login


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
