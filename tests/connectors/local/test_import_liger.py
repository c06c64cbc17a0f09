import pytest

from connectors.errors import BadInput
from tests.connectors.liger.files import csv_text, memory, speed
from tests.support.importer import LOCAL_RUNS, Importer, result, write

ROWS = [speed("liger", 0.5), speed("torch", 1.0), speed("eager", 2.0), memory("liger", 100.5)]
RANKED = """
    SELECT host, implementation, latency_ns, peak_memory_mb, rank
    FROM all_runs NATURAL JOIN all_ranks
    WHERE source = 'local' ORDER BY rank
"""
TABLES = ("runs", "ranks", "exclusions", "imports", "operations")


def test_a_file_is_imported_replaced_rebuilt_and_removed(tmp_path):
    user, file = Importer(tmp_path / "data"), write(tmp_path / "mine.csv", csv_text(ROWS))
    done = user.invoke("import", "liger", file, "--host", "box")
    assert (done.exit_code, "compare box:eager box:liger" in done.stdout) == (0, True)
    assert user.rows(RANKED) == [
        ("box", "liger", 500_000, 100.5, 1),
        ("box", "torch", 1_000_000, None, 2),
        ("box", "eager", 2_000_000, None, 3),
    ]
    assert user.invoke("import", "list").stdout.splitlines()[2].split()[:2] == ["liger", "box"]

    before, saved = user.files(), tmp_path / "saved again.csv"
    saved.write_bytes(csv_text(ROWS[::-1], delimiter=";").encode("utf-16"))
    assert "Unchanged" in user.liger(saved, "box")
    assert user.files() == before

    with pytest.raises(BadInput, match="1 of its 4 results"):
        user.liger(write(file, csv_text(ROWS[:3])), "box")

    rows = [speed("liger", 0.4), speed("torch", 1.0), speed("other", 1.0, y_value_50="fast")]
    said = user.liger(write(file, csv_text(rows)), "box", replace=True)
    assert "box loses 1 of its 3 timings" in said and "mine.csv, line 4" in said
    assert user.column(f"SELECT latency_ns {LOCAL_RUNS} ORDER BY 1") == [400_000, 1_000_000]
    reasons = user.column("SELECT reason FROM exclusions ORDER BY 1")
    assert reasons == ["invalid", "superseded", "superseded"]

    file.unlink()
    imported = user.tables(*TABLES)
    user.rebuild()
    assert user.tables(*TABLES) == imported
    user.remove("box")
    assert user.tables(*TABLES) == {name: [] for name in TABLES}


def test_memory_without_a_time_is_not_lost_to_another_file_but_may_gain_one(tmp_path):
    user, file = Importer(tmp_path / "data"), tmp_path / "mine.csv"
    user.liger(write(file, csv_text([speed("torch"), memory()])))
    with pytest.raises(BadInput, match="1 of its 2 results"):
        user.liger(write(file, csv_text([speed("torch")])))
    assert "Imported" in user.liger(write(file, csv_text([speed("torch"), memory(), speed()])))


def test_a_file_of_another_kind_or_without_timings_is_refused(tmp_path):
    user, file = Importer(tmp_path / "data"), tmp_path / "mine"
    with pytest.raises(BadInput, match="mine: it holds no time"):
        user.liger(write(file, csv_text([memory()])))
    with pytest.raises(BadInput, match="kernelrank import eval"):
        user.liger(write(file, {"1": result(1.0)}))
    with pytest.raises(BadInput, match="kernelrank import liger"):
        user.timings(write(file, csv_text(ROWS)))
    assert not user.folder.archive.root.exists()
