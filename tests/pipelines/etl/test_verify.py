"""Damage to the archive is found, named and mended, and stops no ingest."""

import os
import shutil

import pytest

from connectors.archive import FORMAT_VERSION
from connectors.errors import ArchiveError
from pipelines.etl import steps, verifying
from pipelines.etl.verifying import check_a_share
from tests.support.damage import archived, empty, flip_a_bit, lose, scatter_strays
from tests.support.project import Project
from tests.support.upstreams import Site

PAST = "SELECT journal, published_at FROM ingests ORDER BY 1"


@pytest.fixture(scope="module")
def three_nights(tmp_path_factory):
    site = Site()
    site.add_kernel("001_norm", ["L1", "normalization"])
    with site.serve() as url:
        project = Project(tmp_path_factory.mktemp("nights"), sol_url=url)
        for user in range(3):
            site.enter(1, user, 0.05 - user / 100)
            project.ingest()
        check_a_share(project.folder)
        yield project


@pytest.fixture
def project(three_nights, tmp_path):
    shutil.copytree(three_nights.data_dir, tmp_path / "data", symlinks=True)
    return Project(tmp_path / "data", sol_url=three_nights.settings.sol_url)


def lose_the_warehouse(project):
    shutil.rmtree(project.data_dir / "warehouse")
    (project.data_dir / "kernelrank.duckdb").unlink()


def is_green(project):
    return {project.invoke(command).exit_code for command in ("status", "verify")} == {0}


def test_any_damage_to_any_file_is_named_by_verify_and_status(project):
    assert is_green(project)
    paths = [path for path in archived(project, "**/*") if path.is_file()]
    assert len(paths) == 13
    for number, path in enumerate(paths):
        whole = path.read_bytes()
        for harm in (flip_a_bit, empty, lose):
            harm(path)
            for command in ("status", "verify") if (number + 1) % 3 == 0 else ("verify",):
                result = project.invoke(command)
                assert result.exit_code == 1 and path.name in result.stdout, (path, harm)
                assert "kernelrank rebuild" in result.stdout
            path.write_bytes(whole)
    assert is_green(project)


def test_status_is_red_without_the_archive_and_rebuild_keeps_the_past(project):
    shutil.rmtree(project.folder.archive.root)
    status = project.invoke("status")
    assert status.exit_code == 1 and "archive is missing" in status.stdout
    project.ingest()
    assert len(project.folder.journal.sealed()) == 1
    assert "kernelrank restore" in project.invoke("rebuild").stderr
    assert len(project.rows(PAST)) == 3
    assert project.invoke("rebuild", "--accept-loss").exit_code == 0
    assert is_green(project)


def test_a_format_that_damage_has_raised_is_named_with_a_way_out(project):
    (path := project.folder.archive.root / "FORMAT").write_text(f"{FORMAT_VERSION + 1}\n")
    said = project.invoke("verify").stderr
    assert f"{path} states format version" in said and "damaged: delete it" in said
    lose(path)
    assert project.ingest() == []
    assert is_green(project)


def test_stray_and_empty_files_stop_nothing(project):
    root, before = project.folder.archive.root, project.rows(PAST)
    scatter_strays(root)
    assert is_green(project)
    (root / "publications/20260101T000000.000000Z.json.gz").touch()
    (root / "journal/000000_20260101T000000000000Z-abc_sol-execbench.jsonl").write_text("[1]\n")
    empty(root / "FORMAT")
    assert project.ingest() == []
    project.rebuild()
    assert project.rows(PAST)[:-1] == before
    assert is_green(project)


@pytest.mark.parametrize(("night", "step"), [(1, Project.rebuild), (2, Project.ingest)])
def test_a_lost_publication_is_made_again_from_the_warehouse(project, night, step, caplog):
    before, path = project.rows(PAST), archived(project, "publications/*")[night]
    lose(path)
    step(project)
    assert path.name in caplog.text
    assert project.rows(PAST)[:3] == before
    assert is_green(project)


def test_a_publication_that_nothing_knows_is_never_passed_over_in_silence(project):
    before, path = project.rows(PAST), archived(project, "publications/*")[1]
    whole = path.read_bytes()
    lose(path)
    lose_the_warehouse(project)
    assert "lacks the file that dates ingest 2" in project.invoke("rebuild").stderr
    for _ in range(2):
        with pytest.raises(ArchiveError, match="dates ingest 2"):
            project.ingest()
    assert project.invoke("rebuild", "--accept-loss").exit_code == 0
    assert is_green(project)
    path.write_bytes(whole)
    project.ingest()
    assert project.rows(PAST)[:3] == before
    lose(path)
    assert path.name in project.invoke("verify").stdout
    project.rebuild()
    assert project.rows(PAST)[:3] == before


@pytest.mark.parametrize("step", [Project.rebuild, Project.ingest])
def test_the_newest_publication_is_missed_even_without_a_warehouse(project, step, caplog):
    lose(archived(project, "publications/*")[-1])
    lose_the_warehouse(project)
    result = project.invoke("verify")
    assert result.exit_code == 1 and "dates ingest 3" in result.stdout
    step(project)
    assert "no publication dates ingest 3" in caplog.text


def test_an_ingest_without_a_warehouse_fetches_but_publishes_no_other_past(project):
    before, path = project.rows(PAST), archived(project, "journal/*")[1]
    whole = path.read_bytes()
    lose(path)
    lose_the_warehouse(project)
    refused = project.invoke("ingest")
    assert refused.exit_code == 1 and f"{path.name} is missing" in refused.stderr
    assert not project.folder.store.published.exists()
    path.write_bytes(whole)
    project.rebuild()
    assert project.rows(PAST)[:-1] == before


def test_a_lost_newest_night_is_told_by_its_pack(project):
    journal = archived(project, "journal/*")[-1]
    lose(journal)
    assert project.invoke("verify").stdout.count("damage:") == 1
    lose(archived(project, "publications/*")[-1])
    lose_the_warehouse(project)
    result = project.invoke("verify")
    assert result.exit_code == 1 and f"{journal.name[6:]} is missing" in result.stdout
    steps.rebuild(project.folder, accept_loss=True)
    steps.publish(project.folder)
    assert is_green(project)


def test_the_same_bytes_fetched_again_mend_a_flipped_bit(project):
    [capture] = (
        capture
        for capture in project.folder.journal.read(project.folder.journal.sealed()[-1]).captures
        if capture.scope == "kernel/1"
    )
    wanted = {part.sha256 for part in capture.parts.values()}
    for index in archived(project, "packs/*.index"):
        for sha256, place in project.folder.archive.pack(index.stem).indexed():
            if sha256 in wanted:
                flip_a_bit(place.path, place.offset + place.length // 2)
    assert project.invoke("verify").exit_code == 1
    assert project.ingest() == []
    assert is_green(project)
    said = project.invoke("verify").stdout
    assert ".pack is damaged, but other files" in said and "is sound" not in said
    project.rebuild()
    assert project.value("SELECT count(*) FROM runs") == 3


def test_an_accepted_loss_is_not_reported_or_refused_again(project):
    empty(archived(project, "packs/*.pack")[1])
    refused = project.invoke("rebuild")
    assert refused.exit_code == 1 and ".pack is damaged" in refused.stderr
    assert refused.stderr.count("--accept-loss") == 1
    assert project.invoke("rebuild", "--accept-loss").exit_code == 0
    assert is_green(project)
    project.rebuild()


@pytest.mark.parametrize(
    ("pattern", "harm"), [("journal/*", lose), ("journal/*", empty), ("packs/*.pack", empty)]
)
def test_an_accepted_loss_that_came_back_is_missed_again(project, pattern, harm):
    before, path = project.rows(PAST), archived(project, pattern)[1]
    whole = path.read_bytes()
    for _ in range(2):
        harm(path)
        assert project.invoke("verify").exit_code == 1
        with pytest.raises(ArchiveError, match=path.name):
            project.rebuild()
        assert project.rows(PAST) == before
        steps.rebuild(project.folder, accept_loss=True)
        assert project.invoke("verify").exit_code == 0
        path.write_bytes(whole)
        steps.publish(project.folder) if harm is lose else project.rebuild()


def test_each_night_reads_a_share_and_comes_round_to_silent_damage(project, monkeypatch):
    monkeypatch.setattr(verifying, "SHARE_BYTES", 1)
    lose(index := archived(project, "packs/*.index")[0])
    assert check_a_share(project.folder).mended == [str(index)]
    check_a_share(project.folder)
    journal = archived(project, "journal/*")[1]
    was = journal.stat()
    flip_a_bit(journal)
    os.utime(journal, ns=(was.st_atime_ns, was.st_mtime_ns))
    nights = [check_a_share(project.folder) for _ in range(6)]
    assert max(night.files for night in nights) <= 6
    assert journal.name in nights[-1].damage[0]
    assert project.invoke("status").exit_code == 1
