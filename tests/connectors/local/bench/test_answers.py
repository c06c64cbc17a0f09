"""What an import says of its files, and of the history that they do or do not continue."""

import kernelrank
from tests.connectors.local.bench.desk import A, B, data_js, day, nightly, times
from tests.support.importer import Importer, write

BREAK = "not continue"


def test_a_new_card_is_told_and_its_remedy_joins_the_series(tmp_path):
    user = Importer(tmp_path / "data")
    old = write(tmp_path / "old.csv", "commit,name,time_ms\nabc0001,k,1\nabc0002,k,2\n")
    assert BREAK not in user.bench(old)
    said = user.bench(write(tmp_path / "new.csv", times(k=3)), commit="abc0003", gpu="H100")
    assert "1 result of box@abc0003 does not continue those of box@abc0002" in said
    assert "The card was unnamed, and is now NVIDIA H100." in said
    assert "the earlier files again with --gpu 'NVIDIA H100'." in said
    labels = {kernel.label for kernel in kernelrank.check("box", data_dir=user.data_dir).kernels}
    assert labels == {"k on an unnamed card", "k on NVIDIA H100"}
    assert BREAK not in user.bench(old, gpu="NVIDIA H100")
    [kernel] = kernelrank.check("box", data_dir=user.data_dir).kernels
    assert kernel.findings[0].sittings == 2


def test_other_results_are_told_although_their_commit_is_in_the_data_js(tmp_path):
    user = Importer(tmp_path / "data")
    user.bench(write(tmp_path / "own.csv", "name,n,value\nmul,8,5\n"), commit=B, unit="GB/s")
    said = user.bench(write(tmp_path / "data.js", data_js((A, 1, 1), (B, 2, 2))))
    assert f"of box@{B[:12]} does not continue those of box@{A[:12]}" in said
    assert "The unit was a time, and is now GB/s." in said
    assert "The name was gemm, and is now mul." in said
    assert "The parameters were suite, and are now n." in said
    like_the_action = write(tmp_path / "next.csv", "name,suite,value,unit\ngemm,suite,3,ms\n")
    assert BREAK not in user.bench(like_the_action, commit="abc0003")


def test_each_file_is_named_with_its_sitting(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    said = Importer(tmp_path / "data").bench(
        write(tmp_path / "a.json", nightly(day(1), a=1)),
        write(tmp_path / "sub/b.csv", "name,n,time_ms\nb,1,1\n"),
        write(tmp_path / "c.csv", "commit,name,n,time_ms\nabc0001,b,2,1\n"),
    )
    lines = [" ".join(line.split()) for line in said.splitlines()]
    assert {
        "box@2026-01-01T120000Z a.json the date in the file",
        "box@2026-01-01T120000Z sub/b.csv the date in a.json",
        "box@abc0001 c.csv the commit in the file",
        "Columns of b.csv and 1 more taken as parameters: n.",
    } <= {*lines}
    assert "The commit is" not in said
    assert any(line.startswith("The parameter n was ") for line in lines)
