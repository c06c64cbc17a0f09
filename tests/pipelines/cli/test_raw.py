import gzip
import hashlib
import os
import pty

import pytest

from tests.support.format_1 import put_as_single_file
from tests.support.project import Project

BINARY = b"\x1b[2J\xff\x00\r\nno end of line"
# The hashes of these two start with the same three digits.
TWINS = (b"43", b"84")


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def project(tmp_path):
    """One file of its own, as format 1 stored it, and one pack. There is no warehouse."""
    project = Project(tmp_path / "data")
    archive = project.folder.archive
    put_as_single_file(archive, TWINS[0])
    pack = archive.pack("night")
    for content in (TWINS[1], BINARY, b""):
        archive.writing_to(pack).put(content)
    pack.seal()
    return project


@pytest.mark.parametrize("content", [*TWINS, BINARY, b""])
def test_it_prints_the_bytes_unchanged(project, content):
    for typed in (sha256(content), sha256(content)[:8].upper(), f"sha256:{sha256(content)}"):
        result = project.invoke("raw", typed)
        assert (result.exit_code, result.stdout_bytes) == (0, content)


@pytest.mark.parametrize(
    ("typed", "status", "cause"),
    [
        (sha256(TWINS[0])[:3], 1, "2 hashes start with"),
        ("0" * 64, 1, "has a hash that starts with 000"),
        ("", 2, "is not a SHA-256 hash"),
        ("../FORMAT", 2, "is not a SHA-256 hash"),
    ],
)
def test_it_refuses_what_names_no_single_content(project, typed, status, cause):
    result = project.invoke("raw", typed)
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr


def test_it_needs_a_folder_with_an_archive(project, tmp_path):
    (tmp_path / "copy.duckdb").touch()
    for name, cause in (("copy.duckdb", "needs the data folder"), ("none", "has no archive")):
        assert cause in project.invoke("raw", "ab", "--data-dir", tmp_path / name).stderr


def test_damaged_bytes_are_not_printed_until_a_gzip_copy_mends_them(project):
    archive = project.folder.archive
    archive.pack("night").path.write_bytes(b"rotted")
    result = project.invoke("raw", sha256(BINARY))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "night.pack is damaged" in result.stderr
    copy = archive.single_file(sha256(BINARY))
    copy.parent.mkdir(exist_ok=True)
    copy.write_bytes(gzip.compress(BINARY))
    assert project.invoke("raw", sha256(BINARY)).stdout_bytes == BINARY


def test_a_terminal_gets_control_characters_spelled_out(project):
    screen, terminal = pty.openpty()
    assert project.run_installed("raw", sha256(BINARY), stdout=terminal).returncode == 0
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert shown.read(100).splitlines() == [rb"\x1b[2J\xff\x00\r", b"no end of line"]
