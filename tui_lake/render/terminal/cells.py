"""Laying a world's grid out in characters: the size of its cells, and which of them are in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from tui_lake.render.terminal.lines import beside
from tui_lake.render.terminal.look import Look
from tui_lake.text import printable
from tui_lake.worlds.actions import Action
from tui_lake.worlds.grid import Grid

# Where several arrows do not fit, one character whose arms point the same ways.
_ARMS = {
    "←→": "↔", "↑↓": "↕", "←↑": "┘", "←↓": "┐", "↑→": "└", "→↓": "┌",
    "←↑→": "┴", "←→↓": "┬", "←↑↓": "┤", "↑→↓": "├", "←↑→↓": "+",
}  # fmt: skip
_TALLEST = 11
_BARE = Style()


class Size(NamedTuple):
    """Of the part of a cell that is drawn on."""

    width: int
    height: int
    gapped: bool = False
    """Whether it has a blank column after it, and half a blank row below."""

    @property
    def outer(self) -> tuple[int, int]:
        return self.width + self.gapped, self.height + self.gapped

    @property
    def middle(self) -> int:
        return (self.height - 1) // 2


SMALLEST = Size(2, 1)
NUMBERED = 9
"""The width from which a cell of one row has a number beside its arrow, clear of the cursor."""


class Writing(NamedTuple):
    text: str
    row: int
    style: Style | None = None
    """Laid over the cell's own."""
    column: int | None = None
    """Where it starts; if negative, where it ends, counted from the right. Else it is centred."""


@dataclass(frozen=True, eq=False)
class Cell:
    """Made by `cell`, which gives equal cells as one object, so that rows are quick to cache."""

    size: Size
    ground: Style
    writings: tuple[Writing, ...]
    lines: tuple[tuple[tuple[str, Style], ...], ...]

    def plus(self, *writings: Writing) -> "Cell":
        return cell(self.size, self.ground, *self.writings, *writings)

    def on(self, ground: Style) -> "Cell":
        return cell(self.size, ground, *(each._replace(style=None) for each in self.writings))


@lru_cache(maxsize=8192)
def cell(size: Size, ground: Style, *writings: Writing) -> Cell:
    """Later writings cover earlier ones, and whatever falls outside is cut off."""
    rows = [[(" ", ground)] * size.width for _ in range(size.height)]
    for text, row, style, column in writings:
        first = (size.width - len(text)) // 2 if column is None else column
        first += (size.width - len(text) + 1) * (column is not None and column < 0)
        for at, char in enumerate(text, max(first, 0)):
            if row in range(size.height) and at < size.width:
                is_plain = char.isprintable() and cell_len(char) == 1
                rows[row][at] = _seamless(char if is_plain else "?", ground + style)
    rows = [_in_few_styles(row) for row in rows]
    if size.gapped:
        edge = ("▀", Style(color=ground.bgcolor)) if ground.bgcolor else (" ", _BARE)
        rows = [[*row, (" ", _BARE)] for row in [*rows, [edge] * size.width]]
    runs = (groupby(row, lambda each: each[1]) for row in rows)
    lines = tuple(tuple(("".join(c for c, _ in run), s) for s, run in row) for row in runs)
    return Cell(size, ground, writings, lines)


def _in_few_styles(row: list[tuple[str, Style]]) -> list[tuple[str, Style]]:
    """Each change of style costs some 40 bytes on the wire, and a blank has no use for its own."""
    inked = {style.bgcolor: style for char, style in row if char != " " and not style.reverse}
    return [
        (char, inked.get(style.bgcolor, style) if char == " " and not style.reverse else style)
        for char, style in row
    ]


def _seamless(char: str, style: Style) -> tuple[str, Style]:
    """Many fonts leave a hairline around a block, but none around a background."""
    if char not in "█▄" or not (style.color and style.bgcolor):
        return char, style
    return " " if char == "█" else "▀", Style(color=style.bgcolor, bgcolor=style.color)


def margins(grid: Grid) -> tuple[int, int]:
    """The columns and rows that a chart's labels take."""
    return (max(map(cell_len, grid.axes[0].labels)) + 1, 1) if grid.axes else (0, 0)


def fit(
    grid: Grid, width: int, height: int, *, widest: float = 2.4, gaps: bool = False
) -> Size | None:
    """The largest cells at which all of the grid shows, at most so many times wider than tall."""
    left, top = margins(grid)
    across, down = (width - left) // grid.width, min((height - top) // grid.height, _TALLEST)
    if across < SMALLEST.width or down < 1:
        return None
    down = min(down, 1 if gaps and across < 4 else (across + 1) // 2)
    if gaps and down == 1 and across >= NUMBERED and grid.is_a_place:
        return Size(NUMBERED, 1)
    across = min(across, int(widest * down) + 1 + (down == 1 and gaps))
    return Size(across - 1, down - 1, True) if gaps and down >= 4 else Size(across, down)


def in_view(count: int, room: int, focus: int) -> range:
    """Scroll by half a page at a time, so that most moves of the focus redraw only two cells."""
    half = max(1, room // 2)
    first = min(max(0, (focus - room // 4) // half * half), max(0, count - room))
    return range(first, min(count, first + room))


def part_in_view(
    grid: Grid, size: Size, width: int, height: int, focus: int
) -> tuple[range, range]:
    (row, column, _), (left, top), (across, down) = grid.locate(focus), margins(grid), size.outer
    return (
        in_view(grid.height, max(1, (height - top) // down), row),
        in_view(grid.width, max(1, (width - left) // across), column),
    )


def lay_out(
    grid: Grid,
    size: Size,
    room: tuple[int, int],
    focus: int,
    paint: Callable[[int], Cell],
    look: Look,
    *,
    row_labels: bool = True,
) -> list[Text]:
    """The lines of the part of the grid around the `focus` state. Only those cells are painted."""
    rows, columns = part_in_view(grid, size, *room, focus)
    states = grid.states[
        grid.locate(focus)[2], rows.start : rows.stop, columns.start : columns.stop
    ]
    lines = [line for row in states.tolist() for line in _row(tuple(map(paint, row)))]
    if not grid.axes:
        return lines
    left, (across, down), muted = margins(grid)[0] * row_labels, size.outer, look.style("muted")
    names = [""] * len(lines)
    names[size.middle :: down] = grid.axes[0].labels[rows.start : rows.stop]
    side = [_label(f"{name:>{max(left - 1, 0)}}", muted) for name in ("", *names)]
    top = _label(_spaced(grid.axes[1].labels[columns.start : columns.stop], across), muted)
    return beside(side, left, [top, *lines])


@lru_cache(maxsize=1024)
def _row(cells: tuple[Cell, ...]) -> tuple[Text, ...]:
    lines = zip(*(each.lines for each in cells), strict=True)
    return tuple(Text.assemble(*(run for part in line for run in part)) for line in lines)


@lru_cache(maxsize=256)
def _label(text: str, style: Style) -> Text:
    return Text.assemble((printable(text), style))


def _spaced(labels: Sequence[str], across: int) -> str:
    """Each above its column, leaving out those that would run into the one before."""
    line = ""
    for at, label in enumerate(labels):
        start = at * across + max(0, (across - len(label)) // 2)
        if start >= len(line) + bool(line) and start + len(label) <= len(labels) * across:
            line = line.ljust(start) + label
    return line


def arrows(actions: Sequence[Action], room: int) -> str:
    joined = "".join(action.arrow for action in actions)
    return joined if len(joined) <= room else _ARMS.get("".join(sorted(joined)), actions[0].arrow)


def short(value: float, room: int = 4) -> str:
    """A number in a few characters: .54, -12, 3k, 1e-9."""
    size = abs(value)
    if size == 0:
        return "0"
    for limit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 0.9995 * limit <= size < 999.5 * limit and len(f"{value / limit:.0f}") < room:
            return short(value / limit, room - 1) + suffix
    for decimals in range(room - 1, -1, -1):
        text = f"{value:.{decimals}f}"
        text = text.replace("0.", ".", 1) if abs(float(text)) < 1 else text
        if len(text) <= room and float(text) != 0:
            return f"{value:.0f}" if value == round(value) else text
    text = f"{value:.0e}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    if len(text) <= room:
        return text
    return "~0" if size < 1 else "big" if value > 0 else "-big"
