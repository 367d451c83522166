"""The inspector's counted odds, beside the true ones."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.render.test_text import LOOK, plain
from tui_lake import Config, train
from tui_lake.render.explanations.arrows import explain_arrow
from tui_lake.render.explanations.outcomes import outcome_lines
from tui_lake.render.run_view import RunView
from tui_lake.training.starting import new_run


def having_counted(state, action, outcomes, **settings):
    view = RunView.of(new_run(Config(algorithm="model-based", **settings)))
    for slot, outcome in enumerate(outcomes):
        for array, value in zip(view.counted, outcome, strict=True):
            array[state, action, slot] = value
    return view


def test_each_count_stands_under_its_own_outcome():
    view = having_counted(4, 1, [(1500, 8, 0, False), (500, 5, 0, True)])
    assert outcome_lines(view, 4, 1) == [
        "true 33% stay  33% → HOLE  33% ↓ 0",
        "seen 0% (0)    25% (500)   75% (1.5k)",
    ]
    assert len(outcome_lines(view, 4, 0)) == 1  # Never tried.


def test_outcomes_that_the_learner_counts_as_one_are_shown_as_one():
    view = having_counted(36, 2, [(9, 36, -34, False)], env="CliffWalking-v1", slippery=True)
    assert outcome_lines(view, 36, 2) == ["true 100% CLIFF/stay", "seen 100% (9)"]
    assert outcome_lines(replace(view, counted=None), 36, 2) == ["67% stay  33% CLIFF"]


def test_with_no_model_there_are_only_the_counts():
    fickle = {"env": "Taxi-v4", "env_args": {"fickle_passenger": True}}
    view = having_counted(1, 0, [(1, 1, -1, False), (3, 101, -1, False)], **fickle)
    assert outcome_lines(view, 1, 0) == ["seen 75% ↓ 0 (3)  25% stay (1)"]
    assert outcome_lines(view, 1, 1) == []


@pytest.mark.parametrize("algorithm", ["model-based", "dyna-q", "q-learning"])
def test_the_counts_shown_add_up_to_the_tries(algorithm):
    run = train(Config(algorithm=algorithm, steps=500))
    text = plain(explain_arrow(RunView.of(run), 0, LOOK))
    shown = map(int, re.findall(r"% \((\d+)\)", text))
    assert sum(shown) == (0 if algorithm == "q-learning" else np.sum(run.visits[0]))
