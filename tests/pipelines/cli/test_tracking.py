"""docs/tracking.md, followed from top to bottom with the real benchmark tools."""

import contextlib
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import kernelrank
from tests.support.documents import blocks
from tests.support.project import Project
from tests.support.reference import ROOT

PAGE = ROOT / "docs" / "tracking.md"
# A GPU whose clock moves only by the work that is waited for, so that no load changes a time.
TORCH = """
import os
from types import SimpleNamespace

queued = now = 0.0

def randn(rows, columns, device):
    return columns

def synchronize():
    global now, queued
    now, queued = now + queued, 0.0

def clock():
    global now
    now += float(os.environ.get("TICK", 1e-9))
    return now

cuda = SimpleNamespace(synchronize=synchronize)
"""
KERNELS = """
import pathlib, torch

def softmax(x):
    torch.queued += x * float(pathlib.Path("nanoseconds").read_text()) / 1e9
"""
# Asking the processor for its name would take a second in each run.
CONFTEST = "def pytest_benchmark_generate_machine_info():\n    return {}\n"
# The shell's kernelrank runs in the test's process, which spares each command its start.
KERNELRANK = r"""
kernelrank() {
  local IFS=$'\t' status
  echo "$KERNELRANK_DATA_DIR$IFS$*" >&CHANNEL
  read -r status <&CHANNEL
  cat "$HOME/printed"
  return "$status"
}
"""
GH = '#!/bin/sh\ncp "$5" "$HOME/comment.md"\n'
GIT_CONFIG = "[user]\nname = A\nemail = a@example.org\n[maintenance]\nauto = false\n"
REFUSE_ONCE = '#!/bin/sh\nrm "$0"\nexit 1\n'


class Newcomer:
    def __init__(self, home):
        self.home, self.repository = home, home / "repository"
        self.repository.mkdir()
        self.environment = os.environ | {
            "HOME": str(home),
            "PATH": f"{home}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "PYTHONPATH": f"{home}:{ROOT}",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_ADDOPTS": "-p pytest_benchmark.plugin --benchmark-timer=torch.clock "
            "--benchmark-max-time=0.001",
            "BENCHMARK_MIN_TIME": "3x",
            "GIT_CONFIG_GLOBAL": str(home / ".gitconfig"),
        }
        (home / ".gitconfig").write_text(GIT_CONFIG)
        (home / "torch.py").write_text(TORCH)
        executable(home / "gh", GH)
        self.run("git init -q --bare ../origin && git init -q -b main")
        self.run('git remote add origin "$HOME/origin"')

    def run(self, script, status=0, **variables):
        """All that it printed."""
        ours, theirs = socket.socketpair()
        prelude = KERNELRANK.replace("CHANNEL", str(theirs.fileno())) + blocks(PAGE, "sh")[0]
        with ours, ours.makefile("r") as requests, (self.home / "log").open("w+") as log:
            with theirs:
                shell = subprocess.Popen(
                    ["bash", "-ec", prelude + script],
                    cwd=self.repository,
                    env=self.environment | variables,
                    stdout=log,
                    stderr=log,
                    pass_fds=[theirs.fileno()],
                )
            for request in requests:
                ours.sendall(b"%d\n" % self._answer(*request.rstrip("\n").split("\t")))
            exit_status = shell.wait()
            log.seek(0)
            printed = log.read()
        assert exit_status == status, printed
        return printed

    def _answer(self, data_dir, *arguments):
        with contextlib.chdir(self.repository):
            result = Project(data_dir).invoke(*arguments)
        (self.home / "printed").write_text(result.stdout)
        print(result.stderr)
        return result.exit_code

    def commit(self, nanoseconds):
        (self.repository / "nanoseconds").write_text(str(nanoseconds))
        self.run("git add *.py nanoseconds && git commit -qm Change")

    def follow(self, console, last_status=0):
        """Each command prints what the page shows, but for the commits."""
        examples = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", console)
        for command, shown in examples:
            printed = self.run(command, last_status * (command == examples[-1][0]))
            assert shown == "...\n" or words(printed) == words(shown)

    def job(self, name, status=0, **variables):
        [workflow] = blocks(PAGE, "yaml")
        add, check = (s["run"] for s in yaml.safe_load(workflow)["jobs"]["check"]["steps"][-2:])
        temporary = self.home / name
        temporary.mkdir()
        variables |= {
            "RUNNER_TEMP": str(temporary),
            "GITHUB_SHA": self.run("git rev-parse HEAD").strip(),
            "GITHUB_STEP_SUMMARY": str(temporary / "summary.md"),
        }
        self.run(add, **variables)
        self.run(check, status, **variables)
        return (temporary / "summary.md").read_text()


def executable(path, script):
    path.write_text(script)
    path.chmod(0o755)


def words(text):
    return re.sub(r"\b[0-9a-f]{7,40}\b", "COMMIT", text).split()


@pytest.mark.slow
def test_from_a_benchmark_script_to_a_gated_pull_request(tmp_path):
    user = Newcomer(tmp_path)
    _, timing, filling_in, starting_the_branch = blocks(PAGE, "sh")
    first_check, second_check, on_a_branch = blocks(PAGE, "console")
    with_google, with_pytest = timing.splitlines()
    scripts = zip(("bench_softmax.py", "gbench_softmax.py"), blocks(PAGE, "python"), strict=True)
    for name, script in (*scripts, ("conftest.py", CONFTEST), ("kernels.py", KERNELS)):
        (user.repository / name).write_text(script)
    for nanoseconds in (20.1, 19.8, 20.3, 20.0, 19.7, 20.2, 19.9, 20.4, 20.05):
        user.commit(nanoseconds)

    user.run(with_google)
    user.run("kernelrank import bench results.json --host h100 --data-dir ../google")
    [kernel] = kernelrank.check("h100", data_dir=tmp_path / "google").kernels
    assert (kernel.operation, kernel.findings[0].cases) == ("softmax", 2)

    # The same figures within a minute would count as one file, imported twice.
    user.run(with_pytest, TICK="2e-9")
    user.follow(first_check)
    user.run(filling_in)
    user.follow(second_check)
    user.run(f"git push -q origin main\n{starting_the_branch}")
    saved = "git -C ../origin rev-list --count kernel-times"

    user.run("git checkout -q -b slower")
    user.commit(30)
    user.follow(on_a_branch, last_status=3)
    summary = user.job("pull", 3, PULL_REQUEST="https://example.org/pull/1")
    assert "is 50% slower" in summary
    assert (tmp_path / "comment.md").read_text() == summary
    assert user.run(saved) == "1\n"

    user.run("git checkout -q main && git merge -q slower")
    executable(tmp_path / "origin" / "hooks" / "pre-receive", REFUSE_ONCE)
    assert "does not count as history" not in user.job("push", 3, PULL_REQUEST="")
    assert (tmp_path / "push" / "history-2").exists()
    assert user.run(saved) == "2\n"
