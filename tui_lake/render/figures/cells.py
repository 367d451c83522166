"""What figures of cells have in common: painting them, their tiles, their key and colour bar."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from tui_lake.render.figures.paper import LEFT, TOP, literal, sheet
from tui_lake.render.run_view import RunView
from tui_lake.text import clipped, number
from tui_lake.worlds.grid import Grid, Tile
from tui_lake.worlds.model import Flags, Floats

UNVISITED, MARK = "#e0e0e0", "#ff3b30"
_TILE_COLOURS = {
    "danger": "#121212",
    "goal": "#e6731a",
    "wall": "#777777",
    "special": "#f5c2e3",
    "void": "#ffffff",
}
_MOST_KEYS, _KEY_ROW, _LETTER = 16, 0.22, 0.072
_LOWEST_BAR = 1.5


def keyed_sheet(
    title: str, subtitle: str, size: tuple[float, float], key: Sequence[Artist]
) -> tuple[Figure, Axes]:
    """A sheet whose axes have this size in inches, with the key below and room for a colour bar."""
    key = key[:_MOST_KEYS]
    labels = [clipped(str(entry.get_label()), 70) for entry in key]
    width = max(6.5, LEFT + size[0] + 1.2, LEFT + _LETTER * len(subtitle))
    columns = max(1, int((width - LEFT) / (0.65 + _LETTER * max(map(len, labels), default=0))))
    below = 0.65 + _KEY_ROW * -(-len(key) // columns)
    height = TOP + 0.1 + max(size[1], _LOWEST_BAR) + below
    figure, axes = sheet(title, subtitle, (width, height))
    bottom = below + max(_LOWEST_BAR - size[1], 0) / 2
    axes.set_position((LEFT / width, bottom / height, size[0] / width, size[1] / height))
    if key:
        figure.legend(
            key, [*map(literal, labels)], ncols=columns, fontsize=9, frameon=False,
            loc="upper left", bbox_to_anchor=(LEFT / width, (below - 0.55) / height),
            borderaxespad=0, borderpad=0, handlelength=1.2, handleheight=1.1,
        )  # fmt: skip
    return figure, axes


def colour_bar(
    axes: Axes, values: Floats, label: str, ticks: Mapping[int, str] | None = None, reach: float = 0
) -> ScalarMappable:
    """Beside the axes, on their right. With a `reach`, it runs that far either side of zero."""
    low, high = float(values.min()), float(values.max())
    colours = ScalarMappable(Normalize(low, high if high > low else low + 1), "viridis")
    if reach:
        colours = ScalarMappable(Normalize(-reach, reach), "PuOr_r")
    figure, box = axes.get_figure(root=True), axes.get_position()
    assert figure
    width, height = figure.get_size_inches()
    tall = max(box.height, _LOWEST_BAR / height)
    bar = figure.add_axes((box.x1 + 0.2 / width, (box.y0 + box.y1 - tall) / 2, 0.16 / width, tall))
    figure.colorbar(colours, cax=bar, label=label)
    if ticks:
        bar.set_yticks(list(ticks), list(ticks.values()))
    bar.tick_params(labelsize=8)
    return colours


def paint(axes: Axes, picture: Floats, *, lined: bool = False) -> None:
    """Cells centred on whole numbers. A mesh is quicker than an image when cells are few."""
    rows, columns = picture.shape[:2]
    xs, ys = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    edges = "white" if lined else "none"
    axes.pcolormesh(xs, ys, picture, rasterized=rows * columns > 5000, edgecolors=edges, lw=0.5)


def outline(axes: Axes, marked: Flags, width: float) -> None:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.47, 0.45)
    boxes = np.argwhere(marked)[:, None, ::-1] + corners
    axes.add_collection(PolyCollection(list(boxes), fc="none", ec=MARK, lw=width), autolim=False)


def inks(picture: Floats) -> NDArray[np.str_]:
    """Black or white, whichever shows on each cell."""
    return np.where(picture[..., :3] @ (0.3, 0.59, 0.11) > 0.48, "black", "white")


def fill_tiles(picture: Floats, grid: Grid, layer: int) -> None:
    """Colour the tiles on which no one stands, and which so have no value."""
    for kind, tile in enumerate(grid.palette):
        if not tile.is_stood_on:
            picture[grid.kinds[layer] == kind] = to_rgba(_colour(tile))


def write_tiles(axes: Axes, grid: Grid, layer: int, picture: Floats, inches: float) -> None:
    colours = inks(picture)
    for kind, tile in enumerate(grid.palette):
        if not tile.is_stood_on and (text := writing_on(tile)):
            size = min(5 + 12 * inches, 90 * inches / len(text))
            for row, column in np.argwhere(grid.kinds[layer] == kind).tolist():
                axes.text(
                    column, row, text, ha="center", va="center",
                    size=size, color=colours[row, column], parse_math=False,
                )  # fmt: skip


def writing_on(tile: Tile) -> str:
    """Its reward where that is its label, as a font may lack a user's symbol."""
    if tile.look in ("wall", "void"):
        return ""
    return tile.label if tile.label.startswith(("+", "-")) else tile.symbol


def tile_key(grid: Grid) -> list[Artist]:
    entries = {
        _meaning(tile): _colour(tile)
        for tile in grid.palette
        if not tile.is_stood_on and tile.look != "void"
    }
    return [Patch(color=colour, label=label) for label, colour in entries.items()]


def unvisited_key(run: RunView, grid: Grid, layers: Sequence[int]) -> list[Artist]:
    states = grid.states[list(layers)]
    has_some = (run.world.playable & ~run.known)[states[states >= 0]].any()
    return [Patch(color=UNVISITED, label="never visited")] if has_some else []


def _colour(tile: Tile) -> str:
    return _TILE_COLOURS.get(tile.look, _TILE_COLOURS["special"])


def _meaning(tile: Tile) -> str:
    written = writing_on(tile)
    is_named = bool(tile.noun) and tile.noun != f"the {written} tile"
    facts = [tile.noun] if is_named else ["ends the episode"] * tile.ends
    if tile.reward and written != tile.label:
        facts.append(f"pays {number(tile.reward)}")
    if tile.to:
        facts.append(f"leads to row {tile.to[0] + 1}, column {tile.to[1] + 1}")
    return ": ".join(filter(None, (written, ", ".join(facts))))
