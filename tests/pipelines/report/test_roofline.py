"""The best results by size: which they are, how they are shown, and when they are worked out."""

import shlex
from urllib.parse import urlencode

import orjson
import pytest

from pipelines.etl import steps
from pipelines.etl.importing import import_file
from pipelines.report import render_report
from tests.pipelines.report.pages import (
    PHONE,
    address_of,
    cells,
    choose,
    embedded,
    first_lines,
    go_back,
    plotted,
    scrolls_sideways,
    terms,
    title_of,
    visit,
)
from tests.support.aisimulate import PEAKS, Upstream, attention, gemm, moe, place
from tests.support.importer import Importer, write

pytestmark = pytest.mark.slow

ODD_CARD = "Odd <i>'$(card)"
TABLE = "Best results"


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    """An H200 does 989 TFLOP/s in bf16, and moves 4,800 GB/s."""
    folder = tmp_path_factory.mktemp("roofline")
    impossible_fp8 = gemm(4096, 0.001, gemm_dtype="fp8")
    files = {
        place("0.1"): [gemm(4096, 0.01), gemm(4096, 0.001, kernel_source="cheat"), gemm(1, 0.004)],
        place("0.2"): [gemm(4096, 0.02), gemm(5000, 0.02), gemm(0), impossible_fp8],
        place("<b>1", framework="sglang"): [gemm(1, 0.002), gemm(1, 0.003, n=256, k=8192)],
        place("0.2", "generation_attention"): [attention(0.1, step=65536)],
        place("0.2", "moe"): [moe(4096, 0.01), moe(4096, 0.005, distribution="power_law_1.2")],
        "../odd.yaml": PEAKS,
        place("0.2", system="odd"): [gemm(8, device=ODD_CARD)],
    }
    upstream = Upstream(folder, files)
    assert upstream.night() == []
    upstream.project.page = folder / "report.html"
    assert upstream.project.invoke("report", "--out", upstream.project.page).exit_code == 0
    return upstream.project


@pytest.fixture(scope="module")
def mixed(timed, tmp_path_factory):
    """With a user's runs beside the results of whole files."""
    folder = tmp_path_factory.mktemp("mixed")
    user = Importer.copy_of(timed, folder / "mine")
    times = "name,size,time_us\nmy_rms,2048,12\nmy_rms,2100,14\nmy_rms,8192,40\n"
    user.bench(write(folder / "times.csv", times), gpu="NVIDIA H200", commit="a" * 40)
    shapes = "name,family,dtype,rows,cols\nmy_rms,rmsnorm,bf16,size,4096\n"
    import_file(user.folder, "shapes", write(folder / "shapes.csv", shapes))
    user.page = folder / "report.html"
    assert user.invoke("report", "--with-imports", "--out", user.page).exit_code == 0
    return user


def chosen(page):
    return page.locator(".heading select").evaluate_all("all => all.map(menu => menu.value)")


def test_each_size_has_its_highest_possible_rate(timed, open_page):
    page = open_page(timed, "#roofline")
    assert chosen(page) == ["GEMM", "NVIDIA H200", "bf16"]
    assert terms(page) == {
        "Results": "7",
        "Left out as impossible": "1",
        "Peak TFLOP/s": "989",
        "Peak GB/s": "4,800",
    }
    large, middle, small = cells(page, TABLE)
    assert large[:5] == ["m=4096 n=1024 k=1024", "8.59 GFLOP", "10 µs", "859", "86.9%"]
    assert large[5:7] == ["compute\nfits the cache", "vllm\n0.1"]
    assert middle[0] == "m=1 n=256 k=8192"
    assert small[2:7] == ["2 µs", "1.05", "21.9%", "memory\nfits the cache", "sglang\n<b>1"]
    assert "Timing methods differ" in page.inner_text("main")
    shown = timed.invoke("show", large[-1].split("\n")[1])
    assert "Exactly  10 µs" in shown.stdout
    choose(page, "along", "operations per byte")
    assert first_lines(page, TABLE, 1) == ["455", "0.996"]


def test_the_chart_has_the_cards_roof_on_logarithmic_axes(timed, open_page):
    page = open_page(timed, "#roofline")
    top = max(plotted(page), key=lambda point: point["y"])
    assert (top["x"], top["y"]) == pytest.approx((455.1, 859), rel=1e-3)
    axes, (left, ridge, right) = page.locator("canvas").first.evaluate(
        """canvas => {
            const { scales, data } = Chart.getChart(canvas);
            return [[scales.x.type, scales.y.type], data.datasets.at(-1).data];
        }"""
    )
    assert axes == ["logarithmic", "logarithmic"]
    assert (left["y"] / left["x"], ridge["x"]) == pytest.approx((4.8, 989 / 4.8))
    assert (ridge["y"], right["y"]) == pytest.approx((989, 989))


def test_decoding_goes_by_bytes_and_experts_by_a_balanced_routing(timed, open_page):
    page = open_page(timed, "#roofline?family=decode")
    [row] = cells(page, TABLE)
    shape = "heads=32 kv_heads=8 head_dim=128 seq=65536"
    assert row[:6] == [shape, "268 MB", "100 µs", "2,684", "55.9%", "memory"]
    choose(page, "family", "Mixture of experts")
    assert terms(page)["Results"] == "1"
    assert cells(page, TABLE)[0][4].split("\n")[-1] == "above the roof"
    assert "Only a balanced routing" in page.inner_text("main")


def test_a_choice_of_only_impossible_results_says_so(timed, open_page):
    page = open_page(timed, "#roofline?dtype=fp8")
    assert terms(page)["Left out as impossible"] == "1"
    assert "faster than the card allows" in page.inner_text(".warning")
    assert page.locator("main table, canvas").count() == 0


def test_an_unknown_card_has_no_roof_and_its_name_stays_text(timed, open_page):
    page = open_page(timed, "#roofline", viewport=PHONE)
    choose(page, "gpu", ODD_CARD)
    assert f"The peaks of “{ODD_CARD}”" in page.inner_text(".warning")
    assert terms(page) == {"Results": "1", "Left out as impossible": "Not judged"}
    assert cells(page, TABLE)[0][3:6] == ["1.68", "–", "–"]
    assert shlex.split(page.inner_text("pre")) == [
        *("kernelrank", "find", "gemm", "m=8", "n=1024", "k=1024"),
        *("--gpu", ODD_CARD, "--dtype", "bf16", "--all-versions"),
    ]
    assert page.locator("main i, main b").count() == 0
    assert not scrolls_sideways(page)


def test_a_menu_changes_no_other_choice_without_a_word(timed, open_page):
    page = open_page(timed, "#roofline")
    choose(page, "gpu", ODD_CARD)
    page.focus("#choose-family")
    page.keyboard.press("ArrowDown")
    assert chosen(page) == ["Attention, decode", "NVIDIA H200", "bf16"]
    assert f"no card “{ODD_CARD}” here, so it shows “NVIDIA H200”" in page.inner_text(".warning")
    page.keyboard.press("ArrowDown")
    assert chosen(open_page(timed, address_of(page)))[0] == "Mixture of experts"
    page.keyboard.press("Home")
    assert chosen(page) == ["GEMM", ODD_CARD, "bf16"]
    go_back(page)
    assert chosen(page)[0] == "Mixture of experts"
    choose(visit(page, "roofline"), "family", "Attention, decode")
    assert address_of(page) == "#roofline?family=decode&gpu=NVIDIA+H200&dtype=bf16&along=size"


def test_every_sources_best_are_those_of_shaped_results(mixed):
    tables = embedded(mixed.page.read_text(encoding="utf-8"))
    held = [
        row
        for row in tables["best_of_blocks"] + tables["best_of_runs"]
        if row["leads_size"] and row["latency_ns"]
    ]
    expected = mixed.rows(
        "SELECT coalesce(run_digest[8:19], external_id), latency_ns, round(share_of_peak, 5) FROM ("
        "SELECT *, if(family IN ('gemm', 'prefill', 'moe'), flops, bytes) AS work "
        "FROM shaped_results WHERE impossible IS NULL AND bytes > 0) QUALIFY work / latency_ns = "
        "max(work / latency_ns) OVER (PARTITION BY family, card, dtype, source, floor(log2(work)))"
    )
    assert len({row["source"] for row in held}) > 1
    assert {(r["run"] or r["id"], r["latency_ns"], r["share_of_peak"]) for r in held} == {*expected}


def test_a_run_that_the_page_holds_is_a_link(mixed, open_page):
    best = embedded(mixed.page.read_text(encoding="utf-8"))["best_of_runs"][0]
    choice = {"family": best["family"], "gpu": best["gpu"], "dtype": best["dtype"] or "unstated"}
    page = open_page(mixed, f"#roofline?{urlencode(choice)}")
    page.get_by_role("link", name=best["run"]).click()
    [(operation,)] = mixed.rows(
        f"SELECT operation FROM runs WHERE run_digest[8:19] = '{best['run']}'"
    )
    assert operation in title_of(page)


def test_the_summary_outlasts_other_sources_but_not_its_own_rows(tmp_path, repository):
    upstream = Upstream(tmp_path, {place(): [gemm(64, 0.02)]})
    project, kept = upstream.project, upstream.project.folder.store.report_tables

    def times(page):
        return [row["latency_ns"] for row in embedded(page)["best_of_blocks"]]

    def nightly_page():
        steps.write_report(project.folder)
        return project.folder.report.read_text(encoding="utf-8")

    upstream.night()
    assert times(nightly_page()) == [20_000]
    # A time that no scan would find tells that there was none.
    marked = orjson.loads(kept.read_bytes())
    marked["best_of_blocks"]["text"] = marked["best_of_blocks"]["text"].replace("[20000]", "[7]")
    kept.write_bytes(orjson.dumps(marked))
    project.configure(sources=("aisimulate", "kernelbench"), kernelbench_repo=str(repository.path))
    assert upstream.night() == []
    assert times(nightly_page()) == [7]
    before = kept.stat().st_ino
    project.invoke("report", "--out", tmp_path / "page.html")
    assert times((tmp_path / "page.html").read_text(encoding="utf-8")) == [7]
    assert kept.stat().st_ino == before
    upstream.night({place(): [gemm(64, 0.03)]})
    assert times(nightly_page()) == [30_000]
    with project.folder.store.read() as connection:
        assert nightly_page() == render_report(connection)
