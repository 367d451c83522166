"""Curves and sparklines, drawn by plotext. Its figure is shared: call these from one thread."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
import plotext
from numpy.typing import ArrayLike
from rich.text import Text

from tui_lake.render.cells import short
from tui_lake.render.look import Look

Points = tuple[tuple[float, float], ...]


class Line(NamedTuple):
    points: Points
    colour: str


def line(x: ArrayLike, y: ArrayLike, colour: str) -> Line:
    """Thin a series to what a terminal can show, and drop NaNs, on which plotext aborts."""
    pairs = np.column_stack([np.asarray(x, np.float64), np.asarray(y, np.float64)])
    pairs = pairs[np.isfinite(pairs).all(axis=1)]
    if len(pairs) > 200:
        pairs = pairs[np.linspace(0, len(pairs) - 1, 200).astype(np.int64)]
    return Line(tuple((x, y) for x, y in pairs.tolist()), colour)


def chart(
    lines: Sequence[Line],
    size: tuple[int, int],
    look: Look,
    *,
    x_end: float = 0,
    x_label: str = "",
    y_range: tuple[float, float] | None = None,
    ceiling: float | None = None,
    marker: float | None = None,
    tick: Callable[[float], str] = short,
) -> list[Text]:
    """Curves between labelled limits, with a dashed `ceiling` across and a `marker` down."""
    width, height = size
    everything = [point for each in lines for point in each.points]
    if not everything or height < 2 or width < 16:
        return [Text() for _ in range(max(height, 0))]
    heights = [y for _, y in everything] + ([] if ceiling is None else [ceiling])
    low, high = y_range or (min(heights), max(heights))
    if high - low <= 1e-9 * abs(high):
        low, high = low - max(0.5, abs(low) / 10), high + max(0.5, abs(high) / 10)
    x_end = max(x_end, *(x for x, _ in everything), 1)

    rows = height - (height >= 5)
    labels = {0: tick(high), rows - 1: tick(low)}
    if ceiling is not None:
        labels[min(rows - 1, int((high - ceiling) / (high - low) * rows))] = tick(ceiling)
    muted = look.style("muted")
    plot = _plot(tuple(lines), (width - 6, rows), (x_end, low, high), ceiling, marker, look)
    drawn = [
        Text.assemble((f"{labels.get(row, ''):>5}{'┤' if row in labels else '│'}", muted), text)
        for row, text in enumerate(plot)
    ]
    if rows < height:
        drawn.append(Text(f"{'0':>7}{x_label:^{width - 14}}{short(x_end):>7}", muted))
    return drawn


@lru_cache(maxsize=8)
def _plot(
    lines: tuple[Line, ...],
    size: tuple[int, int],
    limits: tuple[float, float, float],
    ceiling: float | None,
    marker: float | None,
    look: Look,
) -> list[Text]:
    x_end, low, high = limits
    figure = _blank_figure(*size)

    def draw(points: Points, symbol: str, colour: str) -> None:
        # Scaled to a unit square, where plotext is at ease whatever the sizes were.
        xs = [x / x_end for x, _ in points]
        ys = [min(max((y - low) / (high - low), 0.001), 0.999) for _, y in points]
        pen = plotext.marker(symbol, plotext.pixel(foreground=tuple(bytes.fromhex(colour[1:]))))
        figure.draw(figure.signal(xs, ys, marker=pen).lines())

    grey = "#9aa5b1" if look.dark else "#5b6570"
    if ceiling is not None and isfinite(ceiling):
        draw(((0, ceiling), (x_end, ceiling)), "╌", grey)
    if marker is not None:
        draw(((marker, low), (marker, high)), "│", "#ff9f43")
    for each in reversed(lines):
        if each.points:
            draw(each.points, "braille", each.colour)
    return _build(figure, size[1], look)


def sparkline(values: Sequence[float], width: int, low: float, high: float) -> str:
    """One row of bars, one for each value."""
    span = high - low
    eighths = [1 + round(7 * (value - low) / span) if span > 0 else 1 for value in values[:width]]
    return _bars(tuple(eighths)).ljust(width) if eighths else " " * width


@lru_cache(maxsize=32)
def _bars(eighths: tuple[int, ...]) -> str:
    figure = _blank_figure(len(eighths), 1)
    xs = [(index + 0.5) / len(eighths) for index in range(len(eighths))]
    bars = [" ▁▂▃▄▅▆▇█"[min(max(height, 1), 8)] for height in eighths]
    figure.draw(figure.signal(xs, [0.5] * len(xs), marker=bars))
    return _build(figure, 1, Look(depth="none"))[0].plain


def _blank_figure(width: int, height: int) -> Any:
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.theme("colorless")
    figure.plot_size(width, height)
    figure.axes(False)
    for axis in "xy":
        figure.ruler(axis).lim(0, 1).frequency(0).alignment(lim="edge")
    return figure


def _build(figure: Any, height: int, look: Look) -> list[Text]:
    rows = [Text.from_ansi(row) for row in str(figure.build().string()).split("\n")[:height]]
    return [Text(row.plain) for row in rows] if look.depth == "none" else rows
