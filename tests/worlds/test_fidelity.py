"""An exact score is given only where `P` tells the truth."""

import random

import gymnasium
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.wrappers import TimeLimit, TransformReward

from tests.toy_worlds import CORRIDOR, Corridor
from tui_lake import Config, InputError, load, solve, train
from tui_lake.training.timeline import Timeline
from tui_lake.worlds.catalogue import build_world


@pytest.fixture
def register(monkeypatch):
    def as_id(maker, **more):
        spec = gymnasium.envs.registration.EnvSpec("Mine-v0", maker, **more)
        monkeypatch.setitem(gymnasium.registry, "Mine-v0", spec)
        return Config(env="Mine-v0")

    return as_id


class Impatient(Corridor):
    def reset(self, **how):
        self.steps = 0
        return super().reset(**how)

    def step(self, action):
        *outcome, _, info = super().step(action)
        return *outcome, self.steps >= 700, info


class Windy(Corridor):
    """It draws from Python's shared generator, which no seed of Gymnasium's reaches."""

    def __init__(self):
        super().__init__(8, table="none")

    def step(self, action):
        return super().step(action if random.random() < 0.7 else 1 - action)


def test_a_reward_that_a_random_walk_never_meets_is_still_checked(register):
    def lake():
        return FrozenLakeEnv(map_name="8x8")

    assert solve(register(lake, max_episode_steps=200)).score.mean_return == pytest.approx(0.862955)
    tenfold = register(lambda: TransformReward(lake(), lambda reward: 10 * reward))
    with pytest.raises(
        InputError, match=r"state (55|62), action \d led to state 63 with reward 10"
    ):
        solve(tenfold)


def test_an_inner_time_limit_is_the_step_limit(register):
    limited = register(lambda: TimeLimit(FrozenLakeEnv(), 20), max_episode_steps=100)
    assert solve(limited).score.best_return == solve(Config(max_steps=20)).score.best_success
    assert "step 20" in build_world(limited.merge(max_steps=50)).doubt


def test_a_clock_that_only_a_long_episode_shows_is_found(register):
    assert "at step 700" in build_world(register(Impatient)).doubt


def test_registering_again_gives_the_new_world(register):
    lengths = [build_world(register(lambda n=n: Corridor(n))).n_states for n in (3, 5)]
    assert lengths == [3, 5]


@pytest.mark.parametrize(
    ("outcomes", "fault"),
    [
        ([(0.5, 2, 0, False)], "probabilities that do not sum to 1"),
        ([(1.0, 9, 0, False)], "a next state that is no state"),
        ([(1.0, 2, float("nan"), False)], "a reward that is not finite"),
        ([(1.0, 2)], "no list of"),
    ],
)
def test_an_unsound_table_is_named_by_state_and_action(register, outcomes, fault):
    def spoiled():
        corridor = Corridor()
        corridor.P[1][1] = outcomes
        return corridor

    assert f"state 1, action 1 has {fault}" in build_world(register(spoiled)).doubt


def test_the_command_line_says_why_scores_are_sampled(lake):
    outcome = lake(f"train --env {CORRIDOR} --env-arg table=false --steps 100")
    assert "state 2, action 1 led to state 3 with reward 1" in outcome.err


def test_a_run_opens_after_its_table_has_lost_our_trust(register):
    run = train(register(Corridor).merge(algorithm="dyna-q", steps=500))
    run.save("run.npz")
    register(lambda: Corridor(table="false"))
    again = load("run.npz", steps=600)
    assert (again.q_table == run.q_table).all()
    again.advance()
    assert again.score.sample.mean_return == 1


def test_a_world_with_randomness_of_its_own_keeps_its_history_and_trains_on(register):
    run = train(register(Windy).merge(steps=5003))
    record = [array.copy() for array in run.history]
    with pytest.raises(InputError, match="np_random"):
        Timeline(run).at(2500)
    assert all((now == then).all() for now, then in zip(run.history, record, strict=True))
    run.save("run.npz")
    longer = load("run.npz", steps=6000)
    longer.advance()
    assert longer.steps == 6000


def test_a_world_edited_since_cannot_rewrite_a_runs_history(register):
    train(register(Corridor).merge(steps=500)).save("run.npz")

    class Mirrored(Corridor):
        def _move(self, state, action, pay=1):
            return super()._move(state, 1 - action, pay)

    register(Mirrored)
    run = load("run.npz")
    lengths = run.history.length.copy()
    with pytest.raises(InputError, match="cannot be rewound"):
        Timeline(run).at(400)
    assert (run.history.length == lengths).all()
