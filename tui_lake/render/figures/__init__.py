"""Figures for reports, drawn by matplotlib with no display."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from matplotlib.figure import Figure

from tui_lake.render.figure_list import FIGURE_LIST
from tui_lake.render.figures import curves, heatmap
from tui_lake.render.figures.paper import save
from tui_lake.render.run_view import RunView


def error(run: RunView) -> Figure:
    return curves.error(run) if run.steps else heatmap.departure(run)


FIGURES: dict[str, Callable[[RunView], Figure]] = {
    name: resolve_name(f"{__name__}.{each.drawn_by}") for name, each in FIGURE_LIST.items()
}


def write_figure(run: RunView, name: str, paths: list[Path]) -> list[Path]:
    """Draw one of `FIGURES` once, and write it in each path's format."""
    save(FIGURES[name](run), paths)
    return paths
