"""A submission's manifests are made on demand, in SQL."""

import json
import random

from connectors.manifests import digest_of
from pipelines.etl import steps
from tests.formats.store import unpack
from tests.support.project import Project

ODD_TEXTS = ["", 'a"b\\\0\x1f\x7f\u2028😀', '"mean":null', "%s é", "sha256:0"]
OWN = "SELECT digest, manifest FROM manifests WHERE kind SIMILAR TO 'BenchmarkRun|Implementation.*'"


def odd_number(chance, least=0.0):
    spread = chance.random() * 10 ** chance.randint(-12, 9)
    return max(chance.choice([spread, spread, float(round(spread)), round(spread, 6)]), least)


def test_each_has_the_digest_of_its_canonical_form_whatever_it_holds(sol, site):
    chance, titles = random.Random(1), set()
    for text in ODD_TEXTS:
        kernel = site.add_kernel(f"kernel {text}", ["L1"])
        for user in range(40):
            figures = {"sol_score": odd_number(chance), "avg_speedup": odd_number(chance)}
            figures |= {"fast_1_count": chance.choice([None, 0, 2**53 - 1]), "worker_id": text}
            row = site.enter(kernel["id"], user, 0.5, username=text, **figures)
            row["latency_ms"] = odd_number(chance, least=1e-6)
        titles.add(f"{text} · kernel {text} · B200")
    assert sol.ingest() == []
    manifests = {digest: json.loads(text) for digest, text in sol.rows(OWN)}
    metadata = [manifest.pop("metadata") for manifest in manifests.values()]
    assert len(manifests) == 2 * 200 == 2 * sol.value("SELECT count(*) FROM runs")
    assert [digest_of(manifest) for manifest in manifests.values()] == [*manifests]
    assert {each["title"] for each in metadata} == titles
    assert {each["labels"]["worker"] for each in metadata if "labels" in each} == {*ODD_TEXTS[1:]}
    assert sol.rows("FROM manifest_store WHERE kind = 'BenchmarkRun'") == []


def test_a_revised_result_keeps_its_old_digest_and_takes_its_newest_title(sol, site):
    row = site.enter(1, 1, 0.02, username="First")
    sol.ingest()
    before = dict(sol.rows(OWN))
    old = sol.value("SELECT run_digest FROM runs")
    row |= {"latency_ms": 0.01, "username": "Second"}
    sol.ingest()
    after = dict(sol.rows(OWN))
    [implementation] = before.keys() - {old}
    assert len(after) == 3 and after[old] == before[old]
    assert after[implementation] == before[implementation].replace("First", "Second")
    assert json.loads(sol.invoke("show", old, "--json").stdout)["run"] == json.loads(before[old])


def test_one_that_an_earlier_release_stored_is_given_once(site, tmp_path):
    unpack(2, tmp_path)
    project = Project(tmp_path / "data", sol_url=site.url)
    steps.publish(project.folder)
    stored = {digest for digest, _ in project.rows(OWN)}
    site.enter(1, 1, 0.009, id=3, submitted_at="2026-09-01T00:00:00")
    assert project.ingest() == []
    formed = project.column("SELECT digest FROM formed_manifests")
    digests = [digest for digest, _ in project.rows(OWN)]
    assert stored & {*formed}, "the same implementation"
    assert sorted(digests) == sorted({*stored, *formed})
