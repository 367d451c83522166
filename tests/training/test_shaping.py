"""Shaping, against the formula of Ng, Harada and Russell worked by hand."""

import numpy as np
import pytest

from tui_lake import Config, solve, train
from tui_lake.training.starting import continued, new_run

LINE = Config(map="SFFG", slippery=False, gamma=0.9)
POTENTIAL = np.array([0.81, 0.9, 1, 0])
OPTIMAL = np.array([[0.729, 0.729, 0.81, 0.729], [0.729, 0.81, 0.9, 0.81], [0.81, 0.9, 1, 0.9]])


def test_each_step_pays_the_change_in_potential_and_the_history_does_not():
    run = new_run(LINE.merge(shaping="distance", epsilon=1))
    for _ in range(200):
        report = run.advance(1)
        step = report.step
        bonus = 0.9 * POTENTIAL[step.next_state] - POTENTIAL[step.state]
        assert step.reward == pytest.approx(report.reward + bonus)
    assert set(run.history.reward.tolist()) == {1}


def test_the_table_learned_and_the_one_aimed_at_are_q_less_the_potential():
    shaped = LINE.merge(shaping="distance")
    run = train(shaped.merge(alpha=1, epsilon=1, episodes=200))
    for table in (run.q_table, run.optimal_table, solve(shaped).q_table):
        assert table[:3] == pytest.approx(OPTIMAL - POTENTIAL[:3, None])
    assert run.curve[-1].error == pytest.approx(0, abs=1e-9)


def test_switching_shaping_moves_the_table_by_the_potential():
    shaped = continued(solve(LINE), shaping="distance")
    assert shaped.q_table[:3] == pytest.approx(OPTIMAL - POTENTIAL[:3, None])
    assert continued(shaped, shaping="none").q_table[:3] == pytest.approx(OPTIMAL)


def test_the_error_is_the_root_mean_square_over_reachable_states():
    (start,) = new_run(LINE.merge(initial_value=3)).curve
    assert start.error == pytest.approx(np.sqrt(np.mean((3 - OPTIMAL) ** 2)))
