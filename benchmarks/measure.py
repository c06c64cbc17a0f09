"""Time whole processes, and describe what was measured."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

ROOT = Path(__file__).parents[1]
MB, GB = 10**6, 10**9

Command = Sequence[str | Path]


class Figure(NamedTuple):
    work: str
    figure: str
    target: str = ""
    met: bool | None = None
    """None where there is no target."""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_bytes / MB:,.0f} MB"

    def against(self, peer: "Cost") -> str:
        return f"{peer.seconds / self.seconds:.2f} times as fast as"


class Contender(NamedTuple):
    name: str
    command: Command
    restore: Callable[[], object] = lambda: None
    check: Callable[[], object] = lambda: None


def progress(message: str) -> None:
    click.echo(message, err=True)


def run(command: Command) -> Cost:
    stopwatch: Command = [sys.executable, "-P", Path(__file__).with_name("stopwatch.py")]
    done = subprocess.run([*stopwatch, *command], cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(f"{shlex.join(map(str, command))} failed:\n{done.stderr}")
    seconds, peak_bytes = done.stdout.split()
    return Cost(float(seconds), int(peak_bytes))


def in_turn(contenders: Sequence[Contender], repeats: int) -> list[Cost]:
    """For each contender, its median time and its highest peak."""
    costs: list[list[Cost]] = [[] for _ in contenders]
    for _ in range(repeats):
        for contender, own in zip(contenders, costs, strict=True):
            contender.restore()
            own.append(run(contender.command))
            progress(f"  {contender.name}: {own[-1]}")
            contender.check()
    return [Cost(median(c.seconds for c in own), max(c.peak_bytes for c in own)) for own in costs]


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def copy_over(source: Path, target: Path) -> None:
    remove(target)
    shutil.copytree(source, target, symlinks=True)
    # Or the copy would be written out during the timing.
    os.sync()


def bytes_on_disk(folder: Path) -> int:
    return sum(path.lstat().st_blocks * 512 for path in folder.rglob("*"))


def expect_results(holder: object, found: int, expected: int) -> None:
    if found != expected:
        raise click.ClickException(f"{holder} holds {found:,} results, not {expected:,}")
