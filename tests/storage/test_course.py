"""The score claimed for the course is the one that the course's own loop gives."""

import pickle
import pickletools
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from tui_lake import Config, Run, evaluate, load, solve, train
from tui_lake.training.starting import new_run

RECIPE = {
    "env_id": "Taxi-v3",
    "max_steps": 99,
    "n_training_episodes": 25_000,
    "n_eval_episodes": 5,
    "eval_seed": [3, 1, 4, 1, 5, 9],
    "learning_rate": 0.7,
    "gamma": 0.95,
    "max_epsilon": 1.0,
    "min_epsilon": 0.05,
    "decay_rate": 0.005,
}


def graded(model, **arguments):
    """The mean and deviation of the return, with nothing from tui-lake."""
    env = gymnasium.make(model["env_id"].replace("Taxi-v3", "Taxi-v4"), **arguments)
    totals = np.zeros(model["n_eval_episodes"])
    for episode in range(len(totals)):
        state, _ = env.reset(seed=model["eval_seed"][episode] if model["eval_seed"] else None)
        for _ in range(model["max_steps"]):
            state, reward, *ends, _ = env.step(int(np.argmax(model["qtable"][state])))
            totals[episode] += reward
            if any(ends):
                break
    return totals.mean(), totals.std()


def exported(lake, source="run.npz"):
    outcome = lake(f"export {source} --course --force --out out.pkl")
    assert outcome.status == 0, outcome.err
    return pickle.loads(Path("out.pkl").read_bytes()), outcome.out


def course_file(table, **entries):
    model = RECIPE | entries | {"qtable": np.array(table)}
    Path("in.pkl").write_bytes(pickle.dumps(model))
    return model


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_steps": 1000},
        {"max_steps": 30},
        {"map": "8x8"},
        {"map": "SFFF/FHFH/FFFH/HFFG", "shaping": "distance"},
        {"env": "Taxi-v4"},
        {"env": "CliffWalking-v1"},
        {"env": "CliffWalking-v1", "slippery": True},
    ],
)
def test_the_claim_is_what_gym_make_of_the_id_gives(lake, settings):
    solve(Config(**settings)).save("run.npz")
    model, _ = exported(lake)
    mean, spread = graded(model)
    assert mean != 0
    assert [model[key] for key in ("mean_reward", "std_reward", "score")] == pytest.approx(
        [mean, spread, mean - spread]
    )
    assert lake("eval out.pkl --json").json["course"]["score"] == pytest.approx(mean - spread)


@pytest.mark.parametrize("size", ["4x4", "8x8"])
def test_firm_ice_is_named_and_the_score_without_it_is_told(lake, size):
    solve(Config(map=size, slippery=False)).save("run.npz")
    model, said = exported(lake)
    assert model["mean_reward"] == graded(model, is_slippery=model["slippery"])[0] == 1
    assert "is_slippery=False" in said
    assert f"(mean {graded(model)[0]:g})" in said
    assert load("out.pkl").notes == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"map": "SFFF/FFFF/FFFF/FFFG"}, "a map of its own"),
        ({"success_rate": 0.8}, "success_rate"),
        ({"hole_reward": -1}, "hole_reward"),
        ({"env": "Taxi-v4", "slippery": True}, "rain"),
        ({"env": "Blackjack-v1"}, "observations"),
    ],
)
def test_a_world_that_the_graders_cannot_make_is_refused(lake, settings, cause):
    train(Config(episodes=5, **settings)).save("run.npz")
    outcome = lake("export run.npz --course --out out.pkl")
    assert (outcome.status, cause in outcome.err, Path("out.pkl").exists()) == (2, True, False)


def test_the_taxi_has_the_courses_id_and_seeds_and_opens_under_numpy_1(lake):
    solve(Config(env="Taxi-v4")).save("run.npz")
    model, _ = exported(lake)
    assert (model["env_id"], "slippery" in model) == ("Taxi-v3", False)
    assert (model["eval_seed"][:5], len(model["eval_seed"])) == ([16, 54, 165, 177, 191], 100)
    lake("export run.npz --out plain.pkl")
    for name in ("out.pkl", "plain.pkl"):
        opcodes = pickletools.genops(Path(name).read_bytes())
        assert {argument for opcode, argument, _ in opcodes if "GLOBAL" in opcode.name} == {
            "numpy.core.multiarray _reconstruct",
            "numpy ndarray",
            "numpy dtype",
        }


@pytest.mark.parametrize(
    ("world", "entries"),
    [
        ({"env": "Taxi-v4"}, {}),
        ({"env": "Taxi-v4"}, {"max_steps": 500}),
        ({}, {"env_id": "FrozenLake-v1", "map_name": "4x4"}),
        ({"map": "8x8"}, {"env_id": "FrozenLake-v1", "map_name": "8x8", "max_steps": 400}),
        (
            {"slippery": False},
            {"env_id": "FrozenLake-v1", "map_name": "4x4", "slippery": False, "eval_seed": []},
        ),
    ],
)
def test_an_imported_file_keeps_its_recipe_even_through_a_run_file(lake, world, entries):
    theirs = course_file(solve(Config(**world)).q_table, **entries)
    load("in.pkl").save("run.npz")
    ours, _ = exported(lake)
    assert ours.keys() - theirs.keys() == {"mean_reward", "std_reward", "score"}
    assert all(np.array_equal(ours[key], value) for key, value in theirs.items())
    arguments = {"map_name": ours["map_name"]} if "map_name" in ours else {}
    arguments |= {"is_slippery": False} if "slippery" in ours else {}
    assert (ours["mean_reward"], ours["std_reward"]) == pytest.approx(graded(theirs, **arguments))


def test_an_import_is_held_to_the_environments_own_step_limit():
    table = solve(Config(map="8x8")).q_table
    course_file(table, env_id="FrozenLake-v1", map_name="8x8", max_steps=200)
    assert load("in.pkl").score.success == pytest.approx(0.631738, abs=1e-6)
    assert load("in.pkl", max_steps=200).score.success == pytest.approx(0.862955, abs=1e-6)


def test_python_writes_the_hand_in_that_the_command_does(lake, classic):
    classic.save("run.npz")
    assert classic.export("mine.pkl", course=True) == [Path("mine.pkl")]
    np.testing.assert_equal(pickle.loads(Path("mine.pkl").read_bytes()), exported(lake)[0])


def test_no_recipe_is_made_up_for_what_was_not_trained_here():
    table = (solved := solve(Config(gamma=0.95))).q_table
    partial = {"env_id": "FrozenLake-v1", "qtable": table, "learning_rate": 0.7}
    recipe = {"n_training_episodes", "learning_rate", "gamma", "max_epsilon", "min_epsilon"}
    for run, known in (
        (evaluate(table.argmax(axis=1)), {}),
        (evaluate(table), {}),
        (evaluate(table, Config(gamma=0.9)), {"gamma": 0.9}),
        (evaluate(partial), {"learning_rate": 0.7}),
        (solved, {"gamma": 0.95}),
        (train(Config(algorithm="value-iteration", gamma=0.95)), {"gamma": 0.95}),
    ):
        run.export("out.pkl", course=True)
        model = pickle.loads(Path("out.pkl").read_bytes())
        assert {key: model[key] for key in model.keys() & {*recipe, "decay_rate"}} == known
        assert np.array_equal(load("out.pkl").q_table.argmax(axis=1), table.argmax(axis=1))


def test_training_on_replaces_the_recipe(lake):
    course_file(np.zeros((500, 6)))
    run = load("in.pkl", episodes=20, alpha=0.25)
    run.advance()
    run.save("run.npz")
    model, _ = exported(lake)
    assert (model["n_training_episodes"], model["learning_rate"]) == (20, 0.25)
    assert "course" not in lake("eval run.npz --test-episodes 1 --json").json


def test_the_decay_rate_is_by_episode_whatever_the_schedule(lake):
    run = train(Config(preset="primer", episodes=200))
    run.save("run.npz")
    model, _ = exported(lake)
    halved = round(np.log(2) / model["decay_rate"])
    assert run.history.epsilon[halved - 1] > 0.505 > run.history.epsilon[halved]


RECIPES = {
    "FrozenLake-v1": {"n_training_episodes": 10_000, "decay_rate": 0.0005, "slippery": False},
    "Taxi-v4": {"n_training_episodes": 25_000, "decay_rate": 0.005},
}


@pytest.mark.parametrize("env", RECIPES)
def test_the_preset_has_the_courses_epsilon_in_every_episode(env):
    recipe, run = RECIPES[env], new_run(Config(preset="course", env=env))
    episodes = np.arange(recipe["n_training_episodes"])
    expected = 0.05 + (1 - 0.05) * np.exp(-recipe["decay_rate"] * episodes)
    run.advance(episodes=1000)
    Run.of(run).save("run.npz")
    run = load("run.npz")
    with np.load("run.npz") as saved:  # The history is only in single precision.
        assert saved["epsilon"] == pytest.approx(expected[1000], rel=1e-12)
    run.advance()
    assert run.history.epsilon[0] == 1
    np.testing.assert_allclose(run.history.epsilon, expected, rtol=1e-7)


@pytest.mark.parametrize("env", RECIPES)
def test_the_preset_gives_a_hand_in_that_scores_as_it_says(lake, env):
    assert lake(f"train --preset course --env {env} --out run.npz").status == 0
    model, _ = exported(lake)
    shared = ("max_steps", "learning_rate", "gamma", "max_epsilon", "min_epsilon")
    recipe = {key: RECIPE[key] for key in shared} | RECIPES[env] | {"n_eval_episodes": 100}
    assert {key: model[key] for key in recipe} == recipe
    mean, spread = graded(model, **({"is_slippery": False} if "slippery" in model else {}))
    assert (model["mean_reward"], model["score"]) == pytest.approx((mean, mean - spread))
    assert model["score"] == 1 if "slippery" in model else model["score"] > 4.5


def test_the_preset_starts_from_zeros_and_breaks_ties_as_argmax_does():
    run = train(Config(preset="course", epsilon=0, episodes=3))
    assert run.visits[0].tolist() == [3 * 99, 0, 0, 0]
    assert not run.q_table.any()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"preset": "course", "epsilon": 0.5, "epsilon_min": 0.1}, 0.1 + 0.4 * np.exp(-0.0005 * 9)),
        ({"preset": "course", "env": "Taxi-v4", "epsilon_rate": 0.1}, 0.05 + 0.95 * np.exp(-0.9)),
        ({"preset": "course", "epsilon_decay": 0.9}, 0.9**9),
        ({"preset": "classic", "epsilon_rate": 0.1}, 0.01 + 0.49 * np.exp(-0.9)),
    ],
)
def test_settings_win_over_the_recipe(settings, expected):
    run = train(Config(episodes=10, max_steps=7, **settings))
    assert run.history.epsilon[-1] == pytest.approx(expected)
    assert run.world.max_steps == 7
