"""Tables out, in the formats that other programs read."""

import csv
import io
import json
import pickle
from collections.abc import Callable
from math import log
from pathlib import Path
from typing import Any

import numpy as np

from tui_lake.analysis.evaluation import greedy_policy
from tui_lake.config import SETTINGS
from tui_lake.storage.atomic import writing
from tui_lake.storage.foreign_table import LAKE_RULES
from tui_lake.training.run import Run
from tui_lake.worlds.episodes import play_one

COURSE_SEEDS = list(range(100))
_PICKLE_PROTOCOL = 4


def _as_npy(run: Run) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, run.q_table)
    return buffer.getvalue()


def _as_csv(run: Run) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["state", *(action.name for action in run.world.actions)])
    writer.writerows([state, *row] for state, row in enumerate(run.q_table.tolist()))
    return text.getvalue().encode()


def _as_json(run: Run) -> bytes:
    settings = {
        name: value
        for name, value in run.config.in_use().items()
        if SETTINGS[name].group == "World" or name in ("algorithm", "gamma", "ties")
    }
    if "env_args" in settings and "slippery" not in run.config.request:
        settings.pop("slippery", None)  # The arguments may have the last word on it.
    actions = [action.name for action in run.world.actions]
    content = {"settings": settings, "actions": actions, "q_table": run.q_table.tolist()}
    return json.dumps(content).encode()


def _as_pickle(run: Run) -> bytes:
    return pickle.dumps(run.q_table.copy(), _PICKLE_PROTOCOL)


FORMATS: dict[str, Callable[[Run], bytes]] = {
    ".npy": _as_npy,
    ".csv": _as_csv,
    ".json": _as_json,
    ".pkl": _as_pickle,
}


def export_table(run: Run, path: Path) -> None:
    content = FORMATS[path.suffix.lower()](run)
    with writing(path) as file:
        file.write(content)


def export_for_course(run: Run, path: Path) -> dict[str, Any]:
    """Write the dict that the Hugging Face deep RL course uploads, graded as that course does."""
    config, world = run.config, run.world
    policy = greedy_policy(run.q_table.copy(), "first")
    returns = [play_one(world, policy, seed).total_reward for seed in COURSE_SEEDS]
    falls = config.epsilon_schedule == "exponential"
    model = {
        "env_id": config.env_id,
        "max_steps": world.max_steps,
        "n_training_episodes": run.episodes,
        "n_eval_episodes": len(COURSE_SEEDS),
        "eval_seed": COURSE_SEEDS,
        "learning_rate": config.alpha,
        "gamma": config.gamma,
        "max_epsilon": config.epsilon,
        "min_epsilon": config.epsilon_min,
        "decay_rate": -log(config.epsilon_decay) if falls else 0.0,
        "qtable": run.q_table.copy(),
        "mean_reward": float(np.mean(returns)),
        "std_reward": float(np.std(returns)),
        "score": float(np.mean(returns) - np.std(returns)),
    }
    if config.family != "other":
        model["slippery"] = config.slippery
    if config.family == "lake":
        model |= {name: config.request[name] for name in LAKE_RULES if name in config.request}
        built_in = config.map in ("4x4", "8x8")
        model |= {"map_name": config.map} if built_in else {"desc": list(world.recipe.rows)}
    with writing(path) as file:
        pickle.dump(model, file, _PICKLE_PROTOCOL)
    return model
