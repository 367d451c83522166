"""What the grid's colours can show."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_lake.analysis.evaluation import failures, follow
from tui_lake.analysis.scores import optimum
from tui_lake.render.run_view import RunView
from tui_lake.worlds.model import Flags, Floats


class Layer(NamedTuple):
    name: str
    caption: str
    by_state: Floats
    shown: Flags
    by_action: Floats | None = None
    logarithmic: bool = False
    whole_numbers: bool = False


def _value(run: RunView) -> Layer:
    caption = "value" if run.config.learner.learns_values else "preference"
    return Layer("value", caption, run.table.max(axis=1), run.known, run.table)


def _visits(run: RunView) -> Layer:
    visits = run.visits.astype(np.float64)
    return Layer("visits", "visits", visits.sum(axis=1), run.world.playable, visits, True, True)


def _error(run: RunView) -> Layer:
    error = run.table - (run.table if run.optimal_table is None else run.optimal_table)
    return Layer("error", "error against Q*", abs(error).max(axis=1), run.world.playable, error)


def _mistakes(run: RunView) -> Layer:
    best = optimum(run.world, run.config.gamma).q_table
    loss = ((best.max(axis=1, keepdims=True) - best) * run.policy).sum(axis=1)
    wrong = run.world.playable & (loss > 1e-7 * abs(best).max(axis=1))
    return Layer("mistakes", f"cost of {wrong.sum():,} wrong arrows", loss, wrong)


def _time(run: RunView) -> Layer:
    time_in = follow(run.world.exact_model, run.policy, run.world.max_steps).time_in
    return Layer("time", "steps spent here", time_in, time_in > 0)


def _falls(run: RunView) -> Layer:
    model = run.world.exact_model
    chance = failures(model, run.policy, follow(model, run.policy, run.world.max_steps))
    return Layer("falls", "chance of falling in", chance, chance > 0)


_LAYERS: dict[str, Callable[[RunView], Layer]] = {
    "value": _value,
    "visits": _visits,
    "error": _error,
    "mistakes": _mistakes,
    "time": _time,
    "falls": _falls,
}


def available(run: RunView) -> list[str]:
    exact, grid = run.world.model is not None, run.world.grid
    possible = {
        "error": run.optimal_table is not None,
        "mistakes": exact,
        "time": exact,
        "falls": exact
        and any(t.ends and t.look == "danger" for t in (grid.palette if grid else ())),
    }
    return [name for name in _LAYERS if possible.get(name, True)]


def layer(run: RunView, name: str = "value") -> Layer:
    return _LAYERS[name if name in available(run) else "value"](run)
