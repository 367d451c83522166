"""How the four panes share the screen, which goes by the shape of the world."""

from typing import TYPE_CHECKING, NamedTuple, Self

from textual.geometry import Region

if TYPE_CHECKING:
    from tui_lake.worlds.grid import Grid

ALL_PANES_FROM = (78, 20)
_BORDERS = 2
_EXPLANATION_ROWS = 19
_LEAST_REPLAY_ROWS = 5

Regions = dict[str, Region]


class Shape(NamedTuple):
    """Of the table's picture: its cells, and the characters that it needs around them."""

    rows: int = 4
    columns: int = 4
    more_rows: int = 1
    more_columns: int = 0

    @classmethod
    def of(cls, grid: "Grid | None") -> Self:
        if grid is None:
            return cls(8, 4)
        labels = max(map(len, grid.axes[0].labels)) + 1 if grid.axes else 0
        is_pair = grid.n_layers == 2
        more_rows = 1 + bool(grid.axes) + (grid.n_layers > 2)
        return cls(grid.height, grid.width * (1 + is_pair), more_rows, labels + 2 * is_pair)


def arrange(width: int, height: int, shape: Shape, *, explaining: bool = False) -> Regions:
    """The panes that are shown, by name. An explanation takes the place of others."""
    top = max(11, round(0.37 * height))
    spare = height - _BORDERS - shape.rows - shape.more_rows
    if spare < min(top, 10) and not explaining:
        return _beside(width, height, shape)
    top = min(top, spare)
    if explaining:
        top = min(top, height - _BORDERS - _EXPLANATION_ROWS)
        rest = _form_and_chart(width, top) if top >= 10 else {}
        return rest | {"table": Region(0, top * bool(rest), width, height - top * bool(rest))}

    needed = 2 * shape.columns + shape.more_columns + _BORDERS
    table = (
        round(0.6 * width) if 2 * needed < 0.8 * width else max(width // 2, min(needed, width - 24))
    )
    across = (table - _BORDERS - shape.more_columns) // shape.columns
    down = min((height - top - _BORDERS - shape.more_rows) // shape.rows, (across + 1) // 2, 11)
    # A flat world leaves its rows to the chart. Two more are for the legend and the timeline.
    bottom = max(down, 1) * shape.rows + shape.more_rows + _BORDERS + 2
    bottom = min(max(bottom, round(0.4 * height)), height - top)
    return _form_and_chart(width, height - bottom) | {
        "table": Region(0, height - bottom, table, bottom),
        "replay": Region(table, height - bottom, width - table, bottom),
    }


def _form_and_chart(width: int, height: int) -> Regions:
    form = 26 if width < 110 else 30 if width < 160 else 36
    return {"config": Region(0, 0, form, height), "training": Region(form, 0, width - form, height)}


def _beside(width: int, height: int, shape: Shape) -> Regions:
    """For a tall world: the table has the whole height, and the others the room to its left."""
    down = (height - _BORDERS - shape.more_rows) // shape.rows
    wanted = (
        shape.columns * (2 * down + 1) + shape.more_columns
        if down
        else min(shape.columns, 2 * height) + 24
    )
    if shape.rows <= height - _BORDERS:
        wanted = max(wanted, 2 * shape.columns + shape.more_columns)
    left = width - min(
        max(wanted + _BORDERS, round(0.45 * width)), width - max(31, round(0.38 * width))
    )
    table = {"table": Region(left, 0, width - left, height)}
    if left >= ALL_PANES_FROM[0]:
        top = round(0.45 * height)
        return _form_and_chart(left, top) | table | {"replay": Region(0, top, left, height - top)}
    chart = max(round(0.38 * height), 10)
    form = min(round(0.3 * height), 12, height - chart - _LEAST_REPLAY_ROWS)
    return table | {
        "config": Region(0, 0, left, form),
        "training": Region(0, form, left, chart),
        "replay": Region(0, form + chart, left, height - form - chart),
    }
