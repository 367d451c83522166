"""Figures for reports, drawn by matplotlib with no display."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from tui_lake.render.figures import curves, heatmap, policy
from tui_lake.render.figures.paper import save
from tui_lake.render.run_view import RunView

FIGURES: dict[str, Callable[[RunView], Figure]] = {
    "reward": curves.reward,
    "success": curves.score,
    "heatmap": heatmap.heatmap,
    "policy": policy.policy,
    "error": lambda run: curves.error(run) if run.steps else heatmap.departure(run),
    "residuals": curves.residuals,
}


def write_figure(run: RunView, name: str, paths: list[Path]) -> list[Path]:
    """Draw one of `FIGURES` once, and write it in each path's format."""
    save(FIGURES[name](run), paths)
    return paths
