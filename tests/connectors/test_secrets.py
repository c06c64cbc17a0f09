"""A token, a login or a proxy's password is used, and is shown nowhere."""

import base64
import gzip
import logging
from logging.handlers import BufferingHandler

import pytest

from connectors.network.transport import Transport
from pipelines.etl import steps
from tests.pipelines.report.pages import embedded
from tests.support.git_server import served
from tests.support.project import NO_SITE, Project
from tests.support.webhook import serving_webhook

VIEWS = ("ingests", "notices", "source_health", "raw_files")


@pytest.fixture(autouse=True)
def _no_proxy_of_the_developer_s(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def shown_by(project, tmp_path):
    assert project.invoke("export", tmp_path / "out", "--format", "csv").exit_code == 0
    steps.write_report(project.folder)
    return repr(
        [
            project.tables(*VIEWS),
            project.invoke("status").stdout,
            embedded(project.folder.report.read_text(encoding="utf-8")),
            [path.read_text() for path in (tmp_path / "out").iterdir()],
        ]
    )


@pytest.mark.slow
def test_a_failing_night_tells_no_one_the_secrets(tmp_path):
    host = NO_SITE.removeprefix("http://")
    project = Project(
        tmp_path / "data", f"http://ann:12/hush@{host}/r.git?a=b@c&token=hush", f"{NO_SITE}?k=hush"
    )
    with serving_webhook() as webhook:
        project.configure(webhook_url=webhook.url)
        said = project.run("ingest")
    assert said.returncode == 1 and f"cannot read {NO_SITE}/r.git: " in said.stderr
    assert len(webhook.messages[0]["failures"]) >= 2
    assert "hush" not in said.stdout + said.stderr + repr(webhook.messages)
    assert "hush" not in shown_by(project, tmp_path)
    for path in filter(lambda path: path.is_file(), project.data_dir.rglob("*")):
        content = path.read_bytes()
        assert b"hush" not in (gzip.decompress(content) if path.suffix == ".gz" else content), path


def test_an_api_s_token_goes_with_every_request():
    with serving_webhook() as server:
        transport = Transport(f"http://{server.address}/api/?token=hush", {}, 20)
        for target in ("/kernels", "/kernels?a=1"):
            transport.get(target)
        transport.close()
    targets = [target for _, target in server.requests]
    assert targets == ["/api/kernels?token=hush", "/api/kernels?a=1&token=hush"]


def test_a_clone_does_not_keep_its_address(kb, repository):
    with served(repository.path) as url:
        kb.configure(kernelbench_repo=url.replace("//", "//ann:word@"))
        assert kb.ingest() == []
    files = [path for path in (kb.data_dir / "clones").rglob("*") if path.is_file()]
    assert files and not [path for path in files if b"127.0.0.1" in path.read_bytes()]


@pytest.mark.parametrize("password", ["hush/hush", "12/hush", "hush#@?hush"])
def test_a_proxy_s_password_works_as_it_is_typed(tmp_path, monkeypatch, password):
    project, logins = Project(tmp_path / "data", f"{NO_SITE}/r.git", NO_SITE), []

    def refuse(request):
        login = request.headers["Proxy-Authorization"]
        logins.append(login and base64.b64decode(login.split()[1]).decode())
        request.send_response(403 if login else 407)
        request.send_header("Proxy-Authenticate", "Basic realm=x")
        request.send_header("Content-Length", "0")
        request.end_headers()

    with serving_webhook() as proxy:
        proxy.handle = refuse
        monkeypatch.setenv("http_proxy", f"http://ann:{password}@{proxy.address}")
        failures = project.ingest()
    assert [("403" in each, "hush" in each) for each in failures] == [(True, False)] * len(failures)
    assert set(logins) - {None} == {f"ann:{password}"} and len(failures) >= 2


def test_what_an_earlier_release_stored_is_not_shown(kb, tmp_path):
    """The messages are those that it wrote."""
    repository, api = "https://host/r.git?token=hush", "https://ann:12/hush@host/api?key=hush"
    journalled = {
        ("kernelbench", repository): [
            f"cannot read {repository}: git fetch: fatal: unable to access '{repository}/': "
            "Unsupported proxy syntax in 'ann:hush'",
            "git fetch: fatal: unable to access 'http://ann:hush/hush@host/r.git/': bad format",
        ],
        ("sol-execbench", api): [
            f"{api}: Failed to parse: 'ann:hush' is not a valid host or port",
            f"{api}/kernels?page=2: HTTP 302, a redirect to /login?to=%3Fkey%3Dhush, which is not",
        ],
    }
    for (source, address), messages in journalled.items():
        with kb.folder.journal.record(source, address) as recorder:
            for message in messages:
                recorder.write("failure", message=message)
    steps.publish(kb.folder)
    shown = shown_by(kb, tmp_path)
    assert "hush" not in shown
    assert "https://host/api/kernels?page=2: HTTP 302, a redirect to /login, which is not" in shown


@pytest.mark.parametrize(
    "url",
    ["hooks.example/hush", "https://ho st/hush", "http://x:hush/", "discord://hush", "a://[hush"],
)
def test_a_mistyped_webhook_s_error_shows_no_part_of_it(kb, monkeypatch, url):
    logged = BufferingHandler(100)
    monkeypatch.setattr(logging.root, "handlers", [logged])
    monkeypatch.setenv("KERNELRANK_WEBHOOK_URL", url)
    refused = kb.invoke("status")
    assert refused.exit_code == 2 and "webhook_url" in refused.stderr
    assert "hush" not in refused.stderr and logged.buffer == []
