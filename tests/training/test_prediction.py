"""Holding a policy fixed."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tui_lake import Config, InputError, load, solve, train

ON_POLICY = ("expected-sarsa", "sarsa", "n-step-sarsa", "sarsa-lambda", "monte-carlo")
SMALL_GRID = Config(env="small-grid", gamma=1, policy="random")


@pytest.mark.parametrize("planner", ["value-iteration", "policy-iteration"])
def test_planners_give_figure_4_1(planner):
    run = train(SMALL_GRID.merge(algorithm=planner))
    assert run.values[:8] == approx([0, -14, -20, -22, -14, -18, -20, -20], abs=1e-5)
    assert run.curve[-1].error < 1e-5 < 10 < run.curve[0].error
    second = train(SMALL_GRID.merge(algorithm=planner, iterations=2))
    assert second.values[:4] == approx([0, -1.75, -2, -2])


def test_the_score_is_the_fixed_policys():
    run = solve(Config(policy="random"))
    assert run.score.success == approx(0.013940, abs=1e-6)
    assert not run.diagnoses


@pytest.mark.parametrize("algorithm", ON_POLICY)
def test_on_policy_learners_estimate_the_random_walk(algorithm):
    run = train(
        Config(env="random-walk", gamma=1, policy="random", algorithm=algorithm, steps=10**6)
    )
    estimates, truth = run.values[run.world.playable], np.arange(1, 6) / 6
    assert estimates == approx(truth, abs=0.02)
    assert run.curve[-1].error == approx(np.sqrt(np.mean((estimates - truth) ** 2)))


@pytest.mark.parametrize("algorithm", ON_POLICY)
def test_a_policy_from_a_file_is_followed_and_kept(algorithm):
    best = solve(Config(ties="first"))
    best.save("best.npz")
    run = train(Config(policy="best.npz", algorithm=algorithm, steps=10**6))
    assert not run.visits[best.policy == 0].any()
    assert run.values[0] == approx(0.542026, abs=0.02)
    run.save("estimate.npz")
    Path("best.npz").unlink()
    again = load("estimate.npz", steps=10**6 + 1000)
    again.advance()
    assert again.score.success == approx(0.740165, abs=1e-6)
    assert not again.visits[best.policy == 0].any()


def test_a_poor_estimate_is_diagnosed_and_the_remedy_helps():
    run = train(SMALL_GRID.merge(episodes=20))
    (diagnosis,) = run.diagnoses
    assert not train(diagnosis.remedy.apply(run.config.request)).diagnoses


def test_what_cannot_value_a_policy_says_what_can():
    with pytest.raises(InputError, match=r"cannot value a fixed one.*expected-sarsa"):
        train(Config(policy="random", algorithm="q-learning"))
    solve(Config(map="8x8")).save("large.npz")
    with pytest.raises(InputError, match="8x8"):
        train(Config(policy="large.npz"))
