"""Workers that differ, and workers that go, on a real scheduler on loopback."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.sweeps.test_sweep import SMALL, cluster, has_begun, rows  # noqa: F401
from tests.terminal import TUI_LAKE, wait_until
from tests.toy_worlds import CORRIDOR
from tui_lake.errors import LakeError
from tui_lake.sweeps import execute
from tui_lake.sweeps.build import build, require_same
from tui_lake.sweeps.folder import SweepFolder

ENDLESS = "sweep --preset classic --seeds 20000 --out s"


def edited_copy(package, source):
    """Python that makes a process import a copy of the package, with one file changed."""
    shutil.copytree(ROOT / package, f"copy/{package}", ignore=shutil.ignore_patterns("__pycache__"))
    with Path("copy", package, source).open("a") as file:
        file.write("\nEDITED = True\n")
    return "import sys; sys.path.insert(0, 'copy')"


@pytest.mark.parametrize("library", ["Gymnasium", "NumPy", "Numba", "SciPy"])
def test_another_version_of_a_library_is_named(library, monkeypatch):
    ours = build([])
    require_same(ours, build([]), "It")
    monkeypatch.setattr(f"{library.lower()}.__version__", "0.1")
    with pytest.raises(LakeError, match=rf"It has {library} version 0.1 \(here {ours[library]}\)"):
        require_same(ours, build([]), "It")


@pytest.mark.parametrize(
    ("package", "source", "named"),
    [
        ("tui_lake", "config/presets.py", "another tui_lake/config/presets.py, so"),
        ("tests", "toy_worlds.py", "another module tests.toy_worlds, so"),
    ],
)
def test_a_worker_with_another_source_is_refused(lake, cluster, package, source, named):  # noqa: F811
    address, start_worker = cluster
    start_worker(prelude=edited_copy(package, source))
    outcome = lake(f"{SMALL} --env {CORRIDOR} --scheduler {address} --out s")
    assert outcome.status == 1
    assert "The worker at tcp://127.0.0.1" in outcome.err
    assert named in outcome.err
    assert not has_begun("s")


def test_a_worker_that_joins_later_is_refused_too(cluster):  # noqa: F811
    address, start_worker = cluster
    start_worker()
    command = [*TUI_LAKE, *ENDLESS.split(), "--scheduler", address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: has_begun("s") or process.poll() is not None)
            start_worker(prelude="import gymnasium; gymnasium.__version__ = '1.9'")
            errors = process.communicate(timeout=60)[1]
        finally:
            process.send_signal(signal.SIGKILL)
    assert process.returncode == 1
    assert "has Gymnasium version 1.9" in errors
    assert rows("s")


def test_with_no_workers_left_it_says_so_and_ends(lake, cluster, monkeypatch, caplog):  # noqa: F811
    address, start_worker = cluster
    worker, append = start_worker(), SweepFolder.append

    def append_and_lose_the_worker(folder, lines):
        append(folder, lines)
        worker.kill()
        caplog.clear()
        monkeypatch.setattr(execute, "GRACE_SECONDS", 1)

    monkeypatch.setattr(SweepFolder, "append", append_and_lose_the_worker)
    outcome = lake(f"{ENDLESS} --scheduler {address}")
    assert outcome.status == 1
    assert "no workers. Waiting 1 s" in caplog.text
    assert "no workers for 1 s. Finished runs are kept" in outcome.err
    assert rows("s")
