import os
import shlex
import subprocess
from contextlib import contextmanager
from statistics import median
from time import perf_counter

from tests.terminal import TUI_LAKE
from tui_lake.analysis import reach, scores
from tui_lake.worlds import catalogue


def timed(work):
    began = perf_counter()
    result = work()
    return result, perf_counter() - began


def median_seconds(work, repeats=5):
    work()
    return median(timed(work)[1] for _ in range(repeats))


def forget_solutions():
    """So that each timed run builds and solves its world itself."""
    solutions = (scores.ceiling, scores.optimum, scores.solution, scores._course, scores._value)
    for cached in (*solutions, reach.reachable, catalogue._build):
        cached.cache_clear()


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def run(command, **env):
    """Run a tui-lake command, and return what it printed."""
    return subprocess.run(
        [*TUI_LAKE, *shlex.split(command)], env=os.environ | env, capture_output=True, check=True
    ).stdout


def peak_megabytes(command):
    """The largest resident size of the command or any one of its children."""
    gauge = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, "
        "check=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    # From a small process, since a child starts out as large as its parent.
    launcher = [TUI_LAKE[0], "-c", gauge, *TUI_LAKE, *shlex.split(command)]
    return round(int(subprocess.check_output(launcher)) / 1024)
