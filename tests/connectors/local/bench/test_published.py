"""Sittings in the warehouse, and what the commands say of them."""

import json

import pytest

from connectors.errors import BadInput
from connectors.local.bench import merging
from connectors.local.bench.files import groups_in
from tests.connectors.liger.files import csv_text, speed
from tests.connectors.local.bench.desk import A, B, data_js, times
from tests.support.importer import Importer, flat, write

RATES = "N,Triton (GB/s),Torch (GB/s)\n256.000000,{},400\n"
STORED = ("runs", "rates", "exclusions", "sittings", "series", "imports")


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    """Three sittings: one that was timed again, one from a history, and one with only rates."""
    folder = tmp_path_factory.mktemp("bench")
    user = Importer(folder / "data")
    first = write(folder / "1/results.csv", "name,time_ms,memory_mb\na,1,10\nb,2,20\nc,oops,\n")
    second = write(folder / "2/results.csv", "name,time_ms,memory_mb\na,3,\nb,,21\n")
    rates = [write(folder / f"{n}/softmax.csv", RATES.format(n)) for n in (500, 600)]
    with user.together():
        user.bench(first, rates[0], commit=A[:7].upper(), gpu="NVIDIA L4")
        user.bench(write(folder / "data.js", data_js((B, 1, 1))), rates[0])
    user.answer = user.bench(second, rates[1], commit=A, gpu="NVIDIA L4")
    return user


def test_what_was_replaced_is_counted_and_kept(public):
    assert "Updated the sitting box@a1a1a1a.\nReplaced 1 time and 1 rate and 1 mem" in public.answer
    runs = 'SELECT host, "commit", operation, latency_ns, peak_memory_mb FROM runs ORDER BY ALL'
    assert public.rows(runs) == [
        ("box", A, "a", 3_000_000, 10),
        ("box", A, "b", 2_000_000, 21),
        ("box", B, "gemm", 1_000_000, None),
    ]
    gone = "SELECT operation, latency_ns, detail FROM exclusions WHERE reason = 'superseded'"
    [a, b, softmax] = sorted(public.rows(gone))
    assert (a[1], "(20 MB)" in b[2], "(500 GB/s)" in softmax[2]) == (1_000_000, True, True)


def test_rates_are_in_rates_and_series_and_never_in_runs(public):
    rates = 'SELECT implementation, rate, unit, card FROM rates WHERE "commit" = ? ORDER BY ALL'
    assert public.rows(rates, A) == [
        ("Torch", 400, "GB/s", "NVIDIA L4"),
        ("Triton", 600, "GB/s", "NVIDIA L4"),
    ]
    costs = "SELECT cost FROM series WHERE implementation = 'Triton' AND workload IS NOT NULL"
    assert sorted(public.column(costs)) == [1 / 600, 1 / 500]
    assert public.column('SELECT runs FROM sittings ORDER BY "position"') == [1, 2, 0]


def test_ranks_are_within_a_sitting_and_runs_can_be_cited(user, tmp_path):
    digest = user.value("SELECT run_digest FROM runs WHERE operation = 'gemm'")
    user.bench(write(tmp_path / "data.js", data_js(("c3" * 20, 2, 2))))
    assert user.column("SELECT rank FROM ranks") == [1, 1, 1, 1]
    assert B in user.invoke("show", digest).stdout
    assert f"box@{B}" in user.invoke("cite", digest).stdout


def test_a_rebuild_gives_the_same_after_steps_an_amendment_and_edits(user, repo):
    commits = [repo.commit(number) for number in range(1, 11)]
    rows = "".join(f"a,{sha},{1 + (n > 4) + n % 3 / 1000}\n" for n, sha in enumerate(commits))
    user.bench(repo.results("name,commit,time_ms\n" + rows), host="own")
    repo.git("reset", "--hard", "HEAD~1")
    write(repo.path / "kernel.py", "edit 1")
    rates = write(repo.path / "softmax.csv", RATES.format(7))
    first = user.bench(repo.results(times(a=2, b=3)), rates, host="own")
    assert f"taken out of the history: own@{commits[9][:12]}." in first
    write(repo.path / "kernel.py", "edit 2")
    assert "begins anew" in user.bench(repo.results(times(a=4)), host="own")
    dirty = f"own@{commits[8]}-dirty"
    assert user.rows("SELECT operation, value FROM series WHERE sitting_id = ?", dirty) == [
        ("a", 4e6)
    ]
    outdated = "SELECT operation FROM exclusions WHERE reason = 'superseded' AND detail LIKE ?"
    assert sorted(user.column(outdated, "%other uncommitted%")) == ["a", "b", "softmax", "softmax"]
    outside = "SELECT short_name, kind FROM sittings WHERE NOT is_history ORDER BY imported_at"
    assert user.rows(outside) == [(commits[9], "plain"), (commits[8], "dirty")]
    assert user.column("SELECT short_name FROM steps") == [commits[5]]
    before = user.tables(*STORED, "steps")
    user.rebuild()
    assert user.tables(*STORED, "steps") == before
    assert before["rates"]


def test_status_tells_of_rows_that_a_rebuild_no_longer_finds(user, monkeypatch):
    def renamed(*arguments):
        return {key.replace(B, "other"): rows for key, rows in groups_in(*arguments).items()}

    monkeypatch.setattr(merging, "groups_in", renamed)
    user.rebuild()
    assert f"box@{B} lacks results" in flat(user.invoke("status").output)
    user.remove(f"box@{B}")
    assert "lacks results" not in flat(user.invoke("status").output)


def test_a_case_without_a_time_has_its_label(user, tmp_path):
    skipped = {"name": "sort/8", "time_unit": "ns", "skipped": True, "skip_message": "no card"}
    google = write(tmp_path / "g.json", {"context": {"num_cpus": 2}, "benchmarks": [skipped]})
    user.bench(google, write(tmp_path / "norm.csv", "N,Triton (MB)\n256,5.5\n"), host="own")
    query = "SELECT operation, outcome, value, workload FROM series WHERE host = 'own' ORDER BY 1"
    [norm, sort] = user.rows(query)
    assert (norm[:3], sort[:3]) == (("norm", "timed", 5.5), ("sort", "skipped", None))
    assert ("256" in norm[3], "8" in sort[3]) == (True, True)


def test_a_refusal_changes_nothing(user, tmp_path):
    before, liger = user.files(), write(tmp_path / "liger.csv", csv_text([speed()]))
    with pytest.raises(BadInput, match=r"notes\.txt: .* --format"):
        user.bench(liger, write(tmp_path / "notes.txt", "Nothing to see."))
    with pytest.raises(BadInput, match="'box' already has sittings"):
        user.liger(liger, host="box")
    with pytest.raises(BadInput, match="Use `kernelrank import timings"):
        user.bench(write(tmp_path / "t.json", {"level1": {"19_ReLU.py": {"mean": 0.5}}}))
    assert user.files() == before


def test_a_host_is_listed_once_and_removed_in_part_or_whole(user, tmp_path):
    liger = write(tmp_path / "liger.csv", csv_text([speed()]))
    said = user.invoke("import", "liger", liger, "--host", "box", "--commit", "v2").stdout
    assert "Imported the sitting box@v2." in said
    assert "4 sittings" in flat(user.invoke("import", "list").stdout)
    [listed] = json.loads(user.invoke("import", "list", "--json").stdout)
    assert (listed["kind"], listed["name"], listed["sittings"]) == ("bench", "box", 4)
    assert user.invoke("import", "remove", f"box@{A}").stdout == "Removed bench box@a1a1a1a.\n"
    assert user.rows('SELECT count(*), count("commit") FROM rates') == [(2, 0)]
    assert user.invoke("import", "remove", "box").stdout == "Removed bench box, with 3 sittings.\n"
    assert not any(user.tables(*STORED, "operations", "workloads").values())


def test_only_an_export_of_imports_holds_them_and_no_folder(public, tmp_path):
    def exported(name, *options):
        public.invoke("export", tmp_path / name, "--format", "csv", *options)
        return {path.stem: path.read_text() for path in (tmp_path / name).glob("*.*")}

    private, own = exported("public"), exported("own", "--source", "local")
    assert "box" not in "".join(private.values())
    assert "GB/s" in own["rates"]
    assert str(public.data_dir.parent) not in "".join(own.values())
