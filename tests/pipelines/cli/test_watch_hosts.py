import json

import pytest

from pipelines.etl.backup import back_up, restore
from pipelines.etl.watching import tell_news
from tests.support.histories import commit_of, history_file, import_history
from tests.support.importer import Importer, flat
from tests.support.misbehaviour import reply
from tests.support.upstreams import Site
from tests.support.webhook import serving_webhook


def rows_at(number):
    times = {"old": 100 * (1 + (number >= 15)), "new": 50 * (1 + (number >= 30))}
    times |= {f"steady{n}": 10 * n for n in range(1, 7)}
    return [{"name": name, "value": value, "unit": "us"} for name, value in times.items()]


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """The host `atlas` has a step in the kernel `old`. Two teams have names like its own."""
    folder, site = tmp_path_factory.mktemp("hosts"), Site()
    site.add_kernel("001_norm", ["L1"])
    site.enter(1, 1, 0.01, username="Atlas")
    site.enter(1, 2, 0.02, username="Atlas Two")
    with site.serve() as url:
        project = Importer(folder / "data", sol_url=url)
        project.ingest()
    import_history(project, history_file(folder / "a.csv", range(30), rows_at), "atlas")
    return project


@pytest.fixture
def user(imported, tmp_path):
    return Importer.copy_of(imported, tmp_path / "data")


def watch(project, *arguments):
    result = project.invoke("watch", *arguments)
    return flat(result.stderr if result.exit_code else result.stdout)


def test_a_host_and_a_team_are_not_taken_for_each_other(user):
    both = "Name one of: local/atlas (a host) sol-execbench/1 (the team Atlas)"
    assert both in watch(user, "add", "atlas")
    assert "Hosts that can be watched: local/atlas." in watch(user, "add", "zebra")
    assert watch(user, "add", "Atlas Two") == "Watching Atlas Two (sol-execbench, user 2)."
    assert "not watching the host local/atlas" in watch(user, "remove", "local/atlas")
    assert watch(user, "add", "local/atlas") == "Watching the host local/atlas."
    listed = json.loads(watch(user, "list", "--json"))
    assert [(row["name"], row["untold"]) for row in listed] == [
        ("Atlas Two", 0),
        ("local/atlas", 0),
    ]
    assert watch(user, "remove", "atlas") == "No longer watching the host local/atlas."
    assert "host" not in watch(user, "list")


def test_an_import_sends_a_new_step_once(user, tmp_path):
    assert user.column("SELECT operation FROM steps") == ["old"]
    watch(user, "add", "local/atlas")
    back_up(user.folder, untold_copy := str(tmp_path / "copy"))
    later = history_file(tmp_path / "b.csv", range(30, 45), rows_at)
    with serving_webhook() as webhook:
        user.configure(webhook_url=webhook.url)
        webhook.answers["/invented-secret/"] = reply(500)
        result = user.invoke("import", "bench", later, "--host", "atlas")
        assert result.exit_code == 0 and "did not reach the webhook" in flat(result.stderr)
        assert watch(user, "list").endswith("local/atlas 1")
        webhook.answers.clear()
        user.invoke("import", "bench", later, "--host", "atlas")
        [message] = webhook.messages
        [step] = message["steps"]
        assert (step["operation"], step["commit"]) == ("new", commit_of(30))
        assert message["text"].splitlines()[1] == (
            f"From {commit_of(29)[:7]} to {commit_of(30)[:7]}: "
            f"new (default) time {step['factor']:.2f}×."
        )
        restore(user.folder, untold_copy)
        user.rebuild()
        assert tell_news(user.data_dir, webhook.url, None) == (0, 0)
