"""Runs stored in format 2, part of the way through. Every later release must pass these."""

from pathlib import Path

import numpy as np
import pytest

from tests.learners.test_own_learners import write
from tests.storage.test_format_1 import digest
from tui_lake import load
from tui_lake.training.timeline import Timeline

FILES = Path(__file__).parent / "format-2"


@pytest.mark.parametrize(
    ("name", "method", "as_it_ended"),
    [
        ("grid", "Model-based", "e72314d5ec95efc1"),
        ("planner", "policy iteration", "3743ad4a22fa1cdb"),
        ("prediction", "n-step SARSA estimate of best.npz", "b76ffb2856717163"),
        ("own", "Mine", "04facc8333523a66"),
    ],
)
def test_a_run_opens_whole_rewinds_and_ends_as_it_would_have_then(name, method, as_it_ended):
    path = FILES / f"{name}.npz"
    run = load(path)
    assert (run.steps, run.method[: len(method)]) == (1003, method)
    assert np.array_equal(run.q_table, np.load(path)["q_table"])
    if name == "own":
        run = load(path, algorithm=write()["algorithm"])
    else:
        assert Timeline(run).at(500).steps == 500
    run.advance()
    assert digest(run) == as_it_ended
