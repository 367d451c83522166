"""The verdict and the log, against what the run really did."""

import numpy as np
import pytest

from tui_lake import Config, solve, train
from tui_lake.render.explanations.verdict import verdict_on
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.log import events, log_lines
from tui_lake.render.terminal.look import Look
from tui_lake.training.starting import continued, lengthened


def verdict(run):
    score, judgement, is_good = verdict_on(RunView.of(run))
    return f"{score}: {judgement}", is_good


def test_the_optimum_is_set_beside_the_ceiling():
    words = "74.0% success: optimal for γ 0.99; no policy can pass 74.4%"
    assert verdict(solve(Config())) == (words, True)
    assert verdict(solve(Config(env="CliffWalking-v1"))) == ("return -13: the best possible", True)


def test_a_score_above_the_optimal_policys_is_not_called_optimal():
    patient = solve(Config(map="8x8", gamma=0.9999))
    words, is_good = verdict(continued(patient, gamma=0.9))
    assert patient.score.success > solve(Config(map="8x8", gamma=0.9)).score.success
    assert "slower than is optimal for γ 0.9" in words
    assert not is_good


def test_a_poor_run_is_told_what_it_could_reach():
    words, is_good = verdict(train(Config(episodes=3)))
    assert "can reach 74.0%" in words
    assert not is_good


def test_a_sampled_score_says_so():
    words, _ = verdict(train(Config(env="CartPole-v1", episodes=20)))
    assert "sampled from real episodes (95%:" in words


@pytest.mark.parametrize("seed", range(3))
def test_the_log_dates_each_event(seed):
    run = train(Config(preset="classic", seed=seed))
    told = {entry.wordings[0]: entry.time for entry in events(RunView.of(run))}
    assert told["first goal"] == np.flatnonzero(run.history.reward)[0] + 1
    for event, level in (
        ("half the ceiling", 0.744 / 2),
        ("within 2% of the ceiling", 0.98 * 0.7442),
    ):
        assert told[event] == next(at.episodes for at in run.curve if at.success >= level)


def test_the_log_counts_steps_where_the_chart_does():
    run = train(Config(steps=20_000))
    first_goal, *_ = events(RunView.of(run))
    assert first_goal.time == run.history.length[: run.history.reward.argmax() + 1].sum()


def test_the_log_tells_of_a_branch_and_what_it_changed():
    branch = lengthened(continued(train(Config(preset="classic", episodes=300)), alpha=0.5))
    branch.advance()
    lines = [" ".join(line.plain.split()) for line in log_lines(RunView.of(branch), Look(), 60, 30)]
    assert any(line.startswith("300 branched: alpha") and "0.5" in line for line in lines)
    episodes = [int(line.split()[0].replace(",", "")) for line in lines]
    assert episodes == sorted(episodes)
    assert lines[-1] == "600 finished"
