"""Long calculations go in slices, and visit only the states where something is happening."""

import numpy as np
import pytest

from tui_lake import Config, cancelling
from tui_lake.analysis.evaluation import follow
from tui_lake.analysis.planning import best_total, value_iteration
from tui_lake.cancelling import Cancelled, cancelled_when
from tui_lake.worlds.catalogue import build_world

WORLDS = [
    {"map": "random:1x60"},
    {"map": "random:30x3", "step_reward": -0.01},
    {"map": "FFFGFFFFFFFFSFFFFFFFFFFFFFFFFFFFFFFH", "slippery": False},
    {"env": "CliffWalking-v1", "slippery": True},
]


def model_of(settings):
    if "F" in settings.get("map", ""):
        settings = settings | {"map": (settings["map"],)}
    return build_world(Config(**settings)).model


@pytest.fixture(params=[1, 5_000, 10**12], ids=["one round", "a few", "all"])
def _slice_size(request, monkeypatch):
    monkeypatch.setattr(cancelling, "_OPERATIONS_A_SLICE", request.param)


@pytest.mark.usefixtures("_slice_size")
@pytest.mark.parametrize("settings", WORLDS)
@pytest.mark.parametrize("limit", [1, 9, 150])
def test_any_slicing_agrees_with_plain_sweeps_over_every_state(settings, limit):
    model = model_of(settings)
    policy = np.random.default_rng(0).dirichlet(np.ones(4), len(model.start))
    best = mine = np.zeros(len(model.start))
    for _ in range(limit):
        best = model.expect(model.reward + model.ahead(best)).max(axis=1)
        mine = (policy * model.expect(model.reward + model.ahead(mine))).sum(axis=1)
    assert best_total(model, model.reward, limit) == pytest.approx(model.start @ best, 1e-12, 0)
    assert follow(model, policy, limit).mean_return == pytest.approx(
        model.start @ mine, 1e-9, 1e-25
    )


def test_value_iteration_gives_the_same_plan_however_it_is_sliced(monkeypatch):
    model = model_of({"map": "8x8"})
    whole = value_iteration(model, 0.99)
    monkeypatch.setattr(cancelling, "_OPERATIONS_A_SLICE", 5_000)
    sliced = value_iteration(model, 0.99)
    assert np.array_equal(whole.q_table, sliced.q_table)
    assert np.array_equal(whole.residuals, sliced.residuals)


@pytest.mark.parametrize(
    "work",
    [
        lambda model: best_total(model, model.success, 100_000),
        lambda model: follow(model, np.full(model.reward.shape[:2], 0.25), 100_000),
        lambda model: value_iteration(model, 0.9999),
    ],
    ids=["ceiling", "follow", "value iteration"],
)
def test_long_work_can_be_cancelled(work):
    model = model_of({"map": "random:1x4000", "step_reward": -1})
    with cancelled_when(lambda: True), pytest.raises(Cancelled):
        work(model)
