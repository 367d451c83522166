"""A run's table as a heatmap."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_lake.analysis.reach import reachable
from tui_lake.render.figures.cells import MARK, colour_bar, inks, outline, paint
from tui_lake.render.figures.paper import literal, sheet
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import short
from tui_lake.worlds.model import Floats

_ROWS_A_PANEL, _MAX_PANELS, _ANNOTATED_STATES, _ANNOTATED_ACTIONS = 128, 8, 64, 8
_WIDEST, _MOST_TICKS = 12, 12


def heatmap(run: RunView) -> Figure:
    return _draw(run, run.table, f"{run.quantity[0].upper()}{run.quantity[1:]}s", run.quantity)


def departure(run: RunView) -> Figure:
    """Where the table is too high and where too low. A state that never occurs is worth nothing."""
    if run.optimal_table is None:
        raise ValueError("This run has no optimal table.")
    error = run.table - run.optimal_table * reachable(run.world)[:, None]
    # At the least a tenth of the values, so that a ripple does not look like a wave.
    reach = max(abs(error).max(), abs(run.optimal_table.max(axis=1)).max() / 10)
    error[abs(error) < reach / 1000] = 0
    title = f"Distance from the optimal Q-values, at gamma {run.config.gamma:g}"
    return _draw(run, error, title, "Q-value minus optimal", reach)


def _draw(run: RunView, entries: Floats, title: str, label: str, reach: float = 0) -> Figure:
    """A long table is cut into panels that stand side by side. Impossible states are left out."""
    grid, states = run.world.grid, np.arange(run.world.n_states)
    if grid:
        states = np.sort(grid.states[~grid.where(["void"]) & (grid.states >= 0)])
    table, n_actions = entries[states], len(run.world.actions)
    annotated = len(states) <= _ANNOTATED_STATES and n_actions <= _ANNOTATED_ACTIONS
    width = max(3.8, 0.75 * n_actions) if annotated else min(max(1.1, 0.12 * n_actions), _WIDEST)
    panels = -(-len(states) // (32 if annotated else _ROWS_A_PANEL))
    panels = min(panels, _MAX_PANELS, max(int(_WIDEST / width), 1 + annotated))
    rows = -(-len(states) // panels)
    size = (
        (max(6.5, 2.3 + width * panels), 1.5 + max(1.5, 0.22 * rows))
        if annotated
        else (max(6.5, 3.5 + width * panels), min(8.5, 3 + 0.15 * rows))
    )
    dotted = rows <= _ROWS_A_PANEL
    marks = "outlined" if annotated else "dotted" if dotted else "not marked at this size"
    figure, frame = sheet(title, f"{run.title} · greedy actions {marks}", size, right=1.2)
    frame.set_axis_off()
    picture = np.asarray(colour_bar(frame, table, label, reach=reach).to_rgba(table))
    greedy = ((run.policy > 0) & (run.known & run.world.playable)[:, None])[states]

    gap = 0 if panels == 1 else 0.1 if annotated else min(0.45, 0.55 / width)
    for panel, first in enumerate(range(0, len(states), rows)):
        part = slice(first, first + rows)
        axes = frame.inset_axes((panel / (panels - gap), 0, (1 - gap) / (panels - gap), 1))
        paint(axes, picture[part])
        axes.set_ylim(rows - 0.5, -0.5)
        named = np.arange(len(states[part]))[:: 1 if annotated else -(-rows // 8)]
        axes.set_yticks(named, states[part][named])
        _name_actions(axes, run, annotated)
        axes.tick_params(length=0, labelsize=8)
        axes.set_ylabel("" if panel else "state")
        if annotated:
            _annotate(axes, table[part], picture[part])
            outline(axes, greedy[part], 1.4)
        elif dotted:
            axes.plot(*np.nonzero(greedy[part])[::-1], "o", color=MARK, markersize=1.8)
    return figure


def _name_actions(axes: Axes, run: RunView, in_full: bool) -> None:
    actions = run.world.actions
    named = range(len(actions))[:: -(-len(actions) // _MOST_TICKS)]
    axes.set_xticks(
        named, [literal(actions[a].label if in_full else actions[a].arrow) for a in named]
    )
    if len(named) < len(actions):  # "stake", for "stake 1" to "stake 50".
        axes.set_xlabel(literal(actions[0].name.removesuffix(actions[0].arrow).strip()))


def _annotate(axes: Axes, table: Floats, picture: Floats) -> None:
    for (row, action), ink in np.ndenumerate(inks(picture)):
        value = float(table[row, action])
        text = f"{value:.3f}" if 0.001 <= abs(value) < 1000 else short(value, 6)
        axes.text(action, row, text, ha="center", va="center_baseline", size=8, color=str(ink))
