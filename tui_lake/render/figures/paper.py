"""The sheet that every figure is drawn on, and saving it."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from PIL import Image

from tui_lake.render.scales import LogScale
from tui_lake.storage.atomic import writing
from tui_lake.text import printable

DPI = 130
LEFT, TOP = 0.95, 0.8
"""Margins, in inches."""


def sheet(
    title: str, subtitle: str, size: tuple[float, float] = (7, 4.4), *, right: float = 0.3
) -> tuple[Figure, Axes]:
    """Margins are fixed, in inches: working them out would mean drawing everything twice."""
    width, height = size
    figure = Figure(size, DPI)
    axes = figure.add_axes(
        (LEFT / width, 0.65 / height, 1 - (LEFT + right) / width, 1 - (TOP + 0.65) / height)
    )
    figure.text(LEFT / width, 1 - 0.32 / height, literal(title), size=12, weight="bold")
    figure.text(LEFT / width, 1 - 0.56 / height, literal(subtitle), size=9, color="#555555")
    return figure, axes


def as_chart(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.0f}"))
    axes.margins(x=0)


def spread_scores(axes: Axes) -> None:
    """If the scores drawn so far need it, give them a log scale, and say so in the label."""
    low, top = axes.dataLim.intervaly
    if np.isfinite(low) and (scale := LogScale.if_needed(low, top)):
        axes.set_yscale("function", functions=(scale.forward, scale.inverse))
        ticks = scale.ticks(low, 12)
        axes.set_yticks(ticks, [f"{tick:,.0f}".replace("-", "−") for tick in ticks])
        axes.set_ylim(*scale.inverse(scale.forward(low) * np.array([1.04, -0.04])))
        axes.set_ylabel(f"{axes.get_ylabel()} (log scale)")


def literal(text: str) -> str:
    """Keep matplotlib from reading text between dollar signs as mathematics."""
    return printable(text).replace("$", r"\$")


def save(figure: Figure, paths: list[Path]) -> None:
    picture = None
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Glyphs a font lacks.
        for path in paths:
            suffix = path.suffix.lower()
            with writing(path) as file:
                if suffix == ".svg":
                    figure.savefig(file, format="svg")
                    continue
                picture = picture or _rasterise(figure)
                if suffix == ".png":
                    picture.save(file, "PNG", dpi=(DPI, DPI), compress_level=1)
                else:
                    picture.save(file, "JPEG", dpi=(DPI, DPI), quality=92)


def save_together(figures: list[Figure], path: Path) -> None:
    """As one PNG, two or three to a row."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        pictures = [_rasterise(figure) for figure in figures]
    room = (20 if len(pictures) > 4 else 16) * DPI
    places, x, y, row_height = [], 0, 0, 0
    for picture in pictures:
        if x and x + picture.width > room:
            x, y, row_height = 0, y + row_height, 0
        places.append((x, y))
        x, row_height = x + picture.width, max(row_height, picture.height)
    width = max(x + each.width for (x, _), each in zip(places, pictures, strict=True))
    whole = Image.new("RGB", (width, y + row_height), "white")
    for place, picture in zip(places, pictures, strict=True):
        whole.paste(picture, place)
    with writing(path) as file:
        whole.save(file, "PNG", dpi=(DPI, DPI), compress_level=1)


def _rasterise(figure: Figure) -> Image.Image:
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
