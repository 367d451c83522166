"""What the grid's colours can show."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tui_lake.analysis.evaluation import failures, follow
from tui_lake.analysis.scores import optimum
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.look import ACTION_COLOURS
from tui_lake.text import count
from tui_lake.worlds.model import Flags, Floats


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    caption: str
    by_state: Floats
    shown: Flags
    by_action: Floats | None = None
    spans: tuple[float, float] = (0.0, 0.0)
    """What the colour scale covers at the least, so that a ripple does not look like a wave."""
    is_count: bool = False
    """Counts are coloured on a logarithmic scale."""
    wrong: Flags | None = None
    """The states to mark as differing from the optimal policy."""


def _value_span(run: RunView) -> tuple[float, float]:
    """From zero to the optimal values, which holds still while the table moves."""
    if not run.has_values:
        return (0.0, 0.0) if run.is_only_a_policy else (-1.0, 1.0)
    table = run.table if run.optimal_table is None else run.optimal_table
    values = run.values_in(table)[run.world.playable]
    return float(values.min(initial=0)), float(values.max(initial=0))


def value_name(sweeps: int) -> str:
    """As in the book: V₃."""
    return f"V{sweeps}".translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def _action(run: RunView) -> Layer:
    wrong = _mistakes(run).shown & run.known if run.world.model else None
    caption = "action" if run.config.policy or not run.has_values else "best action"
    return Layer("action", caption, run.state_values, run.known, wrong=wrong)


def _value(run: RunView) -> Layer:
    caption = "value" if run.has_values else "preference"
    if run.is_only_a_policy and run.world.model:
        return Layer("value", "the policy's exact value", run.state_values, run.world.playable)
    if run.config.policy:
        caption = "the policy's value"
    if run.plan and len(run.plan.stages) == 1 and not run.plan.is_settled:
        caption = value_name(run.plan.iteration)
    return Layer("value", caption, run.state_values, run.known, run.table, _value_span(run))


def _visits(run: RunView) -> Layer:
    visits = run.visits.astype(np.float64)
    return Layer("visits", "visits", visits.sum(axis=1), run.world.playable, visits, is_count=True)


def _error(run: RunView) -> Layer:
    error = run.table - (run.table if run.optimal_table is None else run.optimal_table)
    largest, spans = abs(error).max(axis=1), (0, np.ptp(_value_span(run)) / 10)
    if run.config.policy:
        of_value = abs(run.values_in(error))
        return Layer("error", "distance from exact", of_value, run.world.playable, None, spans)
    return Layer("error", "distance from optimal", largest, run.world.playable, error, spans)


def _mistakes(run: RunView) -> Layer:
    best = optimum(run.world, run.config.gamma).q_table
    loss = ((best.max(axis=1, keepdims=True) - best) * run.policy).sum(axis=1)
    wrong = run.world.playable & (loss > 1e-7 * abs(best).max(axis=1))
    caption, spans = (
        f"cost of {count(int(wrong.sum()), 'wrong arrow')}",
        (0, np.ptp(_value_span(run)) / 10),
    )
    return Layer("mistakes", caption, loss, wrong, spans=spans)


def _time(run: RunView) -> Layer:
    time_in = follow(run.world.exact_model, run.policy, run.world.max_steps).time_in
    return Layer("time", "steps spent here", time_in, time_in > 0)


def _falls(run: RunView) -> Layer:
    model = run.world.exact_model
    chance = failures(model, run.policy, follow(model, run.policy, run.world.max_steps))
    return Layer("falls", "chance of falling in", chance, chance > 0)


_LAYERS: dict[str, Callable[[RunView], Layer]] = {
    "action": _action,
    "value": _value,
    "visits": _visits,
    "error": _error,
    "mistakes": _mistakes,
    "time": _time,
    "falls": _falls,
}


def available(run: RunView) -> list[str]:
    exact, grid = run.world.model is not None, run.world.grid
    is_bare = run.is_only_a_policy and not exact
    is_chart = bool(grid and not grid.is_a_place) and not run.config.policy
    possible = {
        "action": (is_chart or is_bare) and len(run.world.actions) <= ACTION_COLOURS,
        "value": not is_bare or len(run.world.actions) > ACTION_COLOURS,
        "visits": not run.plan and (run.steps > 0 or not run.known.any()),
        "error": run.optimal_table is not None,
        "mistakes": exact,
        "time": exact,
        "falls": exact
        and any(t.ends and t.look == "danger" for t in (grid.palette if grid else ())),
    }
    return [name for name in _LAYERS if possible.get(name, True)]


def layer(run: RunView, name: str = "") -> Layer:
    """The one of that name, or else the first that this run has."""
    names = available(run)
    return _LAYERS[name if name in names else names[0]](run)
