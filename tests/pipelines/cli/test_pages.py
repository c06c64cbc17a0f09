import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pipelines.cli.pages import write_page

WRITE = (
    "import pathlib, sys; from pipelines.cli.pages import write_page\n"
    "write_page('new' * 1000, pathlib.Path(sys.argv[1]))"
)


@pytest.fixture(params=["itself", "symlink_to", "hardlink_to"])
def page_and_name(request, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("good")
    page.chmod(0o640)
    if request.param == "itself":
        return page, page
    getattr(tmp_path / "link.html", request.param)(page)
    return page, tmp_path / "link.html"


def test_a_page_keeps_its_links_and_its_mode(page_and_name):
    page, name = page_and_name
    write_page("new", name)
    assert (page.read_text(), page.stat().st_mode & 0o777) == ("new", 0o640)
    assert name.samefile(page)


def test_without_room_the_good_page_stays(page_and_name):
    def leave_little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    page, name = page_and_name
    command = [sys.executable, "-B", "-c", WRITE, name]
    failed = subprocess.run(command, preexec_fn=leave_little_room, capture_output=True, check=False)
    assert f"File too large: '{name}'" in failed.stderr.decode()
    assert page.read_text() == "good" and {*page.parent.iterdir()} == {page, name}


def test_a_pipe_gets_the_page(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        read = threads.submit(pipe.read_text)
        write_page("new", pipe)
    assert read.result() == "new" and pipe.is_fifo()


def test_standard_output_gets_it_though_it_is_a_file(tmp_path):
    with (tmp_path / "out").open("w+") as output:
        subprocess.run([sys.executable, "-c", WRITE, "/dev/stdout"], stdout=output, check=True)
        assert output.read() == "new" * 1000
