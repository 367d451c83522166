import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from tui_lake import Config, solve
from tui_lake.analysis.evaluation import failures, follow, greedy_policy, state_values
from tui_lake.analysis.planning import value_iteration
from tui_lake.analysis.sampling import sample_score
from tui_lake.analysis.scores import ceiling, exact_score
from tui_lake.config import resolve
from tui_lake.config.algorithms import PLANNERS
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.shaping import shaping_potential

lakes = st.builds(
    Config,
    map=st.sampled_from(["random:3", "random:4x6", "random:5"]),
    hole_density=st.sampled_from([0.1, 0.3]),
    map_seed=st.integers(0, 50),
    success_rate=st.sampled_from([1 / 3, 0.8, 1]),
    hole_reward=st.sampled_from([0, -1]),
    step_reward=st.sampled_from([0, -0.05, 0.01]),
    gamma=st.sampled_from([0.5, 0.9, 0.99]),
)


@pytest.mark.parametrize("method", PLANNERS)
@pytest.mark.parametrize(
    ("settings", "best_success", "success", "value"),
    [
        ({}, 0.744190, 0.740165, 0.542026),
        ({"slippery": False}, 1, 1, 0.950990),
        ({"map": "8x8"}, 0.913220, 0.862955, 0.414640),
        ({"map": "8x8", "max_steps": 100}, 0.640719, 0.631738, 0.414640),
    ],
)
def test_reference_lakes(method, settings, best_success, success, value):
    score = solve(Config(**settings), method).score
    found = (score.best_success, score.success, score.value, score.best_value)
    assert found == approx((best_success, success, value, value), abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "best_return", "value"),
    [
        ({"env": "CliffWalking-v1"}, -13, -12.247898),
        ({"env": "CliffWalkingSlippery-v1"}, -64.709176, -46.352672),
        ({"env": "Taxi-v4"}, 7.93, 6.327464),
        ({"env": "Taxi-v4", "env_args": {"is_rainy": True}}, 3.954575, None),
    ],
)
def test_reference_cliffs_and_taxis(settings, best_return, value):
    score = solve(Config(**settings)).score
    assert (score.best_return, score.mean_return) == approx((best_return,) * 2, abs=1e-5)
    assert value is None or score.best_value == approx(value, abs=1e-6)


def test_random_play_and_unlimited_time_on_the_slippery_lake():
    world = build_world(Config())
    random = greedy_policy(np.zeros((16, 4)), "random")
    assert exact_score(world, random, 0.99).success == approx(0.013940, abs=1e-6)
    assert ceiling(build_world(Config(max_steps=5000))).success == approx(14 / 17)


@pytest.mark.parametrize(
    "settings",
    [
        {"max_steps": 30},
        {"map": "SFFS/FHFF/GFHG", "success_rate": 0.6, "step_reward": -0.1},
        {"env": "CliffWalkingSlippery-v1", "max_steps": 60},
        {"env": "Taxi-v4", "slippery": True, "max_steps": 15},
    ],
)
def test_exact_scores_agree_with_real_episodes(settings):
    run = solve(Config(**settings))
    sample = sample_score(run.world, run.policy, seed=0, episodes=2000)
    low, high = sample.return_interval
    assert sample.success == approx(run.score.success, abs=0.035)
    assert sample.mean_return == approx(run.score.mean_return, abs=high - low)


@given(lakes, st.integers(0, 99))
def test_no_policy_beats_the_optimum_and_every_episode_is_accounted_for(config, seed):
    world = build_world(config)
    policy = greedy_policy(
        np.random.default_rng(seed).integers(3, size=world.shape) * 1.0, "random"
    )
    score, course = exact_score(world, policy, config["gamma"]), follow(world.model, policy, 20)
    assert score.success <= score.best_success + 1e-12
    assert score.mean_return <= score.best_return + 1e-9
    assert score.value <= score.best_value + 1e-7
    fallen = failures(world.model, policy, course).sum()
    assert course.success + fallen + course.still_in.sum() == approx(1)


@given(lakes)
def test_both_planners_find_the_same_values(config):
    first, second = (solve(config, method).q_table for method in PLANNERS)
    assert first == approx(second, rel=1e-5, abs=1e-7)


@given(lakes)
def test_shaping_leaves_the_optimal_policy_unchanged(config):
    world = build_world(config)
    model, potential = (
        world.model,
        shaping_potential(world, resolve(config.merge(shaping="distance"))),
    )
    bonus = config["gamma"] * model.ahead(potential) - potential[:, None, None]
    shaped = value_iteration(model._replace(reward=model.reward + bonus), config["gamma"]).q_table
    plain = value_iteration(model, config["gamma"]).q_table
    assert potential.any()
    assert shaped + potential[:, None] == approx(plain, abs=1e-5)


def test_the_policy_is_optimal_even_where_values_are_tiny():
    config = Config(map="random:40", gamma=0.7)
    run = solve(config)
    values = state_values(run.world.model, run.policy, 0.7)
    assert 0 < run.score.value < 1e-20
    assert values[0] == approx(solve(config, "policy-iteration").score.value, rel=1e-6, abs=0)


@pytest.mark.parametrize("settings", [{"slippery": False}, {"env": "CliffWalking-v1"}])
def test_at_gamma_one_the_value_is_the_return_and_the_plan_does_not_dawdle(settings):
    score = solve(Config(gamma=1, **settings)).score
    assert score.value == score.mean_return == approx(score.best_value)
