"""That the learners learn what the literature says they do."""

import numpy as np
import pytest

from tests.random_worlds import BUILT_IN, arrays, fresh, maze, mdp
from tests.toy_worlds import CASINO
from tui_lake import Config, train
from tui_lake.config.algorithms import LEARNERS


def share_of_optimum(**settings):
    score = train(Config(**settings)).score
    return 1 - (score.best_value - score.value) / abs(score.best_value)


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_each_learner_does_well_untuned(algorithm):
    for lake in ({}, {"map": "random:5", "hole_density": 0.2, "map_seed": 901}):
        assert share_of_optimum(algorithm=algorithm, **lake) > 0.9


@pytest.mark.parametrize("exploration", ["softmax", "ucb"])
def test_the_other_ways_to_explore_work(exploration):
    assert share_of_optimum(exploration=exploration) > 0.95


@pytest.mark.parametrize("rate", [1 / 3, 0.8, 1])
def test_the_default_preset_learns_a_lake_that_classic_cannot(rate):
    assert share_of_optimum(map="random:12", map_seed=902, success_rate=rate) > 0.98


@pytest.mark.parametrize(
    "length", [{"episodes": 20}, {"episodes": 150}, {"episodes": 1000}, {"steps": 20_000}]
)
@pytest.mark.parametrize("slippery", [True, False])
@pytest.mark.parametrize("lake", [{"map": "8x8"}, {"map": "random:7", "hole_density": 0.02}])
def test_the_default_preset_is_never_worse_than_the_tutorial(lake, slippery, length):
    def success(preset):
        config = Config(preset=preset, slippery=slippery, **lake, **length)
        return np.mean([train(config.merge(seed=seed)).score.success for seed in range(20)])

    default = success("default")
    assert default > success("classic") - 0.05
    assert default > 0.75 or length != {"episodes": 1000}


@pytest.mark.parametrize("episodes", [160, 300])
def test_a_brisk_run_calms_down_by_its_end_on_a_tiny_lake(episodes):
    lake = {"map": "random:3", "hole_density": 0.15, "map_seed": 36, "success_rate": 0.8}
    default, classic = (
        np.mean([train(config.merge(seed=seed)).score.success for seed in range(40)])
        for config in (Config(**lake, episodes=episodes, preset=p) for p in ("default", "classic"))
    )
    assert default > classic - 0.05


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name not in ("4x4", "8x8", "taxi")])
def test_each_built_in_world_is_learned_with_no_flags(name):
    run = train(Config(**BUILT_IN[name]))
    assert run.score.value >= run.score.best_value - 0.02 * abs(run.score.best_value)
    assert run.steps == run.config.steps  # The cap on episodes did not cut its cooling short.
    assert run.diagnoses == []
    if name == "Blackjack":
        assert run.score.mean_return > -0.043113 - 0.001


def test_random_mazes_and_arrays_are_learned_with_no_flags():
    worlds = fresh(maze, 3, seed=7, sizes=(5,)) + fresh(mdp, 6, seed=7, sizes=(5, 20))
    assert min(share_of_optimum(**world) for world in worlds) > 0.98


def test_a_small_sure_reward_does_not_hide_a_large_one_upstream():
    """RiverSwim (Strehl and Littman, 2008), with 20 states."""
    left, stay, right = (np.eye(20)[np.clip(np.arange(20) + by, 0, 19)] for by in (-1, 0, 1))
    rewards = np.zeros((20, 2))
    rewards[0, 0], rewards[-1, 1] = 0.005, 1
    river = arrays(P=[left, 0.05 * left + 0.6 * stay + 0.35 * right], R=rewards, start=0)
    assert share_of_optimum(**river) > 0.98


@pytest.mark.parametrize(
    ("algorithm", "world", "least"),
    [
        ("monte-carlo", "cliff", 0.7),  # The safe way round takes 17 steps.
        ("monte-carlo", "forest of 100", 0.98),
        ("reinforce", "forest", 0.98),
        ("sarsa", "Blackjack", 0.95),
    ],
)
def test_other_learners_are_suited_to_the_world_too(algorithm, world, least):
    assert share_of_optimum(algorithm=algorithm, **BUILT_IN[world]) > least


def test_classic_usually_finds_the_optimum():
    scores = [train(Config(preset="classic", seed=seed)).score.success for seed in range(41)]
    assert np.median(scores) == pytest.approx(0.7402, abs=1e-4)


def test_primer_needs_random_ties():
    def solved(ties):
        runs = (train(Config(preset="primer", ties=ties, seed=seed)) for seed in range(20))
        return sum(run.score.success > 0.99 for run in runs)

    assert solved("random") == 20
    assert solved("first") <= 4


def test_the_taxi_is_learned_with_no_flags():
    assert train(Config(env="Taxi-v4")).score.mean_return >= 7.9


def test_example_6_6_sarsa_walks_safely_and_q_learning_finds_the_edge():
    cliff = {"env": "CliffWalking-v1", "alpha": 0.5, "epsilon": 0.1, "gamma": 1, "episodes": 500}
    q, sarsa = (
        [train(Config(**cliff, algorithm=name, seed=seed)) for seed in range(50)]
        for name in ("q-learning", "sarsa")
    )
    assert np.mean([run.recent_return for run in q]) == pytest.approx(-49, abs=4)
    assert np.mean([run.recent_return for run in sarsa]) == pytest.approx(-28, abs=4)
    assert np.median([run.score.mean_return for run in q]) == pytest.approx(-13)


def test_double_q_learning_is_fooled_less_by_lucky_bets():
    def value_of_going_in(algorithm):
        settings = {"env": CASINO, "alpha": 0.1, "epsilon": 1, "gamma": 1, "initial_value": 0}
        configs = (
            Config(**settings, algorithm=algorithm, episodes=3000, seed=s) for s in range(30)
        )
        return np.mean([train(config).q_table[0, 0] for config in configs])

    assert value_of_going_in("q-learning") > 0.1  # The truth is −0.1.
    assert value_of_going_in("double-q") == pytest.approx(-0.1, abs=0.08)
