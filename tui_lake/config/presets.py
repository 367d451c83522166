"""The presets, and how they make way for the settings a user gives."""

from collections.abc import Mapping
from typing import Any

from tui_lake.config.algorithms import ALGORITHMS

_TUTORIAL = {
    "alpha": 0.1,
    "alpha_schedule": "constant",
    "epsilon_schedule": "exponential",
    "epsilon_min": 0.01,
    "close_call": 0.0,
    "initial_value": 0.0,
}

# `default` is the model's own defaults, plus each algorithm's.
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "classic": _TUTORIAL
    | {"epsilon": 0.5, "epsilon_decay": 0.9995, "episodes": 20_000, "score_every": 500},
    "primer": _TUTORIAL
    | {"epsilon": 1.0, "epsilon_decay": 0.995, "epsilon_per": "step"}
    | {"episodes": 5_000, "score_every": 1_000, "slippery": False},
}

_IMPLIED_BY_ID: dict[str, dict[str, Any]] = {
    "FrozenLake8x8-v1": {"map": "8x8"},
    "CliffWalking-v1": {"slippery": False},
    "CliffWalkingSlippery-v1": {"slippery": True},
    "Taxi-v4": {"slippery": False},
}


def fill_in(defaults: Mapping[str, Any], given: Mapping[str, Any], env: str) -> dict[str, Any]:
    """Complete the given settings so that each of them takes effect."""
    chosen = {**defaults, **given}
    preset = PRESETS[chosen["preset"]] or ALGORITHMS[chosen["algorithm"]].defaults
    values = {**defaults, **preset, **_IMPLIED_BY_ID.get(env, {}), **given}

    if "success_rate" in given and "slippery" not in given:
        values["slippery"] = True
    if "steps" in given and "episodes" not in given:
        values["episodes"] = None
    if "exploration" not in given:
        if "temperature" in given:
            values["exploration"] = "softmax"
        elif "ucb_c" in given:
            values["exploration"] = "ucb"
    if "close_call" not in given and any(name.startswith("epsilon") for name in given):
        values["close_call"] = 0.0  # Whoever sets epsilon expects the textbook's rule.
    for name in ("alpha", "epsilon"):
        if f"{name}_schedule" not in given:
            values[f"{name}_schedule"] = _implied_schedule(name, values, given)
        if f"{name}_span" not in given and values[f"{name}_schedule"] != "visits":
            values[f"{name}_span"] = None  # A preset's span is in visits.
        if f"{name}_min" not in given:
            values[f"{name}_min"] = min(values[f"{name}_min"], values[name])
        elif name not in given:
            values[name] = max(values[f"{name}_min"], values[name])
    return values


def _implied_schedule(name: str, values: Mapping[str, Any], given: Mapping[str, Any]) -> str:
    schedule: str = values[f"{name}_schedule"]
    if f"{name}_decay" in given:
        return "exponential"
    if f"{name}_span" in given:
        return "visits" if schedule == "visits" else "linear"
    if f"{name}_per" in given or (f"{name}_min" in given and schedule == "constant"):
        return "exponential"
    if name in given and f"{name}_min" not in given and schedule == "visits":
        return "constant"  # "--alpha 0.5" means 0.5, not 0.5 on the first visit only.
    return schedule
