import csv
from pathlib import Path

import numpy as np
import pytest

from tests.worlds.spaces import LADDER, QUIZ
from tui_lake import Config, InputError, load, solve, train
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.environment import NumberedEnv
from tui_lake.worlds.observations import random_points


def quiz(space, **more):
    return Config(env=QUIZ, env_args={"space": space}, **more)


@pytest.mark.parametrize(
    ("space", "bins", "states"),
    [
        ("binary", None, 8),
        ("square", None, 16),
        ("dict", None, 6),
        ("nested", None, 8),
        ("whole", None, 9),
        ("line", 4, 4),
        ("plane", "4,3", 12),
        ("mixed", 2, 6),
    ],
)
def test_each_kind_of_observation_is_learned_exported_and_reopened(space, bins, states, lake):
    run = train(quiz(space, episodes=600, **({"bins": bins} if bins else {})))
    assert run.q_table.shape == (states, 2)
    assert run.score.sample.mean_return == 1
    run.save("run.npz")
    for name in ("q.npy", "q.json"):
        assert lake(f"export run.npz --out {name}").status == 0
        again = load(name, **quiz(space))
        assert again.world.observation_parts == run.world.observation_parts
        assert np.array_equal(again.q_table, run.q_table)


def test_parts_keep_their_own_numbers_and_names():
    assert build_world(quiz("narrow")).name_state(299) == "(1, 119)"
    assert build_world(quiz("dict")).state_legend == "(cue, lamp)"
    assert build_world(quiz("nested")).state_legend == "(part 1, keys 1, keys 2)"


@pytest.mark.parametrize("start", [1, -1, 7])
def test_states_that_do_not_count_from_zero_keep_their_p_and_reopen_their_csv(start, lake):
    request = Config(env=LADDER, env_args={"start": start}, gamma=0.5)
    run = solve(request)
    assert run.score.value == pytest.approx(0.5)
    run.save("run.npz")
    lake("export run.npz --out q.csv")
    _, *rows = csv.reader(Path("q.csv").read_text().splitlines())
    assert [int(row[0]) for row in rows] == [start, start + 1, start + 2]
    again = load("q.csv", **request)
    assert np.array_equal(again.q_table, run.q_table)
    assert again.notes == []


def test_bins_are_those_of_numpy_digitize_and_the_end_ones_take_all_beyond():
    env = NumberedEnv(build_world(quiz("endless", bins="5,7", bounds="-1:1,0:3")).recipe)
    points = np.random.default_rng(0).normal(0, 2, (500, 2))
    across = np.digitize(points[:, 0], np.linspace(-1, 1, 6)[1:-1])
    down = np.digitize(points[:, 1], np.linspace(0, 3, 8)[1:-1])
    assert [env.number(point) for point in points] == (7 * across + down).tolist()
    assert env.number([1e308, -1e308]) == 28


def test_random_points_fall_in_their_own_bins():
    env, states = NumberedEnv(build_world(quiz("mixed", bins=5)).recipe), np.arange(15).repeat(9)
    points = random_points(env.parts, states, np.random.default_rng(0))
    assert [env.number(point) for point in points] == states.tolist()


@pytest.mark.parametrize("bins", ["6,12", "6x12", "(6, 12)", "6 12", [6, 12], np.array([6, 12])])
def test_bins_as_people_write_them(bins):
    assert Config(bins=bins)["bins"] == (6, 12)


@pytest.mark.parametrize(
    "bounds",
    ["-1:1,0:.5", "-1 : 1, 0 : 0.5", "-1:1x0:5e-1", ["-1:1", "0:0.5"], [[-1, 1], (0, 0.5)]],
)
def test_bounds_as_people_write_them(bounds):
    assert Config(bounds=bounds)["bounds"] == ((-1, 1), (0, 0.5))


def test_flags_and_toml_ask_for_the_same_bins(lake):
    Path("run.toml").write_text(f'env = "{QUIZ}"\nbins = [4, 3]\nbounds = [-2, 2]\n')
    common = f"train --env {QUIZ} --env-arg space=endless --episodes 50"
    assert lake(f"{common} --bins 4,3 --bounds -2:2,-2:2 --out a.npz").status == 0
    assert lake(f"{common} --config run.toml --out b.npz").status == 0
    assert np.array_equal(load("a.npz", env=QUIZ).q_table, load("b.npz", env=QUIZ).q_table)


@pytest.mark.parametrize(
    ("space", "settings", "cause"),
    [
        ("plane", {}, "--bins"),
        ("plane", {"bins": "2,2,2"}, "2 continuous parts.*gives 3"),
        ("plane", {"bins": 0}, "bins must be"),
        ("plane", {"bins": 60_000}, "3,600,000,000 states.*fewer bins"),
        ("plane", {"bins": 2, "bounds": "1:-1"}, "from 1 to -1"),
        ("plane", {"bins": 2, "bounds": "1,2,3"}, "LOW:HIGH"),
        ("plane", {"bins": 2, "bounds": "0:inf"}, "bounds must be"),
        ("endless", {"bins": 2}, "no limits.*--bounds"),
        ("dict", {"bins": 2}, "discrete"),
        ("picture", {}, "too many"),
        ("picture", {"bins": 2}, "too many"),
    ],
)
def test_what_cannot_be_binned_is_refused(space, settings, cause):
    with pytest.raises(InputError, match=cause):
        build_world(quiz(space, **settings))
