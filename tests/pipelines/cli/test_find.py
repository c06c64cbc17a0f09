"""`find`, on a few invented files of AISimulate and a user's own benchmarks."""

import json
from dataclasses import asdict

import pytest

import kernelrank
from pipelines.etl.importing import import_file
from tests.pipelines.cli.printed import cells, output
from tests.support.aisimulate import Upstream, attention, gemm, moe, place
from tests.support.importer import Importer, flat, write

SQUARE = ("gemm", "m=1024", "n=1024", "k=1024")
H200 = ("--gpu", "h200", "--dtype", "bfloat16")
FILES = {
    place("0.9.0"): [gemm(1024, 0.004)],
    place("0.10.0"): [gemm(1024, 0.005), gemm(4096, 0.02), gemm(1024, 0.003, gemm_dtype="fp8")],
    # Its exact result would need twice the card's peak.
    place("1.0", framework="sglang"): [gemm(1024, 0.001), gemm(1536, 0.006), gemm(8192, 0.03)],
    place("1.0", framework="trtllm"): [gemm(1024, 0.008), gemm(4096, 0.01)],
    place("0.10.0", system="l40s"): [gemm(1024, 0.02)],
    place(operation="context_attention"): [
        attention(0.2, isl=2048, window_size=0),
        attention(0.1, isl=4096, window_size=128),
    ],
    place(operation="generation_attention"): [attention(step=4095), attention(step=262144)],
    place(operation="moe"): [moe(64)],
}
BENCHMARKS = """name,implementation,size,time_us
my_matmul,tiled,2048,9
my_matmul,cheat,2048,0.1
my_rms,triton,2048,12
my_layer,triton,2048,13
my_softmax,triton,2048,14
"""
SHAPES = """name,family,dtype,m,n,k,rows,cols
my_matmul,gemm,fp16,size,1024,1024,,
my_rms,rmsnorm,bf16,,,,size,4096
my_layer,layernorm,bf16,,,,size,4096
my_softmax,softmax,bf16,,,,size,4096
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("find")
    upstream = Upstream(root, FILES)
    assert upstream.night() == []
    user = Importer.copy_of(upstream.project, root / "mine")
    user.bench(write(root / "times.csv", BENCHMARKS), gpu="NVIDIA H200", commit="a" * 40)
    slower = BENCHMARKS.replace(",12\n", ",15\n")
    user.bench(write(root / "later.csv", slower), gpu="NVIDIA H200", commit="b" * 40)
    import_file(user.folder, "shapes", write(root / "shapes.csv", SHAPES))
    return user


def found(project, *arguments):
    return json.loads(output(project, "find", *arguments, "--json"))


def listed(answer, *keys):
    return [tuple(each[key] for key in keys) for each in answer["results"]]


def test_exact_matches_of_the_newest_releases_lead_and_an_impossible_one_is_left_out(project):
    answer = found(project, *SQUARE, *H200)
    assert listed(answer, "implementation", "version", "latency_ns", "is_exact") == [
        ("vllm", "0.10.0", 5000, True),
        ("trtllm", "1.0", 8000, True),
        ("sglang", "1.0", 6000, False),
    ]
    assert answer["impossible_left_out"] == 1
    best = answer["results"][0]
    assert best["tflops"] == pytest.approx(2 * 1024**3 / 5000 / 1e3)
    assert best["share_of_peak"] == pytest.approx(best["tflops"] / 989)


def test_older_versions_are_included_by_a_flag(project):
    answer = found(project, *SQUARE, *H200, "--all-versions")
    assert listed(answer, "version")[:3] == [("0.9.0",), ("0.10.0",), ("1.0",)]


def test_without_an_exact_match_the_nearest_are_ordered_by_share_of_the_peak(project):
    answer = found(project, "gemm", "m=5000", "n=1024", "k=1024", *H200)
    assert [(name, shape["m"]) for name, shape in listed(answer, "implementation", "shape")] == [
        ("trtllm", 4096),
        ("sglang", 8192),
        ("vllm", 4096),
    ]
    assert answer["warnings"][0].startswith("No result is exact")


def test_without_a_card_each_has_a_turn_within_the_limit(project):
    answer = found(project, *SQUARE, "--dtype", "bf16", "--limit", 2)
    assert listed(answer, "card") == [("NVIDIA H200",), ("NVIDIA L40S",)]
    assert answer["results_found"] == 4


@pytest.mark.parametrize(
    ("asked", "latency_ns", "is_exact"),
    [
        ("prefill heads=32 kv_heads=8 head_dim=128 seq=4096", 200_000, False),
        ("prefill heads=32 kv_heads=8 head_dim=128 seq=4096 window=128", 100_000, True),
        ("decode num_heads=32 kv_heads=8 head_dim=128 seq=4095", 10_000, True),
        ("moe hidden=2048 inter=768 topk=2 experts=8 ep=4 tokens=64", 100_000, True),
        ("RMS_Norm rows=2048 cols=4096", 15_000, True),
        ("layernorm rows=1 cols=1", 13_000, False),
        ("softmax cols=4096", 14_000, False),
    ],
)
def test_every_family_is_found(project, asked, latency_ns, is_exact):
    answer = found(project, *asked.split())
    assert listed(answer, "latency_ns", "is_exact") == [(latency_ns, is_exact)]


def test_own_results_stand_beside_public_ones_unless_they_are_impossible(project):
    answer = found(project, "gemm", "m=2048", "n=1024", "k=1024", "--gpu", "h200")
    own, *public = listed(answer, "implementation", "is_own", "is_exact", "commit")
    assert own == ("tiled", True, True, "b" * 40)
    assert {name for name, *_ in public} == {"vllm", "sglang", "trtllm"}
    assert answer["impossible_left_out"] == 2


def test_each_id_is_printed_and_can_be_cited(project):
    asked = ("gemm", "m=2048", "n=1024", "k=1024", "--gpu", "h200", "--limit", 2)
    text = output(project, "find", *asked)
    for result in found(project, *asked)["results"]:
        assert result["id"] in text
        assert result["is_own"] or result["url"] in text
        assert "@misc" in output(project, "cite", result["id"])


def test_the_text_has_a_line_for_each_result(project):
    lines = cells(output(project, "find", *SQUARE, *H200))
    assert ["1", "vllm 0.10.0", "5.000 µs", "429 TFLOP/s", "43%", "a"] in lines
    assert ["Not exact, by share of the peak (H200, m=1536)"] in lines
    assert ["Timing methods differ, so a small lead may come from the method."] in lines


def test_in_a_narrow_terminal_the_figures_of_a_result_stay_together(project, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    lines = cells(output(project, "find", *SQUARE))
    assert lines[5][:5] == ["1", "3.000 µs", "716 TFLOP/s", "36%", "a"]
    assert lines[5][5].startswith("vllm 0.10.0, H200")


def test_python_gives_what_the_json_has(project):
    sizes = {"m": 1024, "n": 1024, "k": 1024}
    answer = kernelrank.find("gemm", gpu="h200", dtype="bf16", data_dir=project.data_dir, **sizes)
    assert asdict(answer) == found(project, *SQUARE, *H200)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("gem", "no family is called 'gem'. Name one of: decode [batch=1] heads=N"),
        ("attention", "attention is two families. Name one of: prefill"),
        ("gemm x=1", "gemm has no dimension 'x'. Give any of: m=N n=N k=N [batch=1]"),
        ("gemm 4096", "'4096' has no name"),
        ("gemm m=0", "m must be a whole number from 1 up, and not '0'"),
        ("gemm m=1 M=2", "m is given twice"),
        ("gemm --dtype bf61", "shapes have no type 'bf61'. Name one of: bf16, fp16"),
        ("gemm --gpu h20", "Name one of: NVIDIA H200 NVIDIA L40S"),
    ],
)
def test_a_mistake_gets_the_choices(project, asked, said):
    result = project.invoke("find", *asked.split())
    assert result.exit_code != 0
    assert said in flat(result.stderr)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("moe --gpu l40s", "Only other cards have results of a known shape: NVIDIA H200."),
        ("gemm --dtype int8", "No result is in int8. There are results in bf16, fp16, fp8."),
        ("prefill causal=0", "No result has window=0 and causal=0"),
    ],
)
def test_no_result_says_what_there_is(project, asked, said):
    answer = found(project, *asked.split())
    assert answer["results"] == []
    assert said in answer["warnings"][0]


def test_the_default_sources_list_contests_apart_and_tell_where_shapes_are(both, site):
    site.add_kernel("003_gemm_n1024_k1024", ["L1", "gemm"])
    site.enter(2, 1, 0.01)
    site.enter(3, 1, 0.02)
    assert both.ingest() == []
    answer = found(both, *SQUARE)
    assert answer["results"] == []
    assert "`kernelrank ingest --source aisimulate --source kernelindex`" in answer["warnings"][-1]
    assert [(each["operation"], each["mean_latency_ns"]) for each in answer["contests"]] == [
        ("003_gemm_n1024_k1024", 20_000),
        ("002_gemm", 10_000),
    ]


@pytest.mark.parametrize(("name", "usage"), [("gemm", "gemm m=N"), ("rmsnorm", "rmsnorm rows=N")])
def test_top_of_a_family_points_to_find(project, name, usage):
    assert f"kernelrank find {usage}" in project.invoke("top", name).stderr


def test_a_result_is_doubted_if_its_series_has_an_impossible_one(project):
    asked = ("decode", "heads=32", "kv_heads=8", "head_dim=128", "seq=4095")
    assert listed(found(project, *asked), "is_doubtful") == [(True,)]
    said = output(project, "find", *asked)
    assert "? 10.00 µs" in said and "Do not trust a time with a ?" in said
    assert {*listed(found(project, "prefill", "seq=2048"), "is_doubtful")} == {(False,)}


def test_a_card_with_only_far_shapes_is_named(project):
    asked = ("gemm", "m=4096", "n=1024", "k=1024", "--dtype", "bf16")
    answer = found(project, *asked)
    assert {card for (card,) in listed(answer, "card")} == {"NVIDIA H200"}
    assert any("farther off: NVIDIA L40S." in note for note in answer["warnings"])


def test_results_that_the_limit_skips_keep_their_places(project):
    every = listed(found(project, *SQUARE), "place", "id")
    few = listed(found(project, *SQUARE, "--limit", "3"), "place", "id")
    assert {*few} < {*every} and [place for place, _ in few] != [1, 2, 3]
