"""Curves and sparklines, drawn by plotext. Its figure is shared: call these from one thread."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from math import log
from typing import NamedTuple

import numpy as np
import plotext
from numpy.typing import ArrayLike
from rich.text import Text

from tui_lake.render.scales import LogScale
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.look import Look

Points = tuple[tuple[float, float], ...]
Cells = dict[tuple[int, int], str]
"""Characters by row and column."""

_STRETCHES = 100
_BLANK = " \N{BRAILLE PATTERN BLANK}"


class Line(NamedTuple):
    points: Points
    colour: str
    behind: bool = False
    """Whether it gives way to other lines where they meet."""


def line(x: ArrayLike, y: ArrayLike, colour: str, *, behind: bool = False) -> Line:
    """Thin a series to what a terminal can show, and drop NaNs, on which plotext aborts."""
    pairs = np.column_stack([np.asarray(x, np.float64), np.asarray(y, np.float64)])
    pairs = pairs[np.isfinite(pairs).all(axis=1)]
    if len(pairs) > 2 * _STRETCHES:
        # Points need not be evenly spaced. Keep the lowest and highest of each stretch of x.
        xs, ys = pairs.T
        stretch = np.searchsorted(np.geomspace(xs[0] + 1, xs[-1] + 1, _STRETCHES), xs + 1)
        order = np.lexsort((ys, stretch))
        firsts = np.flatnonzero(np.diff(stretch[order], prepend=-1))
        pairs = pairs[np.unique([0, *order[firsts], *order[firsts - 1], len(pairs) - 1])]
    return Line(tuple((x, y) for x, y in pairs.tolist()), colour, behind)


def tick_label(value: float) -> str:
    return short(value, 5 if value <= -1000 else 4)  # In four characters, -1500 would be -2k.


def chart(
    lines: Sequence[Line],
    size: tuple[int, int],
    look: Look,
    *,
    x_end: float = 0,
    unit: str = "",
    log_x: bool = True,
    including: Sequence[float] = (),
    may_be_log: bool = False,
    ceiling: float | None = None,
    marker: float | None = None,
    tick: Callable[[float], str] = tick_label,
) -> list[Text]:
    """Curves between labelled limits, with a dashed `ceiling` across and a `marker` down.

    The limits take in every point, and the heights in `including`.
    """
    width, height = size
    everything = [point for each in lines for point in each.points]
    if not everything or height < 2 or width < 16:
        return [Text() for _ in range(max(height, 0))]
    heights = [*(y for _, y in everything), *including, *([] if ceiling is None else [ceiling])]
    low, high = min(heights), max(heights)
    if high - low <= 1e-9 * abs(high):
        low, high = low - max(0.5, abs(low) / 10), high + max(0.5, abs(high) / 10)
    time = TimeAxis.over([x for x, _ in everything], x_end, logarithmic=log_x)

    rows = height - (height >= 3)
    scale = LogScale.if_needed(low, high) if may_be_log else None
    axis = _Axis(low, high, rows, scale, ceiling)
    ticks = scale.ticks(low, rows // 2 + 1) if scale else ()
    labels = {axis.row(y): tick(y) for y in ticks if axis.row(y) > 1}
    if not scale and rows >= 9:
        labels[axis.row((low + high) / 2)] = tick((low + high) / 2)
    labels |= {0: tick(high), rows - 1: tick(low)}
    if ceiling is not None:
        labels[axis.row(ceiling)] = tick(ceiling)

    muted = look.style("muted")
    plot = _plot(tuple(lines), width - 6, time, axis, marker, look)
    drawn = [
        Text.assemble((f"{labels.get(row, ''):>5}{'┤' if row in labels else '│'}", muted), text)
        for row, text in enumerate(plot)
    ]
    if rows < height:
        drawn.append(Text(time.ruler(width, unit, indent=6), muted))
    return drawn


class TimeAxis(NamedTuple):
    """Most is learned early, so as a rule each tenfold of time gets the same width."""

    start: float
    end: float
    logarithmic: bool = True

    @classmethod
    def over(cls, times: Sequence[float], end: float, *, logarithmic: bool = True) -> "TimeAxis":
        end = max(end, *times, 1)
        first = min((time for time in times if time > 0), default=1)
        return cls(min(first / 1.3, end / 10) if logarithmic else 0, end, logarithmic)

    def share(self, time: float) -> float:
        if not self.logarithmic:
            return time / self.end
        return log(max(time / self.start, 1)) / log(self.end / self.start)

    def ruler(self, width: int, unit: str, indent: int = 0) -> str:
        """The unit, and then round times, each under its place."""
        line = list(f"{unit:{width}}"[:width])
        powers = [10**power for power in range(12, -3 if unit == "ms" else -1, -1)]
        roundest_first = powers + [k * each for k in (3, 2, 5) for each in powers]
        if not self.logarithmic:
            roundest_first = [round(self.end), 0, round(self.end / 2)]
        for time in roundest_first:
            if self.start <= time <= self.end and (
                time in powers
                or self.end < 300 * max(self.start, powers[-1])
                or not self.logarithmic
            ):
                label = f"{time:g}" if time < 1 else short(time)
                middle = indent + int(self.share(time) * (width - indent))
                at = min(middle - len(label) // 2, width - len(label))
                if not "".join(line[max(at - 1, 0) : at + len(label) + 1]).strip():
                    line[at : at + len(label)] = label
        return "".join(line)


class _Axis(NamedTuple):
    """Where values are drawn, in a plot of so many rows."""

    low: float
    high: float
    rows: int
    scale: LogScale | None
    ceiling: float | None

    def row(self, value: float) -> int:
        """Counted from the top."""
        return int((1 - self.height(value)) * self.rows)

    def height(self, value: float) -> float:
        """From 0 to 1. Dashes run through the middle of a row, so the ceiling is moved there."""
        share = self._share(value)
        if self.ceiling is None:
            return float(np.interp(share, (0, 1), (0.001, 0.999)))
        level = self._share(self.ceiling)
        middle = (min(self.rows - 1, int(level * self.rows)) + 0.5) / self.rows
        half_a_dot = 1 / 8 / self.rows
        if share <= level + 1e-9:
            return float(np.interp(share, (0, level), (0.001, middle - half_a_dot)))
        return float(np.interp(share, (level, 1), (middle + half_a_dot, 0.999)))

    def _share(self, value: float) -> float:
        values = (self.low, value, self.high)
        low, here, high = self.scale.forward(values) if self.scale else values
        return float((here - low) / (high - low))


@lru_cache(maxsize=8)
def _plot(
    lines: tuple[Line, ...],
    width: int,
    time: TimeAxis,
    axis: _Axis,
    marker: float | None,
    look: Look,
) -> list[Text]:
    canvas: dict[tuple[int, int], tuple[str, str]] = {}
    if axis.ceiling is not None:
        dash = ("╌", "#6b7785" if look.dark else "#8892a0")
        canvas |= {(axis.row(axis.ceiling), column): dash for column in range(width)}
    if marker is not None:
        column = min(width - 1, int(time.share(marker) * width))
        canvas |= {(row, column): ("│", "#ff9f43") for row in range(axis.rows)}
    for behind in (True, False):
        layer = [each for each in lines if each.points and each.behind == behind]
        canvas |= _interleaved(
            [(_cells(each.points, width, time, axis), each.colour) for each in layer]
        )

    def text(row: int) -> Text:
        cells = (canvas.get((row, column), (" ", "")) for column in range(width))
        return Text.assemble(
            *(
                ("".join(char for char, _ in run), "" if look.depth == "none" else colour)
                for colour, run in groupby(cells, lambda cell: cell[1])
            )
        )

    return [text(row) for row in range(axis.rows)]


@lru_cache(maxsize=32)
def _cells(points: Points, width: int, time: TimeAxis, axis: _Axis) -> Cells:
    shares = [(time.share(x), axis.height(y)) for x, y in points]
    return {
        (row, column): char
        for row, text in enumerate(_braille(shares, width, axis.rows))
        for column, char in enumerate(text)
        if char not in _BLANK
    }


def _interleaved(lines: list[tuple[Cells, str]]) -> dict[tuple[int, int], tuple[str, str]]:
    """A cell has one colour. Lines that coincide take turns, and none goes without a cell."""
    rivals: dict[tuple[int, int], list[tuple[str, str]]] = {}
    for cells, colour in lines:
        for place, char in cells.items():
            rivals.setdefault(place, []).append((char, colour))
    shown = {place: each[place[1] // 2 % len(each)] for place, each in rivals.items()}
    taken: set[tuple[int, int]] = set()
    for cells, colour in sorted(lines, key=lambda each: len(each[0])):
        if free := cells.keys() - taken:
            taken.add(last := max(free, key=lambda place: (place[1], -place[0])))
            shown[last] = (cells[last], colour)
    return shown


def sparkline(points: Points, width: int, time: TimeAxis, low: float, high: float) -> str:
    """The area under a line, between fixed limits."""
    if not points:
        return " " * width
    shares = [time.share(x) for x, _ in points]
    dots = 2 * width
    first = int(dots * shares[0])
    xs = np.arange(first + 0.5, max(dots * shares[-1], first + 1)) / dots
    ys = (np.interp(xs, shares, [y for _, y in points]) - low) / ((high - low) or 1)
    return _braille(zip(xs, ys, strict=True), width, 1, filled=True)[0]


def _braille(
    shares: Iterable[tuple[float, float]], width: int, height: int, *, filled: bool = False
) -> list[str]:
    """A line through points of the unit square. While it moves by less than a dot, it is cached."""
    sides = np.array([2 * width, 4 * height])
    dots = np.clip(np.array(list(shares)) * sides, 0, sides - 1).astype(int)
    middles = map(tuple, ((dots + 0.5) / sides).tolist())
    return _plotted(tuple(point for point, _ in groupby(middles)), width, height, filled=filled)


@lru_cache(maxsize=64)
def _plotted(points: Points, width: int, height: int, *, filled: bool) -> list[str]:
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.theme("colorless")
    figure.plot_size(width, height)
    figure.axes(False)
    for axis in "xy":
        figure.ruler(axis).lim(0, 1).frequency(0).alignment(lim="edge")
    signal = figure.signal(*map(list, zip(*points, strict=True)), marker="braille")
    figure.draw(signal.fillx() if filled else signal.lines())
    return [Text.from_ansi(row).plain for row in str(figure.build().string()).split("\n")[:height]]
