"""Numba's disk cache, tried on a copy of the package."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.conftest import ROOT

SCRIPT = """
from tui_lake import QLearningAgent
agent = QLearningAgent(1, 1, alpha=1)
agent.update(0, 0, 3, 0, True)
print(agent.q_table[0, 0])
"""


def run_python(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def copy_package():
    shutil.copytree(ROOT / "tui_lake", "tui_lake", ignore=shutil.ignore_patterns("__pycache__"))


def test_editing_a_kernel_never_leaves_stale_code():
    copy_package()
    assert run_python(SCRIPT) == "3.0"
    rule = Path("tui_lake/agents/q_learning.py")
    rule.write_text(rule.read_text().replace("step.reward +", "2 * step.reward +"))
    assert run_python(SCRIPT) == "6.0"


def test_it_works_with_nowhere_to_keep_compiled_code(monkeypatch):
    copy_package()
    for folder in [Path("tui_lake"), *Path("tui_lake").glob("*/")]:
        if folder.is_dir():
            (folder / "__pycache__").touch()  # A file in the way stops even root.
    Path("blocked").touch()
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.setenv(name, str(Path("blocked/home").resolve()))
    assert run_python(SCRIPT) == "3.0"


def test_one_learner_does_not_load_the_others():
    script = """
import sys
from tui_lake import Config, train
train(Config(algorithm="sarsa", episodes=1))
names = ("sarsa", "q_learning", "dyna_q")
print([name for name in names if f"tui_lake.agents.{name}" in sys.modules])
"""
    assert run_python(script) == "['sarsa']"
