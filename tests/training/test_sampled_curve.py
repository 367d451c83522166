from math import isnan
from pathlib import Path

import numpy as np
import pytest

from tests.worlds.spaces import QUIZ
from tui_lake import Config, Run, train
from tui_lake.storage.run_file import read_about
from tui_lake.training import run as run_module
from tui_lake.training.starting import continued, new_run

POLE = Config(env="CartPole-v1", steps=3000, seed=2)


@pytest.mark.parametrize("steps", [0, 1234, 3000])
def test_the_last_point_and_the_listing_are_the_scores_own_sample(steps):
    run = new_run(POLE)
    run.advance(steps)
    Run.of(run).save("run.npz")
    last, sample = run.curve[-1], run.score.sample
    assert (last.steps, last.mean_return) == (steps, sample.mean_return)
    assert (last.low, last.high) == sample.return_interval
    assert read_about(Path("run.npz")).mean_return == sample.mean_return
    assert sample.episodes >= (100 if run.finished else 10)


def test_eval_prints_the_score_that_training_did(lake):
    trained = lake("train --env CartPole-v1 --steps 3000 --seed 2 --out run.npz --json").json
    scored = lake("eval run.npz --json").json
    for name in ("sampled_episodes", "sampled_return", "sampled_return_interval"):
        assert scored[name] == trained[name]


def test_the_band_mostly_holds_the_true_score():
    # With one bin the agent cannot see the question, so any policy is right half the time.
    runs = [new_run(Config(env=QUIZ, bins=1, steps=10**6, seed=seed)) for seed in range(100)]
    for run in runs:
        run.engine.go(600)
    points = [run.curve[-1] for run in runs]
    assert sum(point.low < 0.5 < point.high for point in points) >= 85
    assert np.mean([point.high - point.low for point in points]) < 0.6


def test_an_exact_curve_has_no_band(classic):
    assert all(isnan(point.low) and isnan(point.high) for point in classic.curve)


def test_the_last_point_follows_a_change_of_world(classic):
    firm = continued(classic, slippery=False)
    assert firm.curve[-1].success == firm.score.success != classic.score.success


def test_saving_a_huge_lake_works_out_no_score(monkeypatch):
    run = new_run(Config(map="random:32", max_steps=50_000))
    run.advance(5000)
    for name in ("course_of", "exact_score"):
        monkeypatch.delattr(run_module, name)
    Run.of(run).save("run.npz")
    assert read_about(Path("run.npz")).success == run.curve_points[-1].success


def test_the_curve_costs_a_modest_share_of_the_steps(monkeypatch):
    sampled, quick_sample = [], run_module.quick_sample

    def counted(*asked):
        sampled.append((sample := quick_sample(*asked)).episodes * sample.mean_return)
        return sample

    monkeypatch.setattr(run_module, "quick_sample", counted)
    train(POLE.merge(steps=100_000))
    assert 10_000 < sum(sampled) < 30_000  # The pole pays 1 a step.
