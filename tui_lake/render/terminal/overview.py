"""The whole of a world too large for arrows, at two tiles to a character or fewer."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from rich.style import Style
from rich.text import Text

from tui_lake.render.terminal.look import Look
from tui_lake.worlds.grid import Grid
from tui_lake.worlds.model import Counts

Ink = tuple[Style, str]
"""A background, and the character that stands for it where there is no colour."""


def shrinkage(grid: Grid, width: int, height: int) -> tuple[int, int]:
    """How many rows and columns of tiles one dot must stand for."""
    down, across = -(-grid.height // max(2 * height, 1)), -(-grid.width // max(width, 1))
    both = max(down, across)  # Keep the shape, unless that would leave a mere line.
    return (both, both) if min(grid.height, grid.width) >= 4 * both else (down, across)


def overview(
    inks: Sequence[Ink],
    picture: Counts,
    shrink: tuple[int, int],
    marks: Mapping[tuple[int, int], int],
    look: Look,
) -> list[Text]:
    """`picture` gives each tile's ink. Dots are sampled from it, but the `marks` always show."""
    down, across = shrink
    dots = picture[::down, ::across].copy()
    for (row, column), ink in marks.items():
        dots[row // down, column // across] = ink
    strong = frozenset(marks.values())
    rows = np.pad(dots, ((0, len(dots) % 2), (0, 0)), constant_values=-1).tolist()
    return [
        _line(tuple(inks), tuple(upper), tuple(lower), strong, look)
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]


@lru_cache(maxsize=256)
def _line(
    inks: tuple[Ink, ...],
    upper: tuple[int, ...],
    lower: tuple[int, ...],
    strong: frozenset[int],
    look: Look,
) -> Text:
    def dot(above: int, below: int) -> tuple[str, Style]:
        if look.depth == "none":
            return inks[below if below in strong else above][1], Style()
        top, bottom = inks[above][0].bgcolor, inks[below][0].bgcolor if below >= 0 else None
        if top == bottom:
            return " ", Style(bgcolor=top)
        return ("▀", Style(color=top, bgcolor=bottom)) if top else ("▄", Style(color=bottom))

    runs = ((dot(*pair), len(list(run))) for pair, run in groupby(zip(upper, lower, strict=True)))
    return Text.assemble(*((char * length, style) for (char, style), length in runs))
