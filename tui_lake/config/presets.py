"""The presets. `default` is what each setting declares, fitted to the world by `defaults.py`."""

from collections.abc import Mapping
from typing import Any

Recipes = Mapping[str, Mapping[str, Any]]
"""A world's own part of a preset, by the preset's name."""

# The book's rules and nothing more.
_TUTORIAL = {
    "alpha": 0.1,
    "alpha_schedule": "constant",
    "epsilon_schedule": "exponential",
    "epsilon_min": 0.01,
    "close_call": 0.0,
    "open_mind": 0.0,
    "initial_value": 0.0,
}

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "classic": _TUTORIAL | {"epsilon": 0.5, "epsilon_decay": 0.9995, "episodes": 20_000},
    "primer": _TUTORIAL
    | {"epsilon": 1.0, "epsilon_decay": 0.995, "epsilon_per": "step"}
    | {"episodes": 5_000, "slippery": False},
    # Unit 2 of the Hugging Face deep RL course. The worlds that it teaches add their own parts.
    "course": _TUTORIAL
    | {"alpha": 0.7, "gamma": 0.95, "ties": "first", "episodes": 10_000}
    | {"epsilon": 1.0, "epsilon_schedule": "asymptotic", "epsilon_min": 0.05},
}
