import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from requests.adapters import HTTPAdapter

from pipelines.etl.webhook import as_chat_text, deliver, report_failure
from pipelines.settings import Settings
from tests.support.misbehaviour import reply, reset
from tests.support.webhook import serving_webhook

PATH = "/invented-secret/"
TOKEN = "invented-secret" + "x" * 53
# With where each service wants the text.
CHATS = {
    f"https://discord.com/api/webhooks/123456789012345678/{TOKEN}": "content",
    f"discord://123456789012345678/{TOKEN}": "content",
    f"https://chat.googleapis.com/v1/spaces/AAA/messages?key=k&token={TOKEN}": "text",
    "https://prod-1.westus.logic.azure.com:443/workflows/abc/triggers/manual/paths/invoke"
    f"?api-version=2016-06-01&sig={TOKEN}": "attachments",
    "https://hooks.slack.com/services/T1/B1/inventedsecret": "attachments",
    "slack://T1/B1/inventedsecret": "attachments",
}


@pytest.fixture
def webhook(monkeypatch):
    """Gets every request that is meant for another host, so that none leaves this machine."""
    send = HTTPAdapter.send
    with serving_webhook() as webhook:

        def send_here(adapter, request, **options):
            if not request.url.startswith(f"http://{webhook.address}/"):
                webhook.meant_for = request.url
                request.url = webhook.url
            return send(adapter, request, **options | {"proxies": {}})

        monkeypatch.setattr(HTTPAdapter, "send", send_here)
        yield webhook


def test_a_plain_address_gets_the_json_at_the_path_as_typed(webhook):
    report_failure(Settings(webhook_url=webhook.url).webhook_url, "0123456789", ["a cause"])
    assert webhook.requests == [("POST", PATH)]
    assert webhook.messages == [
        {
            "text": "kernelrank: run 01234567 failed. `kernelrank status` tells why.",
            "run_id": "0123456789",
            "failures": ["a cause"],
        }
    ]


@pytest.mark.parametrize("status", [301, 302, 303, 304, 400, 404, 500])
@pytest.mark.parametrize("is_chat", [False, True])
def test_a_failure_logs_its_status_and_not_the_address(webhook, caplog, status, is_chat):
    webhook.answers[PATH] = reply(status, Location=f"{PATH}moved")
    assert not deliver(next(iter(CHATS)) if is_chat else webhook.url, {"text": "news"})
    assert webhook.requests == [("POST", PATH)]
    assert f"could not be told: HTTP {status}" in caplog.text
    assert "invented-secret" not in caplog.text


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirect_that_keeps_the_post_is_followed(webhook, status):
    webhook.answers[PATH] = reply(status, Location="/moved")
    assert deliver(webhook.url, {"text": "news"})
    assert (webhook.requests[-1], webhook.take_texts()) == (("POST", "/moved"), ["news"])


@pytest.mark.parametrize("is_chat", [False, True])
def test_a_broken_connection_is_a_failure_that_keeps_the_secret(webhook, caplog, is_chat):
    webhook.answers[PATH] = reset
    assert not deliver(next(iter(CHATS)) if is_chat else webhook.url, {"text": "news"})
    assert "could not be told" in caplog.text and "invented-secret" not in caplog.text


@pytest.mark.parametrize("scheme", ["https", "jsons"])
def test_a_missing_certificate_file_is_a_failure_and_no_crash(scheme, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
    with serving_webhook() as webhook:
        assert not deliver(f"{scheme}://{webhook.address}/", {"text": "news"})


def test_a_missing_certificate_file_is_logged_with_its_variable(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
    with serving_webhook() as webhook:
        deliver(f"https://{webhook.address}{PATH}", {"text": "news"})
    assert "Check REQUESTS_CA_BUNDLE" in caplog.text and "invented-secret" not in caplog.text


@pytest.mark.parametrize(("url", "key"), CHATS.items(), ids=[url[:24] for url in CHATS])
def test_a_chat_service_gets_its_own_kind_of_body_and_no_mention(webhook, url, key):
    name = as_chat_text("@everyone <!channel> <users/all> <at>Ann</at>")
    assert deliver(Settings(webhook_url=url).webhook_url, {"text": f"{name} won", "run_id": "1"})
    [body] = webhook.messages
    shown = json.dumps(body[key], ensure_ascii=False)
    assert "\uff20everyone" in shown and " won" in shown and "run_id" not in body
    assert not re.search(r"@everyone|<!|<users|<at>|mention", json.dumps(body))


@pytest.mark.parametrize("thread", ["", "?thread_id=77"])
@pytest.mark.parametrize(
    "api", ["discord.com/api", "canary.discord.com/api", "ptb.discordapp.com/api/v10"]
)
def test_each_form_of_discord_s_address_gets_its_body_in_its_thread(webhook, api, thread):
    url = f"https://{api}/webhooks/123456789012345678/{TOKEN}{thread}"
    assert deliver(Settings(webhook_url=url).webhook_url, {"text": "news"})
    assert [body["content"] for body in webhook.messages] == ["news"]
    assert webhook.meant_for.endswith(f"/webhooks/123456789012345678/{TOKEN}{thread}")


@pytest.mark.parametrize("url", ["hooks.example/secret", "ftp://x/y", "http://", "discord://"])
def test_an_address_that_nothing_can_be_sent_to_is_refused(url):
    with pytest.raises(ValidationError, match="webhook_url"):
        Settings(webhook_url=url)


@given(st.text(st.sampled_from("a1_ @#&*:<>[]\\`{|}~\n\u202e")) | st.text())
def test_no_markup_survives(text):
    shown = as_chat_text(text)
    assert shown.isprintable() and not set(shown) & set("@#&*:<>[]\\`{|}~")
    assert "_" not in re.sub(r"(?<=[^\W_])_(?=[^\W_])", "", shown)


def test_ordinary_names_are_left_as_they_are():
    for name in ("001_fused_add_rmsnorm_h2048", "level1/19_ReLU", "O'Neil (v1.1)", "核函数"):
        assert as_chat_text(name) == name
