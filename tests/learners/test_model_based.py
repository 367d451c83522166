"""The model-based learner: its arithmetic by hand, and whole runs against exact answers."""

from math import sqrt

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.benchmarks.few_steps import steps_to_stay_near
from tests.learners.test_updates import Pupil
from tests.random_worlds import BUILT_IN
from tui_lake import Config, train
from tui_lake.config import WorldFile
from tui_lake.training.starting import continued

pytestmark = pytest.mark.filterwarnings("ignore:overflow")

MODEL_BASED = Config(algorithm="model-based")


def pupil_that_hopes_for(highest, **settings):
    pupil = Pupil("model-based", **settings)
    for hopes in (pupil.memory.hopes, pupil.memory.best_hopes, pupil.memory.highest_hope):
        hopes[...] = highest
    return pupil


def test_a_value_is_the_mean_over_the_counted_outcomes_with_no_bonus():
    pupil = pupil_that_hopes_for(100)
    for _ in range(3):
        pupil.see(0, 0, 1.0, 1)
    update = pupil.see(0, 0, -2.0, 2, ends=True)
    assert (update.old, update.new) == approx((1 + 0.9 * 8, 0.75 * (1 + 0.9 * 8) + 0.25 * -2))
    assert pupil.q == approx(np.array([[5.65, 2], [4, 8], [0, 0]]))


def test_news_reaches_moves_that_were_made_before_it():
    pupil = pupil_that_hopes_for(100)
    pupil.see(0, 0, 1.0, 1)
    pupil.see(1, 0, 20.0, 2, ends=True)
    assert pupil.q[0, 0] == approx(1 + 0.9 * 20)


@pytest.mark.parametrize("other_end", [1, 2], ids=["two outcomes", "one, with two rewards"])
def test_a_hope_is_three_standard_errors_up_and_more_while_tries_are_few(other_end):
    pupil = pupil_that_hopes_for(10)
    for tries in range(1, 13):
        pupil.see(0, 0, *((4.0, other_end) if tries % 4 == 0 else (0.0, 2)), ends=True)
        assert (pupil.memory.hopes[0, 0] == 10) == (tries <= 6)
    bound = 1 + 3 * sqrt(3 / 12)  # Nine 0s and three 4s have mean 1 and variance 3.
    assert pupil.memory.hopes[0] == approx([bound + (10 - bound) / 8, 10])


def test_a_reward_beyond_its_hopes_raises_those_of_untried_moves():
    pupil = pupil_that_hopes_for(0)
    pupil.see(0, 0, 2.0, 1)
    assert pupil.memory.hopes == approx(np.full((3, 2), 2 / (1 - 0.9)))


@pytest.mark.parametrize(
    ("hopes", "tries", "chosen"),
    [([1, 2], [10, 90], 1), ([1, 2], [9, 90], 0), ([2, 2], [50, 40], 1), ([2, 1], [50, 40], 0)],
)
def test_it_acts_on_hopes_but_neglects_no_move(hopes, tries, chosen):
    pupil = Pupil("model-based")
    pupil.memory.hopes[0], pupil.memory.tries[0] = hopes, tries
    assert pupil.learner.choose(pupil.agent, pupil.memory, 0) == chosen


@pytest.mark.parametrize("seed", range(100, 105))
def test_an_8x8_lake_takes_under_150_000_steps(seed):
    lake = {"map": "random:8", "map_seed": seed, "seed": seed}
    assert steps_to_stay_near(**MODEL_BASED, **lake, steps=300_000)[0] <= 150_000


@pytest.mark.parametrize("gamma", [0.99, 1])
@pytest.mark.parametrize("name", ["slippery cliff", "four-by-three", "dyna-maze", "forest", "4x4"])
def test_it_needs_no_tuning(name, gamma):
    score = train(MODEL_BASED.merge(**BUILT_IN[name], gamma=gamma)).score
    assert score.value == approx(score.best_value, rel=0.02)


def test_a_small_reward_nearby_does_not_hide_a_large_one_far_off():
    text = b'rows = ["GS' + b"." * 60 + b'$"]\n[tiles]\n"$" = { reward = 50, ends = true }'
    run = train(MODEL_BASED.merge(env=WorldFile("corridor.toml", text), steps=20_000))
    assert run.score.mean_return == 50


def test_it_learns_in_a_world_with_no_model():
    run = train(MODEL_BASED.merge(env="Taxi-v4", env_args={"fickle_passenger": True}, steps=60_000))
    assert run.world.model is None
    assert run.score.sample.mean_return > 0


def test_after_a_long_run_it_still_plans_enough_to_follow_a_new_gamma():
    long_run = train(MODEL_BASED.merge(map="8x8", steps=2_000_000))
    run = continued(long_run, gamma=0.9, steps=2_030_000)
    run.advance()
    counts, next_states, rewards, ends = run.engine.counted()
    totals = (counts * (rewards + 0.9 * ~ends * run.q_table.max(axis=1)[next_states])).sum(axis=2)
    assert run.q_table == approx(totals / np.maximum(counts.sum(axis=2), 1), abs=1e-3)
