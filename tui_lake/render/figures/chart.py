"""The greedy policy of a world that is laid out as a chart: each action's colour and letter."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from tui_lake.render.figures.cells import (
    MARK,
    UNVISITED,
    colour_bar,
    fill_tiles,
    inks,
    keyed_sheet,
    outline,
    paint,
    tile_key,
    unvisited_key,
    write_tiles,
)
from tui_lake.render.figures.paper import literal
from tui_lake.render.layers import layer as layer_named
from tui_lake.render.run_view import RunView
from tui_lake.text import count
from tui_lake.worlds.grid import Axis, Grid
from tui_lake.worlds.model import Flags, Floats

# Tints that differ in lightness too, for colour-blind readers and for print.
_ACTION_COLOURS = ("#f6d98a", "#4f93c9", "#b9e4c9", "#b07aa1", "#c6dbef", "#8c6d31")
_SIDE_BY_SIDE = 3
_GAP = 0.7
_LETTERED_CELLS = 1000


def action_chart(run: RunView, grid: Grid, sides: tuple[Axis, Axis]) -> Figure:
    layers = range(grid.n_layers) if grid.n_layers <= _SIDE_BY_SIDE else [grid.usual_layer]
    actions, live = run.world.actions, run.known & run.world.playable
    wrong = layer_named(run, "mistakes").shown & live if run.world.model else live & False
    are_few = len(actions) <= len(_ACTION_COLOURS)
    inches = min(0.6, max(0.3, 4.5 / grid.width / len(layers)), 6 / max(grid.height, grid.width))
    width = max(inches * grid.width, 1.5)
    height = max(inches * grid.height, 0.6)
    whole = len(layers) * (width + _GAP) - _GAP

    has_ties = bool(((run.policy > 0).sum(axis=1) > 1)[live].any())
    subtitle = run.title + " · of equally good actions, the first" * has_ties
    key = _key(run, grid, layers, wrong, are_few)
    figure, frame = keyed_sheet(run.policy_name.capitalize(), subtitle, (whole, height), key)
    frame.set_axis_off()
    colours = to_rgba_array(_ACTION_COLOURS) if are_few else _action_bar(frame, run)
    chosen = run.policy.argmax(axis=1)
    for at, layer in enumerate(layers):
        axes = frame.inset_axes((at * (width + _GAP) / whole, 0, width / whole, 1))
        states = grid.states[layer]
        shown = live[states] & (states >= 0)
        picture = np.where(shown[:, :, None], colours[chosen[states]], to_rgba(UNVISITED))
        fill_tiles(picture, grid, layer)
        paint(axes, picture, lined=inches >= 0.2)
        _label(axes, sides, (width, height), ~grid.where(["void"])[layer])
        axes.set_ylabel(literal(sides[0].name) if at == 0 else "", size=9)
        axes.set_title(literal(grid.describe_layer(layer)), size=9, pad=4)
        outline(axes, wrong[states] & shown, min(2, 8 * inches))
        if inches >= 0.15 and states.size <= _LETTERED_CELLS:
            write_tiles(axes, grid, layer, picture, inches)
            pens = inks(picture)
            for row, column in np.argwhere(shown).tolist():
                axes.text(
                    column, row, actions[chosen[states[row, column]]].arrow,
                    ha="center", va="center_baseline", size=min(12, 30 * inches),
                    color=pens[row, column], parse_math=False,
                )  # fmt: skip
    return figure


def _key(
    run: RunView, grid: Grid, layers: Sequence[int], wrong: Flags, by_action: bool
) -> list[Artist]:
    key: list[Artist] = []
    for action, colour in zip(
        run.world.actions if by_action else (), _ACTION_COLOURS, strict=False
    ):
        is_plain = action.name.endswith(action.arrow)
        key.append(
            Patch(color=colour, label=action.name if is_plain else f"{action.arrow}: {action.name}")
        )
    key += [*tile_key(grid), *unvisited_key(run, grid, layers)]
    if mistakes := int(wrong.sum()):
        label = f"not optimal: {count(mistakes, 'state')}"
        key.append(Patch(fill=False, color=MARK, lw=2, label=label))
    elif run.world.model and run.known[run.world.playable].all():
        key.append(Line2D([], [], ls="", label="optimal in every state"))
    return key


def _action_bar(frame: Axes, run: RunView) -> Floats:
    """Many actions are amounts of something, as a rule, so their colours are a scale."""
    numbers = np.arange(len(run.world.actions), dtype=np.float64)
    ticks = np.unique(np.linspace(0, numbers[-1], 6).round()).astype(int).tolist()
    names = {tick: literal(run.world.actions[tick].name) for tick in ticks}
    return np.asarray(colour_bar(frame, numbers, "", names).to_rgba(numbers))


def _label(axes: Axes, sides: tuple[Axis, Axis], size: tuple[float, float], occurs: Flags) -> None:
    """As many labels as fit in these inches, and none for a row or column that never occurs."""
    down, across = sides
    for axis, side, room, used in (
        (axes.yaxis, down, size[1] / 0.16, occurs.any(axis=1)),
        (
            axes.xaxis,
            across,
            size[0] / (0.1 + 0.07 * max(map(len, across.labels))),
            occurs.any(axis=0),
        ),
    ):
        ticks = np.flatnonzero(used)[:: ceil(len(side.labels) / room)]
        axis.set_ticks(ticks, [literal(side.labels[tick]) for tick in ticks])
    axes.tick_params(length=0, labelsize=8)
    axes.set(ylim=(len(down.labels) - 0.5, -0.5), frame_on=False)
    axes.set_xlabel(literal(across.name), size=9)
