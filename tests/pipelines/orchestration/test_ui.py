from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.project import KERNELRANK
from tests.support.reference import ROOT
from tests.support.serving import ASSETS, graphql, serving, wait_for

pytestmark = pytest.mark.slow

RUNS = "{ runsOrError { ... on Runs { results { status tags { key } } } } }"


def scheduled_outcomes(url):
    return [
        run["status"]
        for run in graphql(url, RUNS)["runsOrError"]["results"]
        if {"key": "dagster/schedule_name"} in run["tags"]
        and run["status"] in ("SUCCESS", "FAILURE")
    ]


def test_schedule_fires_and_the_lineage_graph_is_drawn(both, site, browser, tmp_path):
    site.enter(1, 1, 0.01)
    both.configure(schedule="* * * * *")
    environment = both.settings.as_environment()
    with serving([KERNELRANK, "ui"], environment, tmp_path / "ui.log", as_job=True) as url:
        assert set(wait_for(lambda: scheduled_outcomes(url), "a scheduled run")) == {"SUCCESS"}
        assert both.value("SELECT count(*) FROM ranks") == 5
        page = browser.new_page(viewport={"width": 2700, "height": 1250})
        page.route(lambda target: not target.startswith(url), lambda route: route.abort())
        page.set_default_timeout(120_000)
        page.goto(f"{url}/asset-groups")
        graph = page.locator("foreignObject")
        graph.get_by_text("sol_execbench").wait_for()
        page.keyboard.press("Alt+e")  # expands the groups
        for name, count in {"snapshot": 2, "runs": 4, "health": 3, "ranks": 1}.items():
            expect(graph.get_by_text(name, exact=True)).to_have_count(count, timeout=120_000)
        page.close()


def test_dg_dev_works_in_a_checkout(both, tmp_path):
    dg = Path(KERNELRANK).with_name("dg")
    command = [dg, "dev", "--host", "127.0.0.1"]
    (home := tmp_path / "home").mkdir()
    (home / "dagster.yaml").write_bytes((ROOT / "dagster.yaml").read_bytes())
    environment = both.settings.as_environment() | {"DAGSTER_HOME": str(home)}
    environment["PATH"] = f"{dg.parent}:{environment['PATH']}"
    with serving(command, environment, tmp_path / "dg.log", cwd=ROOT) as url:
        assert {"assetKey": {"path": ["ranks"]}} in graphql(url, ASSETS)["assetNodes"]
