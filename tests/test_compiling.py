"""Numba's disk cache, tried on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from tests.conftest import ROOT
from tui_lake import cli
from tui_lake.compiling import compiled
from tui_lake.config.algorithms import LEARNERS, PLANNERS

SCRIPT = """
from tui_lake import QLearningAgent
agent = QLearningAgent(1, 1, alpha=1)
agent.update(0, 0, 3, 0, True)
print(agent.q_table[0, 0])
"""


def run_python(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def copy_package():
    shutil.copytree(ROOT / "tui_lake", "tui_lake", ignore=shutil.ignore_patterns("__pycache__"))


def cache_files(pattern="*.nb[ic]"):
    return sorted(Path("tui_lake").rglob(pattern))


def test_editing_a_kernel_never_leaves_stale_code():
    copy_package()
    assert run_python(SCRIPT) == "3.0"
    stale = cache_files()
    rule = Path("tui_lake/learners/q_learning.py")
    rule.write_text(rule.read_text().replace("step.reward +", "2 * step.reward +"))
    assert run_python(SCRIPT) == "6.0"
    assert len(cache_files()) == len(stale) > 0
    assert not any(path.exists() for path in stale)


def test_it_works_with_nowhere_to_keep_compiled_code(monkeypatch):
    copy_package()
    for folder in [Path("tui_lake"), *Path("tui_lake").glob("*/")]:
        if folder.is_dir():
            (folder / "__pycache__").touch()  # A file in the way stops even root.
    Path("blocked").touch()
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.setenv(name, str(Path("blocked/home").resolve()))
    assert run_python(SCRIPT) == "3.0"


def test_damaged_files_are_replaced_in_silence():
    def compilations():
        count = "from tui_lake.training.standalone import _update\n"
        count += "print(len(_update.stats.cache_misses))"
        answer, misses = run_python(SCRIPT + count).split()
        assert answer == "3.0"
        return int(misses)

    copy_package()
    compilations()
    for pattern in ("*.nbi", "*.nbc"):
        for path in cache_files(pattern):
            path.write_bytes(path.read_bytes()[:20])
        assert compilations() == 1
    assert compilations() == 0


def double(x):
    return 2 * x


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 8] ^= 1
    path.write_bytes(content)


def put_a_folder_there(path):
    path.unlink()
    path.mkdir()


@pytest.fixture
def cache_folder(monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(Path.cwd()))
    compiled(double)(1)
    return next(Path().iterdir())


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", [flip_a_bit, put_a_folder_there, lambda p: p.write_bytes(b"")])
def test_no_damaged_file_is_used(cache_folder, pattern, damage):
    damage(next(cache_folder.glob(pattern)))
    function = compiled(double)
    assert function(21) == 42
    assert not function.stats.cache_hits


def test_two_processes_that_chose_one_file_name_do_not_run_each_others_code(cache_folder):
    index = next(cache_folder.glob("*.nbi"))
    first = index.read_bytes()
    index.unlink()
    compiled(double)(0.5)
    index.write_bytes(first)
    assert repr(compiled(double)(21)) == "42"


def test_files_of_earlier_versions_go_and_those_of_a_neighbour_in_use_stay(cache_folder):
    ours = list(cache_folder.iterdir())
    earlier, neighbour = cache_folder / "f_0123-9.py311.1.nbc", cache_folder / "f_4567-9.py311.nbi"
    for path in (earlier, neighbour):
        path.touch()
    for path in (earlier, *ours):
        os.utime(path, (0, 0))
    compiled(double, "other")(1)
    assert not earlier.exists()
    assert all(path.exists() for path in (neighbour, *ours))


TRAIN_EACH = """
import hashlib, numba
from tui_lake import Config, train
for at, case in enumerate({cases}):
    run = train(Config(**case, **({{}} if "iterations" in case else {{"steps": 600}})))
    run.save(f"{{numba.config.DISABLE_JIT}}-{{at}}.npz")
    print(case, hashlib.sha256(run.q_table).hexdigest(), repr(run.episodes))
"""
CASES = [{"algorithm": name, "step_reward": -0.01} for name in LEARNERS]
CASES += [{"algorithm": name, "iterations": 2, "gamma": 0.5} for name in PLANNERS]
CASES += [{"exploration": "ucb"}, {"exploration": "softmax"}, {"env": "Blackjack-v1"}]


def test_without_the_compiler_every_table_is_the_same(monkeypatch):
    script = TRAIN_EACH.format(cases=CASES)
    wanted = run_python(script).splitlines()
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert run_python(script).splitlines() == wanted


def test_the_end_of_a_file_does_not_pass_for_ctrl_c(lake, monkeypatch):
    def cut_off(*arguments, **options):
        raise EOFError("Ran out of input")

    monkeypatch.setattr(cli.app.commands["train"], "callback", cut_off)
    outcome = lake("train")
    assert outcome.status == 1
    assert "Ran out of input" in outcome.err
