"""Whole processes on a 256x256 lake, taking turns with those of the first release."""

import os
import resource
import shutil
import subprocess
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import psutil

from tests.benchmarks.app import ENV, SIZE
from tests.benchmarks.timing import run, timed
from tests.terminal import TUI_LAKE, Terminal

RELEASE = "061b0e8"
ROOT = Path(__file__).parents[2]


def released():
    """The folder that `TUI_LAKE_RELEASE` names, or else a copy out of the history."""
    if folder := os.environ.get("TUI_LAKE_RELEASE"):
        return folder
    archive = Path("release.zip").resolve()
    subprocess.run(["git", "-C", ROOT, "archive", "-o", archive, RELEASE], check=True)
    shutil.unpack_archive(archive, "release")
    return str(Path("release").resolve())


def importing(source):
    return {"PYTHONPATH": source, "PYTHONDONTWRITEBYTECODE": ""}


def command(line, source):
    """Seconds on the clock, and of CPU."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    return timed(lambda: run(line, **importing(source)))[1], used() - before


def opening(flags, source):
    env = ENV | importing(source) | {"XDG_STATE_HOME": mkdtemp(dir=Path.cwd())}
    terminal, launching = timed(lambda: Terminal([*TUI_LAKE, *flags.split()], SIZE, **env))
    with terminal:
        ceiling = "The best policy" if source == str(ROOT) else "The best possible"
        waiting = timed(lambda: terminal.wait_for(ceiling, 120))[1]
        return launching + waiting, sum(psutil.Process(terminal.process.pid).cpu_times()[:2])


def against_release():
    yield "256x256", "Time", "The first release", "Faster by", "In CPU time"
    sources = (str(ROOT), released())
    for name, measure, line in (
        ("`solve`", command, "solve --map random:256 --out {run}"),
        ("`eval`", command, "eval {run}"),
        ("`show`", command, "show {run}"),
        ("Opening the app", opening, "--map random:256"),
    ):
        times = [
            [
                measure(line.format(run=f"{at}-{turn}.npz"), source)
                for at, source in enumerate(sources)
            ]
            for turn in range(3)  # The first may have to compile.
        ]
        ours, theirs = np.min(times, axis=0)
        yield name, f"{ours[0]:.1f} s", f"{theirs[0]:.1f} s", *(f"{x:.1f}x" for x in theirs / ours)
