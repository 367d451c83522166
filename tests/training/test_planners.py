"""Planners as runs, against sweeps written out over Gymnasium's own P."""

import json

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from tui_lake import Config, InputError, Run, load, solve, train
from tui_lake.config.algorithms import PLANNERS
from tui_lake.training.starting import continued, lengthened, new_run
from tui_lake.training.timeline import Timeline

ORDERS = ("synchronous", "in-place", "goal-first")


def book_sweep(env_id, values, gamma, in_place=False):
    table = gymnasium.make(env_id).unwrapped.P
    new = values.copy()
    read = new if in_place else values
    for state, moves in table.items():
        new[state] = max(
            sum(p * (reward + gamma * read[to] * (not ends)) for p, to, reward, ends in outcomes)
            for outcomes in moves.values()
        )
    return new


@pytest.mark.parametrize("gamma", [0.9, 1])
@pytest.mark.parametrize("order", ORDERS[:2])
def test_each_sweep_is_the_books(gamma, order):
    values = np.zeros(16)
    for sweeps in range(1, 9):
        values = book_sweep("FrozenLake-v1", values, gamma, order == "in-place")
        run = train(
            Config(algorithm="value-iteration", iterations=sweeps, gamma=gamma, order=order)
        )
        assert run.q_table.max(axis=1) == approx(values, abs=1e-15)
        assert run.iterations == sweeps


def test_iterations_are_counted_as_the_book_does():
    values, sweeps, change = np.zeros(16), 0, 1
    while change >= 1e-4:
        before, values = values, book_sweep("FrozenLake-v1", values, 0.99)
        sweeps, change = sweeps + 1, abs(values - before).max()
    assert train(Config(algorithm="value-iteration", tolerance=1e-4)).iterations == sweeps
    assert train(Config(algorithm="value-iteration", env="taxi")).iterations == 19
    # Figure 4.1: one improvement makes the random policy optimal, and a second finds it so.
    assert train(Config(algorithm="policy-iteration", env="small-grid", gamma=1)).iterations == 2


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize(
    ("world", "value"),
    [
        ({}, 0.542026),
        ({"env": "taxi"}, 6.327464),
        ({"env": "windy", "gamma": 1}, -15),
        ({"env": "forest", "gamma": 0.9}, 26.244),
        ({"env": "Blackjack-v1", "gamma": 1}, -0.043113),
    ],
)
def test_every_order_comes_to_the_published_value(order, planner, world, value):
    run = train(Config(algorithm=planner, order=order, **world))
    assert run.world.model.start @ run.values == approx(value, abs=1e-6)
    assert run.score.value == approx(value, abs=1e-6)
    assert not run.diagnoses


def test_solve_gives_undiscounted_values_and_still_arrives():
    assert solve(Config(env="windy", gamma=1)).values[30] == approx(-15, abs=1e-12)
    firm = solve(Config(slippery=False, gamma=1, ties="first"))
    assert (firm.values[0], firm.score.success) == (1, 1)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.sampled_from(list(PLANNERS)), st.sampled_from(ORDERS), st.lists(st.integers(1, 900)))
def test_slicing_and_rewinding_change_nothing(planner, order, slices):
    config = Config(algorithm=planner, order=order, gamma=0.9)
    run, moments = new_run(config), {}
    for steps in slices:
        run.advance(steps)
        moments[run.steps] = (run.q_table.copy(), run.policy, run.values)
    run.advance()
    whole = train(config)
    assert np.array_equal(run.q_table, whole.q_table)
    assert np.array_equal(run.residuals, whole.residuals)
    assert [point[:5] for point in run.curve] == [point[:5] for point in whole.curve]
    timeline = Timeline(run)
    for step in reversed(moments):
        then = timeline.at(step)
        np.testing.assert_equal((then.q_table, then.policy, then.values), moments[step])


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_saved_planner_carries_on_from_the_middle_of_a_sweep(planner):
    run = new_run(Config(algorithm=planner))
    run.advance(1234)
    Run.of(run).save("plan.npz")
    again = load("plan.npz")
    again.advance()
    assert np.array_equal(again.q_table, train(Config(algorithm=planner)).q_table)
    assert Timeline(again).at(11).values.any()


def test_policy_iteration_marks_the_arrows_that_it_turned():
    run = new_run(Config(algorithm="policy-iteration"))
    while not run.finished:
        before = run.policy
        run.advance(episodes=1)
        plan, turned = run.engine.plan_state(), (run.policy != before).any(axis=1)
        assert plan.stage == ("evaluation", "improvement")[1 - run.episodes % 2]
        assert np.array_equal(turned, plan.turned * (plan.stage == "improvement"))
    assert run.iterations > 2


def test_a_plan_cut_short_says_so_and_can_be_lengthened():
    run = train(Config(algorithm="value-iteration", iterations=3))
    (diagnosis,) = run.diagnoses
    assert "iterations 3" in diagnosis.message
    assert not train(diagnosis.remedy.apply(run.config.request)).diagnoses
    longer = lengthened(run)
    longer.advance()
    six = train(Config(algorithm="value-iteration", iterations=6))
    assert np.array_equal(longer.q_table, six.q_table)
    with pytest.raises(InputError, match="settled"):
        lengthened(train(Config(algorithm="value-iteration")))


def test_dawdling_at_gamma_1_is_diagnosed():
    run = train(Config(algorithm="value-iteration", slippery=False, gamma=1, ties="first"))
    assert [each.code for each in run.diagnoses] == ["discount"]


def test_values_that_never_settle_come_to_an_end():
    run = train(Config(algorithm="policy-iteration", env="forest", gamma=1))
    assert [each.remedy.changes for each in run.diagnoses] == [{"gamma": 0.99}]


def test_a_learner_can_take_over_from_a_planner_but_not_the_reverse():
    plan = train(Config(algorithm="value-iteration"))
    learner = continued(plan, episodes=10)
    assert learner.config.algorithm == "q-learning"
    assert np.array_equal(learner.q_table, plan.q_table)
    with pytest.raises(InputError, match="starts from zero"):
        continued(train(Config(episodes=10)), algorithm="value-iteration")


def test_the_commands_take_a_planners_run(lake):
    done = json.loads(
        lake("train --algorithm value-iteration --iterations 5 --out v.npz --json").out
    )
    assert (done["iterations"], done["backups"], done["steps"]) == (5, 55, 0)
    assert "Stopped after 9 iterations" in lake("train --resume v.npz --iterations 9").out
    assert json.loads(lake("solve --order synchronous --env taxi --json").out)["iterations"] == 19
    for command in ("eval", "show", "export --out figures", "export --out v.json"):
        assert lake(f"{command} v.npz").status == 0
    assert lake("eval v.json").status == 0
    assert "no exact model" in lake("train --algorithm value-iteration --env CartPole-v1").err
