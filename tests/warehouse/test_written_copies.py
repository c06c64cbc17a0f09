"""A copy of the warehouse that a client has written to outlives its publication."""

import re
import shutil

import duckdb
import pytest

from tests.warehouse.test_readers import analyst

MAKE = "CREATE TABLE mine AS SELECT 42"


def copies(project):
    return sorted((project.data_dir / "warehouse/generations").glob("*.duckdb"))


def kept_table(project):
    [note] = project.folder.store.kept_notes()
    with duckdb.connect(re.match(r".*?\.duckdb", note)[0], read_only=True) as connection:
        return connection.execute("FROM mine").fetchall()


def write_to(project):
    with duckdb.connect(project.folder.store.published) as connection:
        connection.execute(MAKE)


def test_it_outlives_ingests_and_a_rebuild_and_is_named_until_it_is_deleted(kb, caplog):
    kb.ingest()
    [written] = copies(kb)
    write_to(kb)
    kb.ingest()
    assert str(written) in caplog.text
    kb.rebuild()
    assert kept_table(kb) == [(42,)] and len(copies(kb)) == 2
    written.unlink()
    kb.ingest()
    assert kb.folder.store.kept_notes() == []
    assert len(list(written.parent.iterdir())) == 2


@pytest.mark.slow
@pytest.mark.parametrize("writes", [True, False])
def test_a_client_that_has_it_open_may_still_write(kb, writes):
    kb.ingest()
    with analyst(kb, "read-write") as ask:
        assert ask("SELECT count(*) FROM runs") == "[(4,)]"
        kb.ingest()
        assert kb.folder.store.kept_notes() == []
        ask(MAKE if writes else "CHECKPOINT")
    kb.ingest()
    assert len(copies(kb)) == 1 + writes
    assert not writes or kept_table(kb) == [(42,)]


def test_an_old_client_s_log_goes_with_the_copy_that_it_belongs_to(kb):
    kb.ingest()
    [copy], published = copies(kb), kb.folder.store.published
    with duckdb.connect(published) as connection:
        connection.execute(f"PRAGMA disable_checkpoint_on_shutdown; {MAKE}")
    copy.with_suffix(".duckdb.wal").rename(published.with_suffix(".duckdb.wal"))
    kb.ingest()
    assert not published.with_suffix(".duckdb.wal").exists()
    assert kept_table(kb) == [(42,)]


@pytest.mark.parametrize("writes", [True, False])
@pytest.mark.parametrize("form", ["of an earlier release", "copied without links"])
def test_a_copy_without_a_fingerprint_is_judged_too(kb, form, writes):
    kb.ingest()
    [copy], published = copies(kb), kb.folder.store.published
    if form == "of an earlier release":
        copy.with_suffix(".duckdb.sum").unlink()
    else:
        published.unlink()
        shutil.copyfile(copy, published)
    if writes:
        write_to(kb)
    kb.ingest()
    assert len(copies(kb)) == 1 + writes
    assert not writes or kept_table(kb) == [(42,)]
