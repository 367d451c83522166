"""Figures of a run's table: as a heatmap, and drawn on its world."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tui_lake.render.figures.paper import literal, sheet
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import short
from tui_lake.worlds.grid import Grid
from tui_lake.worlds.model import Counts, Flags, Floats

_ROWS_A_PANEL, _MAX_PANELS, _ANNOTATED_STATES = 128, 8, 64
_TILE_COLOURS = {"danger": "#121212", "goal": "#e6731a", "wall": "#777777", "void": "#ffffff"}
_UNVISITED = (0.88, 0.88, 0.88, 1)
_MARK = "#ff3b30"


def heatmap(run: RunView) -> Figure:
    """A long table is cut into panels that stand side by side."""
    n_states, n_actions = run.table.shape
    annotated = n_states <= _ANNOTATED_STATES and n_actions <= 8
    panels = min(_MAX_PANELS, -(-n_states // (32 if annotated else _ROWS_A_PANEL)))
    rows = -(-n_states // panels)
    size = (
        (2.3 + 3.8 * panels, 1.5 + max(1.5, 0.22 * rows))
        if annotated
        else (3.5 + 1.1 * panels, 8.5)
    )
    marks = (
        "outlined"
        if annotated
        else "dotted"
        if rows <= _ROWS_A_PANEL
        else "not marked at this size"
    )
    title = f"{run.quantity[0].upper()}{run.quantity[1:]}s"
    figure, frame = sheet(title, f"{run.title} · greedy actions {marks}", size, right=1.2)
    frame.set_axis_off()
    colours = _colour_bar(figure, run.table, run.quantity)
    greedy = (run.policy > 0) & (run.known & run.world.playable)[:, None]

    for panel, first in enumerate(range(0, n_states, rows)):
        states = range(first, min(first + rows, n_states))
        gap = 0 if panels == 1 else 0.1 if annotated else 0.45
        axes = frame.inset_axes((panel / (panels - gap), 0, (1 - gap) / (panels - gap), 1))
        _paint(axes, colours.to_rgba(run.table[states]), first)
        axes.set_ylim(first + rows - 0.5, first - 0.5)
        names = [literal(a.label if annotated else a.arrow) for a in run.world.actions]
        if n_actions <= 12:
            axes.set_xticks(range(n_actions), names, size=9)
        axes.set_yticks(states[:: 1 if annotated else -(-rows // 8)])
        axes.tick_params(length=0, labelsize=8)
        axes.set_ylabel("" if panel else "state")
        at_state, at_action = np.nonzero(greedy[states])
        if annotated:
            _annotate(axes, run.table, states, colours)
            for state, action in zip(at_state + first, at_action, strict=True):
                corner = (action - 0.48, state - 0.45)
                axes.add_artist(
                    Rectangle(corner, 0.96, 0.9, fill=False, color=_MARK, linewidth=1.4)
                )
        elif rows <= _ROWS_A_PANEL:
            axes.plot(at_action, at_state + first, "o", color=_MARK, markersize=1.8)
    return figure


def policy(run: RunView) -> Figure:
    grid = run.world.grid
    if grid is None:
        raise ValueError("This world has no grid.")
    layer = grid.usual_layer
    states = grid.states[layer]
    inches = min(0.95, max(0.24, 4.5 / max(states.shape)), 11 / max(states.shape))
    size = (max(6.5, 2.15 + inches * grid.width), max(3.2, 1.45 + inches * grid.height))
    subtitle = " · ".join(filter(None, (run.title, grid.describe_layer(layer))))
    figure, axes = sheet("Greedy policy", subtitle, size, right=1.2)

    live, values = (run.known & run.world.playable)[states], run.table.max(axis=1)[states]
    colours = _colour_bar(figure, values[live] if live.any() else values, f"best {run.quantity}")
    picture = np.where(live[:, :, None], colours.to_rgba(values), _UNVISITED)
    for tile in grid.palette:
        if tile.look in _TILE_COLOURS:
            picture[grid.where([tile.look])[layer]] = to_rgba(_TILE_COLOURS[tile.look])
    _paint(axes, picture, 0)
    axes.set(aspect="equal", anchor="W", xticks=[], yticks=[], ylim=(grid.height - 0.5, -0.5))
    unvisited = ", grey: never visited" if (run.world.playable[states] & ~live).any() else ""
    axes.set_xlabel(unvisited.lstrip(", "), size=9)

    bright = np.asarray(colours.norm(values)) > 0.55
    if inches >= 0.1:
        _arrows(axes, run, states, live, bright)
    if inches >= 0.2:
        _letters(axes, grid, layer, bright | ~live & ~grid.where(["danger"])[layer], inches)
    return figure


def _colour_bar(figure: Figure, values: Floats, label: str) -> ScalarMappable:
    low, high = float(values.min()), float(values.max())
    colours = ScalarMappable(Normalize(low, high if high > low else low + 1), "viridis")
    width, height = figure.get_size_inches()
    bar = figure.add_axes((1 - 1.0 / width, 0.65 / height, 0.16 / width, 1 - 1.45 / height))
    figure.colorbar(colours, cax=bar, label=label).ax.tick_params(labelsize=8)
    return colours


def _paint(axes: Axes, picture: Floats, first_row: int) -> None:
    """Cells centred on whole numbers. A mesh is quicker than an image when cells are few."""
    rows, columns = picture.shape[:2]
    xs, ys = np.arange(columns + 1) - 0.5, np.arange(rows + 1) + first_row - 0.5
    axes.pcolormesh(xs, ys, picture, rasterized=rows * columns > 5000)


def _annotate(axes: Axes, table: Floats, states: range, colours: ScalarMappable) -> None:
    bright = np.asarray(colours.norm(table)) > 0.55
    for state in states:
        for action, value in enumerate(table[state].tolist()):
            text = f"{value:.3f}" if 0.001 <= abs(value) < 1000 else short(value, 6)
            ink = "black" if bright[state, action] else "white"
            axes.text(action, state, text, ha="center", va="center_baseline", size=8, color=ink)


def _arrows(axes: Axes, run: RunView, states: Counts, live: Flags, bright: Flags) -> None:
    for index, action in enumerate(run.world.actions):
        rows, columns = np.nonzero(live & (run.policy[states, index] > 0))
        inks = np.where(bright[rows, columns], "black", "white").tolist()
        if action.offset is None:
            for row, column, ink in zip(rows.tolist(), columns.tolist(), inks, strict=True):
                axes.text(column, row, action.arrow, ha="center", va="center", size=16, color=ink)
        elif len(rows):
            down, right = (np.full(len(rows), 0.62 * part) for part in action.offset)
            axes.quiver(
                columns, rows, right, down,
                color=inks, pivot="middle", angles="xy", scale_units="xy", scale=1,
                units="xy", width=0.07, headlength=3, headaxislength=2.7,
            )  # fmt: skip


def _letters(axes: Axes, grid: Grid, layer: int, bright: Flags, inches: float) -> None:
    walls = []
    for row, column in np.ndindex(grid.height, grid.width):
        ink, tile = (
            "black" if bright[row, column] else "white",
            grid.tile(state := grid.state_at(row, column, layer)),
        )
        if not tile.is_stood_on:
            axes.text(
                column,
                row,
                literal(tile.symbol),
                ha="center",
                va="center",
                size=5 + 12 * inches,
                color=ink,
            )
        elif landmark := grid.landmark(state):
            axes.text(column - 0.45, row - 0.42, landmark, va="top", size=4 + 8 * inches, color=ink)
        if (row, column) in grid.fences:
            walls.append([(column + 0.5, row - 0.5), (column + 0.5, row + 0.5)])
    axes.add_collection(LineCollection(walls, color=_MARK, linewidth=4), autolim=False)
