"""Laying a world's grid out in characters: the size of its cells, and which of them are in view."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from tui_lake.render.terminal.look import Look
from tui_lake.worlds.actions import Action
from tui_lake.worlds.grid import Grid, Tile

# Where several arrows do not fit, one character whose arms point the same ways.
_ARMS = {
    "←→": "↔", "↑↓": "↕", "←↑": "┘", "←↓": "┐", "↑→": "└", "→↓": "┌",
    "←↑→": "┴", "←→↓": "┬", "←↑↓": "┤", "↑→↓": "├", "←↑→↓": "┼",
}  # fmt: skip


class Size(NamedTuple):
    """Of one cell, not counting the gap that parts it from the next."""

    width: int
    height: int
    gap: int = 0
    row_gap: int = 0

    def columns_in(self, width: int) -> int:
        return max(1, (width + self.gap) // (self.width + self.gap))

    def rows_in(self, height: int) -> int:
        return max(1, (height + self.row_gap) // (self.height + self.row_gap))

    def holds(self, grid: Grid, width: int, height: int) -> bool:
        return self.columns_in(width) >= grid.width and self.rows_in(height) >= grid.height


class Cell(NamedTuple):
    lines: Sequence[str]
    style: Style


def largest_fit(sizes: Sequence[Size], grid: Grid, width: int, height: int) -> Size:
    """The first size at which the whole grid fits; the last if none does."""
    if grid.fences:
        sizes = [size._replace(gap=1) for size in sizes]
    return next((size for size in sizes if size.holds(grid, width, height)), sizes[-1])


def in_view(count: int, room: int, focus: int) -> range:
    """Scroll by half a page at a time, so that most moves of the focus redraw only two cells."""
    half = max(1, room // 2)
    first = min(max(0, (focus - room // 4) // half * half), max(0, count - room))
    return range(first, min(count, first + room))


def lay_out(
    grid: Grid, size: Size, width: int, height: int, focus: int, paint: Callable[[int], Cell]
) -> list[Text]:
    """The lines of the part of the grid around the `focus` state. Only those cells are painted."""
    focus_row, focus_column, layer = grid.locate(focus)
    columns = in_view(grid.width, size.columns_in(width), focus_column)
    lines: list[Text] = []
    for row in in_view(grid.height, size.rows_in(height), focus_row):
        lines += [Text() for _ in range(size.row_gap * bool(lines))]
        texts = [Text() for _ in range(size.height)]
        for column in columns:
            state = grid.state_at(row, column, layer)
            cell = Cell([""], Style()) if grid.tile(state).look == "void" else paint(state)
            above = (size.height - len(cell.lines)) // 2
            content = [""] * above + list(cell.lines) + [""] * size.height
            wall = "┃" if (row, column) in grid.fences else " "
            for text, line in zip(texts, content, strict=False):
                text.append(f"{line[: size.width]:^{size.width}}", cell.style)
                if size.gap and column != columns[-1]:
                    text.append(wall)
        lines += texts
    return lines


def fixed_tile(tile: Tile, size: Size, look: Look) -> Cell:
    """One on which the agent never stands."""
    name = tile.label if size.width > len(tile.label) + 1 and tile.label else tile.symbol
    return Cell([name], look.style("goal" if tile.look == "goal" else "hole"))


def framed(cell: Cell, size: Size, marks: str, style: Style) -> Cell:
    """Put a mark at each side of a cell's first line, so that it stands out without colour."""
    lines = [""] * ((size.height - len(cell.lines)) // 2) + list(cell.lines)
    inner = lines[0].strip(" ")
    if len(inner) <= size.width - 2:
        lines[0] = f"{marks[0]}{inner:^{size.width - 2}}{marks[1]}"
    elif len(inner) < size.width:
        lines[0] = f"{marks[0]}{inner}"
    return Cell(lines + [""] * (size.height - len(lines)), style)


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
