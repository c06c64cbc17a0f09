from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pipelines.orchestration.instance import open_instance
from pipelines.orchestration.nightly import build_definitions
from tests.support.project import KERNELRANK, Project
from tests.support.reference import ROOT
from tests.support.serving import ASSETS, graphql, serving

pytestmark = pytest.mark.slow

STATES = "{ assetNodes { staleStatus assetMaterializations(limit: 1) { timestamp } } }"


def test_demo_s_run_is_under_its_job_and_its_lineage_is_green(browser, tmp_path):
    project, log = Project(tmp_path / "demo"), tmp_path / "ui.log"
    assert project.invoke("demo", "--data-dir", project.data_dir).exit_code == 0
    with open_instance(project.folder) as instance:
        [run] = instance.get_runs()
    specs = build_definitions(project.settings).resolve_all_asset_specs()
    sizes = Counter(spec.group_name for spec in specs)
    with serving([KERNELRANK, "ui"], project.settings.as_environment(), log) as url:
        page = browser.new_page(viewport={"width": 1600, "height": 1000})
        page.route(lambda target: not target.startswith(url), lambda route: route.abort())
        page.set_default_timeout(120_000)

        page.goto(f"{url}/locations/kernelrank/jobs/nightly/runs")
        page.get_by_role("link", name=run.run_id[:8]).wait_for()

        page.get_by_role("link", name="Overview").first.click()
        page.get_by_text("Timeline").first.wait_for()
        page.locator("[class*=RunTimeline_runChunk__]").wait_for()
        page.locator("a[href*='/jobs/nightly']").first.wait_for()

        page.locator("a[href='/asset-groups']").click()
        for group, size in sizes.items():
            node = page.locator("foreignObject").filter(has=page.get_by_text(group, exact=True))
            # One count a state. Failed, unsynced and missing assets each have their own.
            expect(node).to_have_text(f"{group}{size}", timeout=120_000)
        nodes = graphql(url, STATES)["assetNodes"]
        page.close()
    assert len(nodes) == len(specs)
    assert all(n["assetMaterializations"] and n["staleStatus"] == "FRESH" for n in nodes)
    assert "Warning" not in log.read_text()


def test_dg_dev_works_in_a_checkout(both, tmp_path):
    dg = Path(KERNELRANK).with_name("dg")
    command = [dg, "dev", "--host", "127.0.0.1"]
    (home := tmp_path / "home").mkdir()
    (home / "dagster.yaml").write_bytes((ROOT / "dagster.yaml").read_bytes())
    environment = both.settings.as_environment() | {"DAGSTER_HOME": str(home)}
    environment["PATH"] = f"{dg.parent}:{environment['PATH']}"
    with serving(command, environment, tmp_path / "dg.log", cwd=ROOT) as url:
        assert {"assetKey": {"path": ["ranks"]}} in graphql(url, ASSETS)["assetNodes"]
