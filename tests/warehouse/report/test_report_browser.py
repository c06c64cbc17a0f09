"""The report in a real browser. Every test also fails on a console error or a request."""

from datetime import UTC

import duckdb
import pytest
from playwright.sync_api import expect

from pipelines.cli.terminal import duration
from tests.support.importer import line, result, write
from tests.support.project import Project
from tests.support.upstreams import COMPILED, EAGER, Site, small_repository, timings
from warehouse import schema
from warehouse.report import render_report

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 740}
AWKWARD_NAMES = {
    "<script>document.title='run'</script>": None,
    "</script><!--<img src=x onerror=alert(1)>": None,
    "=SUM(A1)": None,
    "Null": None,
    "$$x^2$$ @y{safe} {{ 7 * 7 }}": None,
    "W" * 120: None,
    "\x1b[31mred\u202e": r"\u001b[31mred\u202e",
}
"""Each name, with how it is shown if that differs."""
AWKWARD_KERNEL = "003_<i>$$k$$</i>"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Two nights. On the second, Team 2 takes 001_norm's record from Team 1."""
    folder = tmp_path_factory.mktemp("report")
    site = Site()
    site.add_kernel("001_norm", ["L1", "normalization", "model:tiny"])
    site.add_kernel("002_gemm", ["L1", "gemm"], bound_ms=0.5)
    site.add_kernel(AWKWARD_KERNEL, ["L2", "gemm"])
    site.add_kernel("004_unentered", ["L2", "moe"])
    site.enter(1, 3, 0.001, evaluation_stack_version="v1.0")
    site.enter(1, 2, 0.016)
    site.enter(1, 1, 0.012)
    site.enter(2, 1, 1.25)
    for number, name in enumerate(AWKWARD_NAMES):
        site.enter(3, 10 + number, (19 - number) / 1000, username=name)
    repository = small_repository(folder / "upstream")
    with site.serve() as url:
        project = Project(folder / "data", repository.path, url)
        assert project.ingest() == []
        site.enter(1, 2, 0.008)
        assert project.ingest() == []
    return project


@pytest.fixture
def open_report(browser, tmp_path):
    complaints, contexts = [], []

    def open_report(project, **options):
        path = tmp_path / "report.html"
        if isinstance(project, str):
            path.write_text(project, encoding="utf-8")
        else:
            assert project.invoke("report", "--out", path).exit_code == 0
        # Far from UTC, so that a local time would show.
        contexts.append(browser.new_context(timezone_id="Pacific/Pago_Pago", **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url == path.as_uri() or complaints.append(r.url))
        page.goto(path.as_uri())
        wait_for_charts(page)
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert complaints == []


def wait_for_charts(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0, timeout=30_000)


def cells(page, label):
    """A table's text, with a cell's second line after a newline."""
    rows = page.locator(f'table[aria-label="{label}"] tbody tr')
    return rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.innerText.trim()))")


def first_lines(page, label, column=0):
    return [row[column].split("\n")[0] for row in cells(page, label)]


def figures(page, selector):
    terms, values = (page.locator(f"{selector} {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(terms, values, strict=True))


def sections(page):
    return page.locator("h2:visible").all_inner_texts()


def pick(page, kernel):
    page.locator("#kernel-table").get_by_role("button", name=kernel).click()
    wait_for_charts(page)


def on_chart(page, host, function):
    """Call a JavaScript function on the Bokeh view that `host` holds."""
    wait_for_charts(page)
    view = "[...Bokeh.index].find(view => host.contains(view.el))"
    return page.locator(host).evaluate(f"host => ({function})({view})")


def plotted(page, host):
    return on_chart(
        page,
        host,
        """({model}) => ({
            series: model.renderers.map(renderer => renderer.data_source.data),
            guides: model.center.filter(item => item.type == "Span").map(span => span.location),
        })""",
    )


def hover_over_point(page, host, index):
    page.locator(host).scroll_into_view_if_needed()
    x, y = on_chart(
        page,
        host,
        f"""({{model, frame}}) => {{
            const {{x, y}} = model.renderers.at(-1).data_source.data;
            return [frame.x_scale.compute(x[{index}]), frame.y_scale.compute(y[{index}])];
        }}""",
    )
    page.locator(host).hover(position={"x": x, "y": y})
    return page.locator(".bk-tooltip-content strong")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")


def test_health_totals_and_credits(project, open_report):
    page = open_report(project)
    assert figures(page, "#totals") == {
        "Results": "16",
        "SOL kernels": "4",
        "Entrants": "10",
        "Timing hosts": "1",
    }
    at = project.value("SELECT last_success_at FROM source_health WHERE source = 'sol-execbench'")
    card = page.locator("#health .card", has_text="SOL-ExecBench")
    expect(card).to_contain_text(f"Last success {at.astimezone(UTC):%Y-%m-%d %H:%M} UTC")
    expect(card).to_contain_text("12 results")
    for publisher, licence in project.rows("SELECT publisher, licence FROM sources"):
        expect(page.locator("footer")).to_contain_text(f"{publisher} Terms: {licence}")
    assert "invented" not in page.inner_text("body")


def test_the_policy_allows_no_network_and_only_the_pages_own_scripts(project, open_report):
    policy = open_report(project).get_attribute("meta[http-equiv]", "content")
    allowed = {name: values for name, *values in map(str.split, policy.split(";"))}
    assert [value[:8] for value in allowed.pop("script-src")] == ["'sha256-"] * 2
    assert allowed == {
        "default-src": ["'none'"],
        "style-src": ["'unsafe-inline'"],
        "img-src": ["data:"],
        "base-uri": ["'none'"],
        "form-action": ["'none'"],
    }


def test_changes_name_who_lost_the_record(project, open_report):
    page = open_report(project)
    [record, result] = cells(page, "Changes")
    assert record[2:] == ["Team 2", "v1.1", "8 µs", "was 12 µs by Team 1"]
    assert (record[0], result[0]) == ("new record", "new result")
    expect(page.locator("#change-counts")).to_contain_text("Nothing has changed since")


def test_a_kernel_shows_its_record_over_time_and_its_teams(project, open_report):
    page = open_report(project)
    pick(page, "001_")
    assert figures(page, "#kernel-figures") == {
        "Record": "8 µs",
        "Baseline": "20 µs",
        "Bound": "4 µs",
        "Headroom": "2.00×",
    }
    assert cells(page, "Fastest teams") == [
        ["Team 2", "8 µs", "–", "0.8000", "1"],
        ["Team 1", "12 µs", "+50.0%", "0.6667", "2"],
    ]
    chart = plotted(page, "#record-chart")
    assert (chart["series"][-1]["y"], chart["guides"]) == ([16, 12, 8], [20, 4])
    page.click("summary")
    assert cells(page, "Records")[0] == ["2026-08-01", "Team 2", "8 µs", "33.3%"]
    pick(page, "004_")
    expect(page.locator("#kernel-note")).to_have_text("No result yet on this stack.")
    expect(page.locator("#record-chart")).to_be_hidden()


def test_stacks_are_never_mixed(project, open_report):
    page = open_report(project)
    pick(page, "001_")
    assert first_lines(page, "Standings") == ["Team 1", "Team 2"]
    for select in ("#kernel-stack", "#standings-stack"):
        page.select_option(select, "v1.0 on NVIDIA B200")
    assert first_lines(page, "Fastest teams") == first_lines(page, "Standings") == ["Team 3"]
    assert first_lines(page, "Kernels", 1) == ["1 µs", "–", "–", "–"]
    assert plotted(page, "#record-chart")["series"][-1]["y"] == [1]
    expect(page.locator("#kernel-note")).to_contain_text("beats the bound")


def test_search(project, open_report):
    page = open_report(project)
    searches = {"TINY": ["001_norm"], "gemm l1": ["002_gemm"], "<i>": [AWKWARD_KERNEL], ".*": []}
    for search, found in searches.items():
        page.get_by_label("Search kernels").fill(search)
        assert first_lines(page, "Kernels") == found
        expect(page.locator("#kernel-table .tally")).to_have_text(f"{len(found)} of 4 kernels")


def test_sorting_is_by_value_with_missing_ones_last(project, open_report):
    page = open_report(project)
    header = page.locator("#kernel-table th", has_text="Record")
    for order, expected in [
        ("ascending", ["8 µs", "13 µs", "1.25 ms", "–"]),
        ("descending", ["1.25 ms", "13 µs", "8 µs", "–"]),
    ]:
        header.get_by_role("button").click()
        assert first_lines(page, "Kernels", 1) == expected
        expect(header).to_have_attribute("aria-sort", order)


def test_the_keyboard_alone_searches_sorts_and_picks(project, open_report):
    page = open_report(project)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press(*["Tab"] * 4)
    expect(page.locator(":focus")).to_have_text("Kernels")
    press("Enter", "Tab", "Tab")
    page.keyboard.type("l1")
    press("Tab", "Tab", "Enter", "Space")
    assert first_lines(page, "Kernels") == ["002_gemm", "001_norm"]
    press(*["Tab"] * 6, "Enter")
    expect(page.locator("#kernel-name")).to_have_text("002_gemm")
    press("ArrowDown", "ArrowDown")
    expect(page.locator("#kernel-name")).to_have_text("001_norm")
    assert plotted(page, "#record-chart")["guides"] == [20, 4]
    expect(page.locator("#record-chart > *")).to_have_count(1)
    press("Home", "Tab")
    expect(page.locator("#kernel-table :focus")).to_have_count(0)


def test_eager_against_compiled_with_intervals(project, open_report):
    page = open_report(project)
    assert figures(page, "#compile-figures")["Geometric mean speedup"] == "1.26×"
    # 1.96 × 1 µs / √100 on either side.
    assert cells(page, "Problems")[0][1:] == [
        "2.00×",
        "faster",
        "500 µs\n499.804 µs – 500.196 µs",
        "250 µs\n249.804 µs – 250.196 µs",
    ]
    bars, points = plotted(page, "#compile-chart")["series"]
    assert points["y"] == [2, 0.8]
    assert (bars["y0"][0], bars["y1"][0]) == (499_804 / 250_196, 500_196 / 249_804)
    expect(hover_over_point(page, "#compile-chart", 1)).to_have_text("level1/2_Matmul")


def test_awkward_names_stay_text(project, open_report):
    page = open_report(project)
    shown = [spelled or name for name, spelled in AWKWARD_NAMES.items()]
    pick(page, "003_")
    page.select_option("#standings-collection", "L2")
    assert first_lines(page, "Fastest teams") == first_lines(page, "Standings") == shown[::-1]
    expect(page.locator("#kernel-name")).to_have_text(AWKWARD_KERNEL)
    for index, name in enumerate(shown):
        expect(hover_over_point(page, "#record-chart", index)).to_have_text(name)
    assert page.title() == "kernelrank report"
    assert (page.locator("script").count(), page.locator("img, main i").count()) == (3, 0)


def test_a_phone_never_scrolls_sideways(project, open_report):
    page = open_report(project, viewport=PHONE, has_touch=True, color_scheme="dark")
    pick(page, "003_")
    expect(page.locator("#record-chart")).to_be_in_viewport(ratio=0.99)
    assert not scrolls_sideways(page)


def test_an_empty_warehouse(open_report):
    with duckdb.connect() as connection:
        schema.create(connection)
        page = open_report(render_report(connection))
    assert sections(page) == ["Source health", "Sources"]
    expect(page.locator("#health")).to_contain_text("No source has been ingested yet")


def test_a_leaderboard_without_results(sol, open_report):
    sol.ingest()
    page = open_report(sol)
    assert sections(page) == ["Source health", "Kernels", "Sources"]
    assert first_lines(page, "Kernels") == ["001_norm", "002_gemm"]


def test_a_failing_source_says_why(both, site, open_report):
    site.faults["/kernels"] = (404, b"<b>gone</b>")
    [failure] = both.ingest()
    page = open_report(both, viewport=PHONE)
    assert sections(page) == ["Source health", "What changed", "Eager and compiled", "Sources"]
    card = page.locator("#health .card", has_text="Failing")
    expect(card).to_contain_text("No success yet")
    assert card.locator("li").all_inner_texts() == [failure]
    assert not scrolls_sideways(page)


def test_compiled_runs_with_nothing_to_compare_are_counted(kb, repository, open_report):
    other_card = {COMPILED: timings(card="Tesla T4"), EAGER: timings(0.4)}
    repository.commit("2026-02-01T00:00:00Z", other_card)
    kb.ingest()
    expect(open_report(kb).locator("#compile-note")).to_contain_text("compare: 2 compiled runs")


def test_a_list_that_is_cut_says_so(sol, site, open_report):
    for user in range(1, 211):
        site.enter(1, user, (300 - user) / 10_000)
    sol.ingest()
    page = open_report(sol)
    expect(page.locator("#kernel-note")).to_contain_text("newest 30 of 210 records")
    expect(page.locator("#entry-table")).to_contain_text("The fastest 10 of 210 teams")
    expect(page.locator("#standings-table")).to_contain_text("Showing 100 of 210")
    assert first_lines(page, "Fastest teams")[0] == "Team 210"
    assert plotted(page, "#record-chart")["series"][-1]["y"][-1] == 9


def test_the_demo_says_that_it_is_invented(tmp_path, open_report):
    demo = Project(tmp_path / "demo")
    demo.folder.claim_for_sample()
    demo.ingest()
    page = open_report(demo)
    page.locator("footer").scroll_into_view_if_needed()
    expect(page.get_by_text("Every name and figure on this page is invented")).to_be_in_viewport()


def test_your_results(both, site, tmp_path, open_report):
    site.enter(1, 1, 0.008)
    both.ingest()
    public = both.value("SELECT count(*) FROM runs")
    lines = [line({"rows": rows}, ms) for rows, ms in [(256, 0.01), (512, 0.02), (1024, 0.04)]]
    trace = write(tmp_path / "trace.jsonl", [*lines, line({}, 0.1, kernel="unheard_of")])
    evaluation = write(tmp_path / "eval_results.json", {"1": [result(0.3)]})
    own = write(tmp_path / "Mine/baseline_time_torch.json", timings(6.0, card="Tesla T4"))
    for arguments in (
        ["trace", trace, "--name", "<b>mine</b>"],
        ["eval", evaluation, "--level", 1, "--host", "Lab", "--name", "<b>mine</b>"],
        ["timings", own],
        ["eval", evaluation, "--level", 1, "--host", "Mine", "--name", "risky"],
    ):
        assert both.invoke("import", *arguments).exit_code == 0
    page = open_report(both)
    assert figures(page, "#totals")["Results"] == str(public)
    known, unknown = cells(page, "Traces")
    assert known[:3] == ["001_norm\n<b>mine</b>", "0.5000", "2\nv1.1 · against 1 team"]
    assert known[3:] == ["0.8000", "20 µs", "3 / 3", "NVIDIA B200"]
    assert unknown[1:6] == ["–", "–\nunknown kernel", "–", "–", "–"]
    eager, _, risky = cells(page, "Evaluations")
    assert eager[0] == "<b>mine</b>\nlevel 1 · torch on kernelbench/Lab"
    assert eager[1:] == ["1.67×\nover 1 of 2", *["50.0%"] * 5, "0.0%"]
    assert risky[0].splitlines()[1:] == [
        "level 1 · torch on local/Mine",
        "GPU differs: 1 problem",
        "Version assumed: 2 problems",
        "Speedup over 10: 1 problem",
    ]
    assert sorted(first_lines(page, "Imports", 1)) == ["eval", "eval", "timings", "trace"]
    assert str(tmp_path) not in page.content()
    page = open_report(both, viewport=PHONE)
    assert not scrolls_sideways(page)
    for answer in ("Score", "Projected rank", "Geometric mean", "p = 1"):
        box = page.locator("#imports").get_by_role("button", name=answer, exact=True).bounding_box()
        assert box["x"] + box["width"] < PHONE["width"] - 12, answer


def test_the_real_data_shows_the_figures_of_sql(real, open_report, tmp_path):
    page = open_report(real)
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
    records = real.rows(
        "SELECT operation, min(latency_ns) FROM runs WHERE stack = 'v1.1' GROUP BY operation"
    )
    shown = dict(zip(first_lines(page, "Kernels"), first_lines(page, "Kernels", 1), strict=True))
    assert len(shown) == 235
    assert {name: record for name, record in shown.items() if record != "–"} == {
        name: duration(latency_ns) for name, latency_ns in records
    }
    official = real.column(
        "SELECT sol_score FROM collection_boards WHERE NOT is_reference ORDER BY board_rank"
    )
    scores = [float(text) for text in first_lines(page, "Standings", 2)[: len(official)]]
    assert scores == pytest.approx(official, abs=0.000051)
    for host, slower in [("H100_Modal", 82), ("H100_PCIe_LambdaLabs", 93)]:
        page.select_option("#compile-host", f"{host} · torch-compile-inductor")
        assert figures(page, "#compile-figures")["Slower, ignoring noise"] == f"{slower} of 250"
        assert sum(y < 1 for y in plotted(page, "#compile-chart")["series"][-1]["y"]) == slower
    page.set_viewport_size(PHONE)
    assert not scrolls_sideways(page)
