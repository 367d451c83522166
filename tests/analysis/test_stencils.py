"""Large, regular worlds are swept several states at a time, with the same results."""

import numpy as np
import pytest

from tui_lake import Config, cancelling, solve
from tui_lake.analysis import planning, scores
from tui_lake.analysis.backups import backups_of
from tui_lake.analysis.evaluation import follow, greedy_policy
from tui_lake.analysis.planning import best_total, policy_iteration, value_iteration
from tui_lake.analysis.stencils import stencil_of, usual_shifts
from tui_lake.cancelling import Cancelled, cancelled_when
from tui_lake.worlds.catalogue import build_world


def scattered(height, width, **shares):
    """Starts and goals are anywhere, the edges included."""
    chances = [1 - sum(shares.values()), *shares.values()]
    tiles = np.random.default_rng(1).choice(["F", *shares], (height, width), p=chances)
    return tuple(map("".join, tiles))


LAKES = {
    "holes": {"map": scattered(48, 52, H=0.1, S=0.01, G=0.002)},
    "walls": {"map": scattered(60, 40, H=0.03, S=0.02, G=0.01, **{"#": 0.04}), "success_rate": 0.8},
    "costs": {"map": scattered(50, 50, H=0.03, S=0.01, G=0.01), "step_reward": -0.01},
    "narrow": {"map": scattered(300, 8, H=0.02, S=0.01, G=0.01), "hole_reward": -1},
}


@pytest.fixture(params=LAKES)
def model(request):
    model = build_world(Config(**LAKES[request.param])).model
    # As in Taxi, an episode can also end in a state that is worth something.
    sudden = np.random.default_rng(0).random(model.reward.shape) < 0.003
    model = model._replace(terminated=model.terminated | sudden)
    assert stencil_of(backups_of(model, 0.9)).fits.mean() > 0.4
    assert len(usual_shifts(model)) >= 4
    return model


@pytest.mark.parametrize("slice_size", [1, 10**12])
def test_the_ceiling_and_the_course_are_those_of_plain_sweeps(model, slice_size, monkeypatch):
    monkeypatch.setattr(cancelling, "_OPERATIONS_A_SLICE", slice_size)
    policy = np.random.default_rng(0).dirichlet(np.ones(4), len(model.start))
    onward = policy[:, :, None] * model.probability * ~model.terminated
    best = time_in = np.zeros(len(model.start))
    here = model.start
    for _ in range(61):
        best, time_in = model.expect(model.reward + model.ahead(best)).max(axis=1), time_in + here
        moved = here[:, None, None] * onward
        here = np.bincount(model.next_state.ravel(), moved.ravel(), len(here))
    assert best_total(model, model.reward, 61) == pytest.approx(model.start @ best, 1e-12, 0)
    course = follow(model, policy, 61)
    assert course.time_in == pytest.approx(time_in, 1e-12, 1e-25)
    assert course.still_in == pytest.approx(here, 1e-12, 1e-25)


@pytest.mark.parametrize("gamma", [0.5, 0.99])
def test_value_iteration_agrees_with_policy_iteration(model, gamma):
    exact = policy_iteration(model, gamma).q_table
    assert value_iteration(model, gamma).q_table == pytest.approx(
        exact, 1e-6, 1e-8 * (model.reward.min() < 0)
    )


def test_the_residuals_are_each_sweeps_largest_change(model):
    values, changes = np.zeros(len(model.start)), []
    for _ in range(20):
        before, values = values, model.expect(model.reward + 0.9 * model.ahead(values)).max(axis=1)
        changes.append(abs(values - before).max())
    assert value_iteration(model, 0.9).residuals[:20] == pytest.approx(changes, 1e-9)


def test_values_that_creep_are_finished_by_policy_iteration(model, monkeypatch):
    monkeypatch.setattr(planning, "_MAX_SWEEPS", 50)
    exact = policy_iteration(model, 0.999).q_table
    assert value_iteration(model, 0.999).q_table == pytest.approx(exact, 1e-6, 1e-9)


def test_on_firm_ice_every_shortest_way_is_tied():
    rows = ("S" + "F" * 49, *["F" * 50] * 48, "F" * 49 + "G")
    model = build_world(Config(map=rows, slippery=False)).model
    q_table = value_iteration(model, 0.9).q_table
    assert q_table[0].max() == pytest.approx(0.9**97, 1e-12, 0)
    policy = greedy_policy(q_table, "random")
    assert (policy.reshape(50, 50, 4)[:-1, :-1] == [0, 0.5, 0.5, 0]).all()
    assert [follow(model, policy, limit).success for limit in (97, 98)] == pytest.approx([0, 1])


def test_a_world_with_no_pattern_lists_its_states(model):
    shuffled = np.random.default_rng(0).permutation(len(model.start)).astype(np.uint32)
    model = model._replace(next_state=shuffled[model.next_state])
    assert stencil_of(backups_of(model, 0.9)).usual is None
    assert usual_shifts(model) is None


def test_the_sweeps_can_be_cancelled():
    model = build_world(Config(map="random:128")).model
    with cancelled_when(lambda: True), pytest.raises(Cancelled):
        value_iteration(model, 0.999)


def test_a_solved_run_is_planned_followed_and_evaluated_once(monkeypatch):
    calls = []
    for name in ("plan", "follow", "start_value"):
        real = getattr(scores, name)
        monkeypatch.setattr(scores, name, lambda *a, f=real: calls.append(f.__name__) or f(*a))
    run = solve(Config(map="SFFH/FFFF/HFFG", gamma=0.9876))
    assert run.curve[-1].success == run.score.success > 0.9
    assert not run.diagnoses
    assert sorted(calls) == ["follow", "plan", "start_value"]
