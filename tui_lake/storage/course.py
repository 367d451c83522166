"""The Hugging Face deep RL course's `q-learning.pkl`: reading, writing and grading its dict."""

import re
from collections.abc import Mapping
from math import isfinite, log
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import MAPS

from tui_lake.analysis.evaluation import greedy_policy
from tui_lake.config import SETTINGS, Config
from tui_lake.errors import InputError
from tui_lake.storage.atomic import writing
from tui_lake.storage.pickles import PickledArray, portable_pickle
from tui_lake.text import number
from tui_lake.training.run import Run
from tui_lake.worlds.catalogue import build_world, built_in_kind
from tui_lake.worlds.episodes import play_one

Model = dict[str, Any]
"""The course's name for its dict."""

# The seeds on which the taxi is graded: from unit 2 of the course (Hugging Face, Apache-2.0).
# fmt: off
TAXI_SEEDS = (
    16, 54, 165, 177, 191, 191, 120, 80, 149, 178, 48, 38, 6, 125, 174, 73, 50, 172, 100, 148, 146,
    6, 25, 40, 68, 148, 49, 167, 9, 97, 164, 176, 61, 7, 54, 55, 161, 131, 184, 51, 170, 12, 120,
    113, 95, 126, 51, 98, 36, 135, 54, 82, 45, 95, 89, 59, 95, 124, 9, 113, 58, 85, 51, 134, 121,
    169, 105, 21, 30, 11, 50, 65, 12, 43, 82, 145, 152, 97, 106, 55, 31, 85, 38, 112, 102, 168, 123,
    97, 21, 83, 158, 26, 80, 63, 5, 81, 32, 11, 28, 148,
)
# fmt: on

_EPISODES, _MAX_EPISODES = 100, 100_000
_LAKE_RULES = ("success_rate", "goal_reward", "hole_reward", "step_reward")
_NUMBERS = (
    *("max_steps", "n_training_episodes", "n_eval_episodes", "learning_rate", "gamma"),
    *("max_epsilon", "min_epsilon", "decay_rate"),
)


def settings_in(model: Mapping[str, Any]) -> dict[str, Any]:
    """What a dict says about its world."""
    names = {"env_id": "env", "map_name": "map", "desc": "map", "is_slippery": "slippery"}
    names |= {name: name for name in ("slippery", "max_steps", "gamma", *_LAKE_RULES)}
    settings = {ours: model[key] for key, ours in names.items() if model.get(key) is not None}
    if "qtable" in model:
        settings["ties"] = "first"  # The course takes numpy.argmax.
    env = str(settings.get("env"))
    # The course names its repositories so, and the name often ends up as the id.
    if named := re.fullmatch(r"(FrozenLake-v\d)-(4x4|8x8)(-no_slippery)?", env):
        settings = {"map": named[2], **({"slippery": False} if named[3] else {}), **settings}
        settings["env"] = named[1]
    if env.startswith("CliffWalking"):
        settings.setdefault("slippery", "Slippery" in env)
    return settings


def recipe_in(model: Mapping[str, Any]) -> dict[str, Any]:
    """How the table was trained and graded. Empty unless the dict is the course's."""
    if "qtable" not in model or not isinstance(model.get("env_id"), str):
        return {}
    recipe: dict[str, Any] = {"env_id": model["env_id"]}
    for key in _NUMBERS:
        if isinstance(model.get(key), int | float) and isfinite(model[key]):
            recipe[key] = model[key]
    seeds = model.get("eval_seed")
    if isinstance(seeds, PickledArray | np.ndarray):
        seeds = np.ravel(seeds).tolist()
    if isinstance(seeds, list | tuple) and all(type(seed) is int and seed >= 0 for seed in seeds):
        recipe["eval_seed"] = list(seeds)
    return recipe


def step_limit(env: str, max_steps: int | None) -> int | None:
    """The course's loop stops at `max_steps`, and `gym.make` adds the environment's own limit."""
    kind = built_in_kind(name := env.rpartition(":")[2])
    spec = gymnasium.registry.get(kind.name if kind else name)
    limits = (max_steps, spec.max_episode_steps if spec else None)
    return min(filter(None, limits), default=None)


def export_for_course(run: Run, path: Path) -> Model:
    model = _graded(run)
    with writing(path) as file:
        file.write(portable_pickle(model))
    return model


def graded_import(run: Run) -> Model | None:
    """The dict of a table that came from the course, if that still grades it as it stands."""
    if run.steps or not run.course_recipe:
        return None
    try:
        return _graded(run)
    except InputError:
        return None


def describe_grade(model: Model) -> list[str]:
    """The score, and the call that makes the environment in which it holds."""
    score, mean, spread = (number(model[key]) for key in ("score", "mean_reward", "std_reward"))
    bare = f'gym.make("{model["env_id"]}"'
    arguments = ""
    if model["env_id"] == "FrozenLake-v1" and model["map_name"] != "4x4":
        arguments += f', map_name="{model["map_name"]}"'
    if model.get("slippery") is False:
        arguments += ", is_slippery=False"
    limit = step_limit(model["env_id"], model["max_steps"])
    lines = [
        f"Course score: {score} (mean {mean} less deviation {spread}), within {limit:,} steps of "
        f"{bare}{arguments})."
    ]
    if arguments:
        alone = _grade({key: model[key] for key in model.keys() - {"map_name", "slippery"}})
        lines.append(
            f"{bare}) alone makes another lake, where it scores {number(alone['score'])} "
            f"(mean {number(alone['mean_reward'])})."
        )
    if not model["eval_seed"]:
        lines.append("The file names no seeds: where chance enters, the course's figures vary.")
    return lines


def _graded(run: Run) -> Model:
    config, world = run.config, _world_entries(run)
    seeds = list(TAXI_SEEDS if config.env == "Taxi-v4" else range(_EPISODES))
    model: Model = world | {
        "max_steps": run.world.max_steps,
        "n_eval_episodes": _EPISODES,
        "eval_seed": seeds,
        **_training_entries(run),
    }
    recipe = {} if run.steps else recipe_in({"qtable": None} | run.course_recipe)
    model |= {key: recipe[key] for key in recipe.keys() - {"env_id", "max_steps"}}
    if "n_eval_episodes" not in recipe:
        model["n_eval_episodes"] = len(model["eval_seed"]) or _EPISODES
    if recipe.get("env_id") == config.env == "FrozenLake-v1":
        model["env_id"] = config.env
    if step_limit(model["env_id"], recipe.get("max_steps")) == run.world.max_steps:
        model["max_steps"] = recipe.get("max_steps", run.world.max_steps)
    model["qtable"] = run.q_table.copy()
    return model | _grade(model)


def _training_entries(run: Run) -> Model:
    """Only what is known of how the table was made. Grading needs none of it."""
    config = run.config
    if not run.steps or config.plans:
        is_assumed = run.source in ("imported", "policy") and not run.steps
        return {} if is_assumed and "gamma" not in config.request else {"gamma": config.gamma}
    return {
        "n_training_episodes": run.episodes,
        **({"learning_rate": config.alpha} if "alpha" in config.in_use() else {}),
        "gamma": config.gamma,
        "max_epsilon": config.epsilon,
        "min_epsilon": config.epsilon_min,
        "decay_rate": _decay_rate(run),
    }


def _world_entries(run: Run) -> Model:
    """The course's dict names a world by its id, a built-in map and `slippery`, and no more."""
    config, world = run.config, run.world
    if world.observation_parts != (range(world.n_states),):
        raise _ungradable("observations that are not row numbers")
    if config.env_args:
        raise _ungradable("env_args")
    if world.recipe.maker or config.bins:
        raise _ungradable("walls, bins or rules that Gymnasium does not have")
    if config.env == "Taxi-v4":
        if config.slippery:
            raise _ungradable("rain")
        return {"env_id": "Taxi-v3"}  # Its notebooks know no v4, which is the same when dry.
    if str(config.env).startswith("CliffWalking"):
        return {"env_id": f"CliffWalking{'Slippery' if config.slippery else ''}-v1"}
    if not world.map_rows:
        return {"env_id": config.env}
    for name, value in config.in_use().items():
        if name in _LAKE_RULES and value != SETTINGS[name].default:
            raise _ungradable(f"a {name} of its own")
    lake = next((name for name, rows in MAPS.items() if tuple(rows) == world.map_rows), None)
    if lake is None:
        raise _ungradable("a map of its own")
    entries = {"env_id": "FrozenLake8x8-v1" if lake == "8x8" else "FrozenLake-v1", "map_name": lake}
    is_unknown = run.ice_is_assumed and config.slippery and "slippery" not in config.request
    return entries if is_unknown else entries | {"slippery": config.slippery}


def _ungradable(what: str) -> InputError:
    return InputError(
        f"The course's graders call gym.make(env_id), and cannot score a world with {what}. "
        "A .json export keeps the table with its world."
    )


def _decay_rate(run: Run) -> float:
    """The course's epsilon falls exponentially by episode. This rate halves it when ours did."""
    config = run.config
    if config.epsilon_schedule == "asymptotic" and config.epsilon_per == "episode":
        return config.epsilon_rate
    if config.epsilon_schedule == "exponential" and config.epsilon_per == "episode":
        return -log(config.epsilon_decay)
    halfway = (config.epsilon + config.epsilon_min) / 2
    halved = np.flatnonzero(run.history.epsilon < np.float32(halfway))
    return log(2) / max(int(halved[0]), 1) if len(halved) else 0.0


def _grade(model: Model) -> dict[str, float]:
    """Play as the course's `evaluate_agent` does, knowing only what the dict says."""
    episodes, seeds = model["n_eval_episodes"], model["eval_seed"] or range(_MAX_EPISODES)
    if episodes not in range(1, min(len(seeds), _MAX_EPISODES) + 1):
        raise InputError(f"The course cannot grade {episodes} episodes on {len(seeds):,} seeds.")
    limit = step_limit(model["env_id"], model["max_steps"])
    world = build_world(Config(**settings_in(model) | {"max_steps": limit}))
    policy = greedy_policy(model["qtable"], "first")
    returns = [play_one(world, policy, seed).total_reward for seed in seeds[: int(episodes)]]
    mean, spread = float(np.mean(returns)), float(np.std(returns))
    return {"mean_reward": mean, "std_reward": spread, "score": mean - spread}
