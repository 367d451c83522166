"""The greedy policy, drawn on a world that is a place: arrows over the values."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch, Rectangle

from tui_lake.render.figures.cells import (
    MARK,
    UNVISITED,
    colour_bar,
    fill_tiles,
    inks,
    keyed_sheet,
    paint,
    tile_key,
    unvisited_key,
    write_tiles,
    writing_on,
)
from tui_lake.render.figures.chart import action_chart
from tui_lake.render.run_view import RunView
from tui_lake.text import count
from tui_lake.worlds.grid import Grid
from tui_lake.worlds.model import Counts, Flags, Floats

_SPECIAL = "#e05fb4"
_DRAWN_JUMPS = 6


def policy(run: RunView) -> Figure:
    grid = run.world.grid
    if grid is None:
        raise ValueError("This world has no grid.")
    if grid.axes:
        return action_chart(run, grid, grid.axes)
    layer = grid.usual_layer
    states = grid.states[layer]
    live, values = (run.known & run.world.playable)[states], run.state_values[states]
    live &= states >= 0
    inches = min(0.95, max(0.24, 5.5 / max(states.shape)), 11 / max(states.shape))
    subtitle = " · ".join(filter(None, (run.title, grid.describe_layer(layer))))
    size = (inches * grid.width, inches * grid.height)
    route = _route(run) if grid.n_layers == 1 else []
    key = _key(run, grid, layer)
    if route:
        label = f"a greedy route: {count(len(route) - 1, 'step')}"
        key.append(Line2D([], [], color=MARK, lw=3, alpha=0.6, label=label))
    figure, axes = keyed_sheet(run.policy_name.capitalize(), subtitle, size, key)

    is_exact_policy = run.is_only_a_policy and run.world.model is not None
    label = "the policy's value" if run.config.policy or is_exact_policy else f"best {run.quantity}"
    colours = colour_bar(axes, values[live] if live.any() else values, label)
    picture = np.where(live[:, :, None], colours.to_rgba(values), to_rgba(UNVISITED))
    fill_tiles(picture, grid, layer)
    paint(axes, picture)
    axes.set(xticks=[], yticks=[], ylim=(grid.height - 0.5, -0.5))
    has_numbers = inches >= 0.5 and (run.has_values or is_exact_policy)
    if route:
        rows, columns = np.array([grid.locate(state)[:2] for state in route]).T
        axes.plot(columns, rows, color=MARK, lw=1 + 7 * inches, alpha=0.6, zorder=1.5)
    if has_numbers:
        _numbers(axes, values, live, picture, inches)
    if inches >= 0.1:
        _arrows(axes, run, states, live, picture, 0.44 if has_numbers else 0.62)
        _jumps(axes, grid, layer)
        _wind(axes, grid, inches)
    if inches >= 0.2:
        write_tiles(axes, grid, layer, picture, inches)
        _landmarks(axes, grid, layer, picture, inches)
    return figure


def _key(run: RunView, grid: Grid, layer: int) -> list[Artist]:
    key: list[Artist] = []
    if grid.landmarks is None and any(tile.start for tile in grid.palette):
        key.append(Line2D([], [], marker=r"$\mathrm{S}$", color="k", ls="", mew=0, label="start"))
    key += tile_key(grid)
    key += [
        Patch(fill=False, color=_SPECIAL, lw=2, label=f"{writing_on(tile)}: paid on arrival")
        for tile in grid.palette
        if tile.look == "special" and tile.is_stood_on
    ]
    if grid.fences:
        key.append(Line2D([], [], color=MARK, lw=4, label="a wall"))
    return key + unvisited_key(run, grid, [layer])


def _route(run: RunView) -> list[int]:
    """The states from the start to the end, where no luck comes into it. Else none."""
    model = run.world.model
    if model is None or model.start.max() < 1 or run.config.policy:
        return []
    route = [int(model.start.argmax())]
    while len(route) <= min(run.world.max_steps, run.world.n_states) and run.known[route[-1]]:
        move = route[-1], int(run.policy[route[-1]].argmax())
        if model.probability[move].max() < 1:
            break
        at = (*move, int(model.probability[move].argmax()))
        route.append(int(model.next_state[at]))
        if model.terminated[at]:
            return route
    return []


def _numbers(axes: Axes, values: Floats, live: Flags, picture: Floats, inches: float) -> None:
    colours = inks(picture)
    for row, column in np.argwhere(live).tolist():
        axes.text(
            column, row + 0.44, f"{values[row, column]:.3g}".replace("-", "−"),
            ha="center", va="bottom", size=4 + 6 * inches, color=colours[row, column],
        )  # fmt: skip


def _arrows(
    axes: Axes, run: RunView, states: Counts, live: Flags, picture: Floats, length: float
) -> None:
    for index, action in enumerate(run.world.actions):
        rows, columns = np.nonzero(live & (run.policy[states, index] > 0))
        colours = inks(picture)[rows, columns].tolist()
        if action.offset is None:
            for row, column, ink in zip(rows.tolist(), columns.tolist(), colours, strict=True):
                axes.text(
                    column, row, action.arrow,
                    ha="center", va="center", size=16, color=ink, parse_math=False,
                )  # fmt: skip
        elif len(rows):
            down, right = (np.full(len(rows), length * part) for part in action.offset)
            axes.quiver(
                columns, rows, right, down,
                color=colours, pivot="middle", angles="xy", scale_units="xy", scale=1,
                units="xy", width=length / 9, headlength=3, headaxislength=2.7, zorder=2,
            )  # fmt: skip


def _jumps(axes: Axes, grid: Grid, layer: int) -> None:
    """Where many tiles lead to one place, as the cliff's do, the key alone says so."""
    for kind, tile in enumerate(grid.palette):
        places = np.argwhere(grid.kinds[layer] == kind)
        if tile.to and len(places) <= _DRAWN_JUMPS:
            for row, column in places.tolist():
                axes.add_artist(
                    FancyArrowPatch(
                        (column, row), tile.to[::-1], connectionstyle="arc3,rad=0.25",
                        arrowstyle="-|>", mutation_scale=16, shrinkA=14, shrinkB=12,
                        color=_SPECIAL, lw=2, zorder=4,
                    )
                )  # fmt: skip


def _wind(axes: Axes, grid: Grid, inches: float) -> None:
    if windy := {column: force for column, force in enumerate(grid.wind) if force}:
        labels = [f"{'↑' if force > 0 else '↓'}{abs(force)}" for force in windy.values()]
        axes.set_xticks(list(windy), labels, size=min(10, 40 * inches))
        axes.tick_params(length=0)
        axes.set_xlabel("wind, in rows", size=9)


def _landmarks(axes: Axes, grid: Grid, layer: int, picture: Floats, inches: float) -> None:
    colours = inks(picture)
    for row, column in np.ndindex(grid.height, grid.width):
        tile = grid.tile(state := grid.state_at(row, column, layer))
        if tile.is_stood_on and (landmark := grid.landmark(state)):
            if tile.look == "special":
                landmark = "S " * tile.start + writing_on(tile)
                corner = (column - 0.48, row - 0.48)
                axes.add_artist(Rectangle(corner, 0.96, 0.96, fill=False, color=_SPECIAL, lw=2))
            axes.text(
                column - 0.43, row - 0.42, landmark,
                va="top", size=4 + 8 * inches, color=colours[row, column], parse_math=False,
            )  # fmt: skip
    fences = [[(c + 0.5, r - 0.5), (c + 0.5, r + 0.5)] for r, c in sorted(grid.fences)]
    axes.add_collection(LineCollection(fences, color=MARK, linewidth=4), autolim=False)
