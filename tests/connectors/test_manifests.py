import json
from datetime import datetime

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from connectors import manifests, specs
from connectors.conventions import hardware_of, instant, kebab, nanoseconds
from connectors.errors import BadInput
from connectors.kernelbench.timing import Entry, mode_of
from connectors.sol_execbench.definition import Definition
from connectors.sol_execbench.rows import SolEntry
from connectors.sol_execbench.run_manifests import Contest
from connectors.sol_execbench.sample_server import Leaderboard

DIGEST = "sha256:" + "0" * 64
METADATA = {"name": "n", "title": "t"}
text = st.text(st.characters(exclude_categories=["Cs"]))
ascii_text = st.text(st.characters(max_codepoint=127))
integers = st.integers(-(2**53) + 1, 2**53 - 1)
numbers = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    st.floats(0, 1000).map(lambda x: round(x, 6)),
    st.integers(-25, 25).map(lambda exponent: 10.0**exponent),
    integers,
)


def run_spec(metrics, benchmark="b"):
    return {
        "status": "passed",
        "implementationDigest": DIGEST,
        "workloadDigest": DIGEST,
        "protocolDigest": DIGEST,
        "environmentDigest": DIGEST,
        "observedAt": "2026-01-02T03:04:05.006Z",
        "timing": {"primaryStatistic": "mean", "latencyNs": {"mean": 5}},
        "sourceNative": {
            "source": "s",
            "benchmark": benchmark,
            "externalId": "1",
            "metrics": metrics,
        },
    }


def assert_canonical(kind, spec):
    manifest = kind(spec, METADATA)
    expected = rfc8785.dumps({"apiVersion": manifests.API_VERSION, "kind": kind.name, "spec": spec})
    assert manifest.body.encode() == expected
    assert manifest.digest == manifests.digest_of_bytes(expected)


@given(st.dictionaries(ascii_text, numbers), ascii_text)
def test_quick_path_equals_rfc8785(metrics, benchmark):
    assert_canonical(manifests.benchmark_run, run_spec(metrics, benchmark))


@given(st.dictionaries(text, integers), st.dictionaries(text, numbers))
def test_any_text_is_canonical(axes, scalars):
    spec = {
        "operationSpecDigest": DIGEST,
        "axes": {**axes, "\U0001f600": 1, "\ufb33": 2},
        "tensors": {},
        "scalars": {name: {"dtype": "fp32", "value": value} for name, value in scalars.items()},
        "correctness": {"comparator": "c"},
    }
    assert_canonical(manifests.workload_case, spec)


@given(st.dictionaries(ascii_text, numbers), text)
def test_of_valid_equals_the_validating_path(metrics, benchmark):
    spelled = {name: specs.canonical_number(float(value)) for name, value in metrics.items()}
    kind, metadata = manifests.benchmark_run, {"name": "n", "title": benchmark}
    quick = kind.of_valid(run_spec(spelled, benchmark), metadata)
    assert quick == kind(run_spec(metrics, benchmark), metadata)


def test_metadata_is_kept_but_not_hashed():
    one = manifests.benchmark_run(run_spec({}), METADATA)
    other = manifests.benchmark_run(run_spec({}), {"name": "n", "title": "renamed"})
    assert one.digest == other.digest
    assert json.loads(other.metadata)["title"] == "renamed"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"measurements": None}, "measurements"),
        ({"surprise": 1}, "surprise"),
        ({"workloadDigest": "abc"}, "workloadDigest"),
        ({"observedAt": "2026-01-02 03:04"}, "observedAt"),
        ({"timing": {"primaryStatistic": "mean", "latencyNs": {"mean": 1.5}}}, "latencyNs.mean"),
        (run_spec({"x": float("nan")}), "finite"),
    ],
)
def test_invalid_spec_is_refused(change, cause):
    with pytest.raises(BadInput, match=cause):
        manifests.benchmark_run(run_spec({}) | change, METADATA)


def test_halves_round_up():
    assert [nanoseconds(ms) for ms in (0.0000005, 0.0000025, 37.0)] == [1, 3, 37_000_000]


@pytest.mark.parametrize("given", ["2026-05-21T01:19:00.934999", "2026-05-20T18:19:00.9341-07:00"])
def test_instants_are_utc_and_cut(given):
    assert instant(datetime.fromisoformat(given)) == "2026-05-21T01:19:00.934Z"


def test_kebab():
    assert kebab("__Max Pool_1D!") == "max-pool-1d"
    assert kebab("a" * 150) == "a" * 100


def test_interval_is_clipped_at_the_fastest_trial():
    assert Entry(mean=10, std=1, min=9, max=12, num_trials=100).confidence95() == (
        9_804_000,
        10_196_000,
    )
    assert Entry(mean=10, std=20, min=9, max=90, num_trials=4).confidence95() == (
        9_000_000,
        29_600_000,
    )
    assert Entry(mean=10).confidence95() is None


@pytest.mark.parametrize(
    ("card", "vendor", "architecture"),
    [
        ("Tesla T4", "nvidia", "sm_75"),
        ("NVIDIA A10", "nvidia", "sm_86"),
        ("NVIDIA A100-SXM4-40GB", "nvidia", "sm_80"),
        ("NVIDIA L40S", "nvidia", "sm_89"),
        ("NVIDIA X900", "nvidia", "unknown"),
        ("AMD GPU", "amd", "unknown"),
        ("MTT S4000", "unknown", "unknown"),
    ],
)
def test_cards(card, vendor, architecture):
    assert hardware_of(card) == {"vendor": vendor, "product": card, "architecture": architecture}


def test_unknown_mode_is_named_after_its_file():
    mode = mode_of("baseline_time_torch_compile_inductor_max-autotune.json")
    assert mode.name == "torch-compile-inductor-max-autotune"
    assert mode.interface == "torch_compile_inductor_max_autotune"


figures = st.floats(1e-6, 1e9)


@given(st.text(min_size=1), figures, figures, st.integers(0, 2**53 - 1))
def test_a_leaderboard_results_manifests_are_valid_and_canonical(name, latency_ms, score, count):
    definition = Definition(Leaderboard().add_kernel(name, ["L1"]), "raw")
    record = SolEntry("s", "k", "submission/1", name, "raw", observed_at="2026-01-01T00:00:00.000Z")
    record = record._replace(latency_ms=latency_ms, sol_score=score, fast_1_count=count)
    contest = Contest(definition, "B200", "v1.1")
    filed = contest.file(record)
    implementation, run = (json.loads(form.body) for form in contest.manifests[-2:])
    implementation["spec"]["projectRevision"]["version"] = "submission-1"
    run["spec"] |= {"implementationDigest": filed.implementation_digest}
    run["spec"] |= {"observedAt": record.observed_at}
    run["spec"]["timing"]["latencyNs"]["mean"] = filed.latency_ns
    metrics = {"latency_ms": latency_ms, "sol_score": score, "fast_1_count": float(count)}
    run["spec"]["sourceNative"] |= {"externalId": "1", "metrics": metrics}
    for kind, whole, digest in (
        (manifests.benchmark_run, run, filed.run_digest),
        (manifests.implementation_revision, implementation, filed.implementation_digest),
    ):
        assert manifests.digest_of(whole) == kind(whole["spec"], {}).digest == digest
