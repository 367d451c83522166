"""Tabular reinforcement learning with exact scores.

>>> from tui_lake import Config, train
>>> round(train(Config(seed=1)).score.best_success, 4)
0.7442
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tui_lake.version import __version__ as __version__

if TYPE_CHECKING:
    from tui_lake.api.run import Run
    from tui_lake.api.running import evaluate, load, make_env, solve, train
    from tui_lake.api.sweeping import sweep
    from tui_lake.config import Config
    from tui_lake.errors import InputError
    from tui_lake.training.standalone import QLearningAgent

__all__ = [
    "Config",
    "InputError",
    "QLearningAgent",
    "Run",
    "evaluate",
    "load",
    "make_env",
    "solve",
    "sweep",
    "train",
]

# Imported on first use, so that `tui-lake --help` never waits for Numba.
_HOMES = {
    "Config": "config",
    "InputError": "errors",
    "QLearningAgent": "training.standalone",
    "Run": "api.run",
    "evaluate": "api.running",
    "load": "api.running",
    "make_env": "api.running",
    "solve": "api.running",
    "sweep": "api.sweeping",
    "train": "api.running",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tui_lake' has no attribute {name!r}")
    return getattr(import_module(f"tui_lake.{_HOMES[name]}"), name)
