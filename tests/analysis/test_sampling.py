import numpy as np
import pytest
from scipy import stats

from tests.conftest import ROOT
from tui_lake import Config, solve
from tui_lake.analysis.sampling import (
    sample_score,
    student_interval,
    usual_sample,
    wilson_interval,
)


@pytest.mark.parametrize(
    ("successes", "size", "interval"),
    # The examples in Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_wilsons_interval_is_the_published_one(successes, size, interval):
    ours = wilson_interval([1] * successes + [0] * (size - successes), 0, 1)
    assert ours == pytest.approx(interval, abs=5e-5)
    assert ours == pytest.approx(stats.binomtest(successes, size).proportion_ci(method="wilson"))


@pytest.mark.parametrize("size", [2, 5, 100])
def test_students_interval_holds_the_mean_95_times_in_100_however_few_the_values(size):
    samples = np.random.default_rng(0).normal(3, 2, (2000, size))
    intervals = np.array([student_interval(sample, -np.inf, np.inf) for sample in samples])
    assert np.mean((intervals[:, 0] < 3) & (intervals[:, 1] > 3)) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(
    "settings",
    [{"map": "SF/HG", "max_steps": 4, "hole_reward": -1}, {"env": "Taxi-v4"}],
)
def test_intervals_from_real_episodes_hold_the_exact_score_95_times_in_100(settings):
    run = solve(Config(**settings))
    samples = [sample_score(run.world, run.policy, seed, 20) for seed in range(300)]
    low, high = np.array([sample.return_interval for sample in samples]).T
    assert 0.91 < np.mean((low <= run.score.mean_return) & (run.score.mean_return <= high)) < 0.995


@pytest.mark.parametrize("episodes", [1, 2, 5])
def test_a_few_episodes_give_a_wide_interval_of_possible_returns(episodes):
    run = solve(Config(goal_reward=10))
    for seed in range(10):
        sample = sample_score(run.world, run.policy, seed, episodes)
        low, high = sample.return_interval
        assert 0 <= low < high - 4 < high <= 10
        assert (low / 10, high / 10) == pytest.approx(sample.success_interval)
    taxi = solve(Config(env="Taxi-v4"))
    assert sample_score(taxi.world, taxi.policy, 0, episodes).return_interval[1] <= 20


@pytest.mark.parametrize("ice", ["slippery", "not-slippery"])
def test_eval_of_a_shipped_table_agrees_with_its_exact_score(lake, ice):
    scored = lake("eval --json", ROOT / "saved_tables" / f"4x4-{ice}.npz").json
    low, high = scored["sampled_success_interval"]
    assert high - 0.06 < low <= scored["success"] <= high


def test_long_episodes_are_sampled_less(lake):
    run = solve(Config(map="SHG", slippery=False, max_steps=5000))
    stay = np.tile([1.0, 0, 0, 0], (3, 1))
    assert usual_sample(run.world, stay, 0).episodes == 20
    run.save("run.npz")
    assert lake("eval run.npz --test-episodes 3 --json").json["sampled_episodes"] == 3
