"""Figures of a run over time."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tui_lake.render.figures.paper import as_chart, sheet, spread_scores
from tui_lake.render.run_view import RunView
from tui_lake.render.scales import times, x_axis
from tui_lake.render.terminal.scores import headline_format

_BLUE, _PALE, _GREY = "#0072b2", "#b9d9ee", "#444444"
_WINDOW = 100
_POINTS = 1500
_MARGIN = 0.55  # Inches, for half of a last tick such as 2,000,000.


def reward(run: RunView) -> Figure:
    figure, axes = sheet("Reward by episode", run.title, right=_MARGIN)
    rewards = run.history.reward
    shown = np.unique(np.linspace(0, len(rewards) - 1, _POINTS).astype(np.int64))
    means = [
        rewards[max(0, at + 1 - _WINDOW) : at + 1].sum() / min(at + 1, _WINDOW) for at in shown
    ]
    label = "one episode" if len(shown) == len(rewards) else f"one episode ({len(shown):,} shown)"
    axes.plot(shown + 1, rewards[shown], ".", color=_PALE, markersize=3, label=label)
    axes.plot(shown + 1, means, color=_BLUE, linewidth=1, label=f"{_WINDOW}-episode moving average")
    as_chart(axes, "episode", "reward")
    spread_scores(axes)
    _add_legend(axes, means[-1])
    return figure


def score(run: RunView) -> Figure:
    name, show = run.world.headline, headline_format(run.world)
    kind = "Exact" if run.target else "Sampled"
    figure, axes = sheet(f"{kind} {name} of the {run.policy_name}", run.title, right=_MARGIN)
    scores = [run.headline(point) for point in run.curve]
    _draw_curve(axes, run, scores, f"{name} within {run.world.max_steps:,} steps")
    axes.lines[0].set_label(f"this run: {show(scores[-1])}")
    _draw_band(axes, run)
    if run.target:
        label = f"ceiling: {show(run.target.ceiling)}"
        axes.axhline(run.target.ceiling, color=_GREY, linestyle="--", linewidth=1, label=label)
    if name == "success":
        axes.set_ylim(-0.02, 1.04)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        spread_scores(axes)
    _add_legend(axes, scores[-1])
    return figure


def error(run: RunView) -> Figure:
    aim = "the policy's exact values" if run.config.policy else "the optimal Q-values"
    figure, axes = sheet(f"Distance from {aim}", run.title, right=_MARGIN)
    _draw_curve(axes, run, [point.error for point in run.curve], "root mean square error")
    axes.set_ylim(bottom=0)
    return figure


def _draw_curve(axes: Axes, run: RunView, heights: list[float], label: str) -> None:
    """In the unit that the run was scored by. The frame does not cut the last point in half."""
    unit, _ = x_axis(run)
    axes.plot(times(run, unit), heights, ".-", color=_BLUE, zorder=3, clip_on=False)
    as_chart(axes, unit, label)


def _draw_band(axes: Axes, run: RunView) -> None:
    xs, (low, high) = times(run, x_axis(run)[0]), np.array([(p.low, p.high) for p in run.curve]).T
    if not np.isnan(low).all():
        axes.fill_between(xs, low, high, color=_PALE, linewidth=0, label="95% interval")


def _add_legend(axes: Axes, final: float) -> None:
    """Where it does not cover the end of the curve."""
    low, end, high = axes.yaxis.get_transform().transform(np.insert(axes.get_ylim(), 1, final))
    if end - low > 0.3 * (high - low):
        axes.legend(loc="lower right", bbox_to_anchor=(1, 0.06))
    else:
        axes.legend(loc="center right")


def values(run: RunView) -> Figure:
    """For a world whose states are amounts of something, such as the gambler's capital."""
    figure, axes = sheet("The value of each state", run.title, right=_MARGIN)
    states = np.flatnonzero(run.world.playable)
    if run.optimal_table is not None:
        true, label = run.values_in(run.optimal_table), "exact" if run.config.policy else "optimal"
        axes.plot(states, true[states], color=_PALE, linewidth=5, label=label)
    style = ".-" if len(states) < 150 else "-"
    axes.plot(states, run.state_values[states], style, color=_BLUE, lw=1, label="this run")
    as_chart(axes, "state", "value")
    axes.margins(x=0.02)
    axes.legend()
    return figure


def residuals(run: RunView) -> Figure:
    figure, axes = sheet("Largest change at each iteration", run.title)
    changes = np.maximum(run.residuals, 1e-18)
    style = ".-" if len(changes) < 60 else "-"
    axes.semilogy(np.arange(1, len(changes) + 1), changes, style, color=_BLUE)
    as_chart(
        axes, "iteration", "residual" if run.residuals.all() else "residual (0 drawn at 1e-18)"
    )
    return figure
