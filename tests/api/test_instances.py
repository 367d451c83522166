"""Gymnasium instances and arrays as worlds."""

import copy
import pickle
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers

from tests.test_compiling import run_python
from tui_lake import Config, InputError, cli, evaluate, load, solve, train

pytestmark = pytest.mark.filterwarnings("ignore:Scores are sampled")

SHORT = Config(steps=6000)
# Run a machine, or mend it. Running for ever is worth 1 / (1 - 0.9 * 0.9) while it lasts.
P = [[[0.9, 0.1], [0.0, 1.0]], [[1.0, 0.0], [1.0, 0.0]]]
R = [[1, -1], [0, -1]]


class Corridor(gymnasium.Env):
    """Places 5 to 8, and actions -1, 0 and 1. Reaching 8 pays 1. It cannot be copied."""

    observation_space, action_space = spaces.Discrete(4, start=5), spaces.Discrete(3, start=-1)

    def __init__(self, *, with_p=False):
        self.lock, self.is_closed = threading.Lock(), False
        if with_p:
            self.P = {s: {a: [(1.0, *self.move(s, a))] for a in (-1, 0, 1)} for s in range(5, 9)}

    def move(self, place, action):
        place = min(max(place + action, 5), 8)
        return place, float(place == 8), place == 8

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = 5
        return 5, {}

    def step(self, action):
        self.place, reward, ended = self.move(self.place, action)
        return self.place, reward, ended, False, {}

    def close(self):
        self.is_closed = True


def lake(**keywords):
    return gymnasium.make("FrozenLake-v1", **keywords)


def tenfold():
    return wrappers.TransformReward(lake(), lambda reward: 10 * reward)


def test_arrays_are_solved_and_saved_whole():
    run = solve(Config(gamma=0.9), env=(P, R))
    exact = np.linalg.solve(np.eye(2) - 0.9 * np.array([P[0][0], P[1][1]]), [1, -1])
    assert run.values == pytest.approx(exact)
    run.save("run.npz")
    assert load("run.npz").score == run.score
    from_the_start = solve(Config(gamma=0.9), env={"P": P, "R": R, "start": 0})
    assert from_the_start.score.value == pytest.approx(exact[0])


@pytest.mark.parametrize(
    ("env", "same"),
    [
        (lake(max_episode_steps=500), {"max_steps": 500}),
        (lake(desc=["SF", "HG"], is_slippery=False), {"map": "SF/HG", "slippery": False}),
        (lake(reward_schedule=(5, -1, 0)), {"goal_reward": 5, "hole_reward": -1}),
        (gymnasium.make("Taxi-v4", is_rainy=True), {"env": "Taxi-v4", "slippery": True}),
        (gymnasium.make("Blackjack-v1"), {"env": "Blackjack-v1"}),
    ],
)
def test_an_untouched_instance_is_its_built_in_world_under_any_preset(env, same):
    assert solve(Config(preset="primer"), env=env).score == solve(Config(**same)).score


def test_an_edited_instance_is_scored_as_it_is():
    env = lake(is_slippery=False)
    env.unwrapped.P[14][2] = [(1.0, 15, 7.0, True)]
    run = solve(env=env)
    assert (run.score.mean_return, run.score.success) == (7, 1)
    env.unwrapped.P[14][2] = [(1.0, 15, 3.0, True)]
    assert (solve(env=env).score.mean_return, run.score.mean_return) == (3, 7)

    heavy = gymnasium.make("CartPole-v1")
    heavy.unwrapped.force_mag = 500.0
    assert train(SHORT, env=heavy).history.length.mean() < 8


def test_a_wrapper_of_rewards_counts_even_if_it_looks_at_the_original():
    inner = lake(is_slippery=False)
    env = wrappers.TransformReward(inner, lambda _: 10.0 * (inner.unwrapped.s == 15))
    run = evaluate(solve(Config(slippery=False)).q_table, env=env)
    assert run.score.mean_return is None
    assert (run.score.sample.mean_return, run.score.sample.success) == (10, 1)
    with pytest.raises(InputError, match="no faithful transition table"):
        solve(env=env)


def test_wrappers_of_actions_and_observations_count():
    table = solve(Config(slippery=False)).q_table
    env = lake(is_slippery=False)
    turned = wrappers.TransformAction(env, lambda action: 3 - action, None)
    mirrored = wrappers.TransformObservation(env, lambda state: 15 - state, None)
    for wrapped, fitting in ((turned, table[:, ::-1]), (mirrored, table[::-1])):
        assert evaluate(fitting, env=wrapped).score.sample.mean_return == 1
        assert evaluate(table, env=wrapped).score.sample.mean_return < 1


def test_a_lake_with_other_actions_says_why_it_has_no_policy_figure():
    run = evaluate(np.zeros((16, 4)), env=wrappers.TransformAction(lake(), lambda a: 3 - a, None))
    for draw in (run.plot, lambda name: run.export("policy.png", name)):
        with pytest.raises(InputError, match=r"no grid.*actions and observations.*heatmap"):
            draw("policy")


def test_the_time_limit_is_the_step_limit():
    assert solve(env=wrappers.TimeLimit(Corridor(with_p=True), 2)).score.best_return == 0
    assert solve(env=wrappers.TimeLimit(Corridor(with_p=True), 3)).score.best_return == 1
    assert train(SHORT, env=wrappers.TimeLimit(Corridor(), 7)).history.length.max() == 7


@pytest.mark.parametrize("with_p", [True, False])
def test_an_instance_that_cannot_be_copied_is_trained_in_and_left_open(with_p):
    run = train(SHORT, env=(env := Corridor(with_p=with_p)))
    assert [run.act(place) for place in (5, 6, 7)] == [1, 1, 1]
    assert not env.is_closed
    Path("run.pkl").write_bytes(pickle.dumps(run))
    script = "import pickle; r = pickle.load(open('run.pkl', 'rb')); print(r.act(5), r.score)"
    assert run_python(script).strip() == f"1 {run.score}"


def test_scoring_on_the_way_does_not_disturb_training_in_the_same_instance():
    often = train(SHORT.merge(score_every=50), env=tenfold())
    assert np.array_equal(often.q_table, train(SHORT, env=tenfold()).q_table)


def test_a_faithful_instance_is_saved_whole():
    run = train(SHORT, env=Corridor(with_p=True))
    run.save("run.npz")
    again = load("run.npz", steps=7000)
    assert again.score == run.score
    again.advance()
    assert (again.steps, again.act(7)) == (7000, 1)


def test_a_stepped_instances_run_opens_without_it_and_goes_on_only_with_it():
    constant = SHORT.merge(preset="classic")
    run = train(constant, env=tenfold())
    run.save("run.npz")
    load("run.npz").save("copy.npz")
    alone = load("copy.npz")
    assert alone.score == run.score
    assert np.array_equal(alone.history.reward, run.history.reward)
    assert cli.run(["eval", "copy.npz"]) == cli.run(["show", "copy.npz"]) == 0
    with pytest.raises(InputError, match=r"load\(path, env="):
        load("run.npz", steps=9000).advance()
    with pytest.raises(InputError, match=r"load\(path, env="):
        evaluate("run.npz", Config(max_steps=5))

    longer = load("run.npz", env=tenfold(), steps=9000)
    longer.advance()
    assert np.array_equal(longer.q_table, train(constant.merge(steps=9000), env=tenfold()).q_table)


def test_a_stepped_run_is_copied_and_pickled_with_its_instance():
    run = train(SHORT, env=tenfold())
    assert np.array_equal(train(copy.deepcopy(run).config).q_table, run.q_table)
    Path("run.pkl").write_bytes(pickle.dumps(run))
    script = (
        "import pickle, tui_lake, warnings; warnings.simplefilter('ignore');"
        "run = pickle.load(open('run.pkl', 'rb'));"
        "print(tui_lake.train(run.config).q_table.sum())"
    )
    assert float(run_python(script)) == run.q_table.sum()


def test_a_files_own_world_does_not_alter_an_instance():
    run = solve(Config(goal_reward=5, success_rate=0.9))
    run.save("run.npz")
    run.export("table.json")
    expected = evaluate(run.q_table, Config()).score
    for table in (run, "run.npz", "table.json"):
        assert evaluate(table, env=lake()).score == expected


def test_a_binned_instance_is_reopened_with_its_bins():
    def cart():
        return wrappers.TransformReward(gymnasium.make("CartPole-v1"), lambda reward: -reward)

    run = train(SHORT.merge(bins=3, bounds="-1:1"), env=cart())
    run.save("run.npz")
    assert load("run.npz", env=cart()).score == load("run.npz").score == run.score


@pytest.mark.parametrize("seed", [0, 2])
def test_the_defaults_suit_a_lake_whose_rewards_are_wrapped(seed):
    run = train(Config(seed=seed), env=tenfold())
    assert run.config.initial_value > 0
    exact = evaluate(run.q_table, Config(goal_reward=10)).score
    assert exact.value > 0.98 * exact.best_value
