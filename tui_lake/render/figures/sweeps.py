"""Figures of a sweep: curves with interval bands, and a heatmap over two settings."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

from tui_lake.render.figures.paper import DPI, as_chart, literal, save, spread_scores
from tui_lake.render.figures.trends import trends
from tui_lake.render.scales import CURVES
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.standings import colour_of, curve_title, metric_title, sample_size
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.ranking import Ranking
from tui_lake.sweeps.trends import dimensions

_MAX_LABEL = 40
_DASH_PERIOD = 8


def figures_of(sweep: Sweep, ranking: Ranking) -> dict[str, Callable[[], Figure]]:
    """How to draw each figure that this sweep has."""
    figures: dict[str, Callable[[], Figure]] = {"curves": partial(_bands, ranking)}
    if len(sweep.varied) == 2:
        figures["heatmap"] = partial(_heatmap, sweep, ranking)
    if along := dimensions(sweep):
        figures["trends"] = partial(trends, ranking, along)
    return figures if ranking.standings else {}


def write_sweep_figures(folder: Path, sweep: Sweep, ranking: Ranking) -> list[Path]:
    figures = {folder / f"{name}.png": draw for name, draw in figures_of(sweep, ranking).items()}
    for path, draw in figures.items():
        save(draw(), [path])
    return list(figures)


def _panels(ranking: Ranking) -> list[str]:
    """A planner has no training return, and a fixed policy's score never moves."""
    if ranking.predicts and ranking.charted == "table_error":
        return [ranking.charted]
    plays = not any(each.variant.plans for each in ranking.standings)
    return list(dict.fromkeys([ranking.headline, *["training_return"] * plays, ranking.charted]))


def _places(figure: Figure, panels: int) -> list[SubplotSpec]:
    """Side by side. A third is there because it was ranked by, so it gets most of the room."""
    if panels < 3:
        row = figure.add_gridspec(1, panels)
        return [row[at] for at in range(panels)]
    grid = figure.add_gridspec(2, 2, width_ratios=(2, 1))
    return [grid[0, 1], grid[1, 1], grid[:, 0]]


def _bands(ranking: Ranking) -> Figure:
    figure, standings = Figure((11, 4.8), DPI, layout="constrained"), ranking.standings[:CURVES]
    best = f", best {CURVES} of {len(ranking.standings)}" if ranking.standings[CURVES:] else ""
    figure.suptitle(sample_size(standings, "bands") + best, weight="bold")
    panels = _panels(ranking)
    for name, where in zip(panels, _places(figure, len(panels)), strict=True):
        axes = figure.add_subplot(where)
        for place, standing in enumerate(standings):
            x, colour = standing.curve[ranking.axis], colour_of(ranking, place)
            title = literal(standing.variant.title[: 2 * _MAX_LABEL])
            # Each line has longer gaps than the one beneath it, so lines that coincide all show.
            gap = _DASH_PERIOD * place / len(standings)
            style = (0, (_DASH_PERIOD - gap, gap)) if place else "-"
            axes.plot(x, standing.curve[name], color=colour, linestyle=style, label=title)
            axes.fill_between(x, *standing.band[name], color=colour, alpha=0.2, lw=0)
        as_chart(axes, ranking.axis, curve_title(ranking, name))
        if len(panels) == 3 and name != ranking.charted:
            axes.yaxis.label.set_fontsize(8)
        if ranking.axis in ("backups", "ms"):  # Methods can differ a thousandfold in these.
            axes.set_xscale("log", nonpositive="mask")
            axes.set_xlabel("backups" if ranking.axis == "backups" else "computing time, ms")
        if name == ranking.headline:
            _draw_ceilings(axes, ranking)
        if name == panels[0]:
            figure.legend(loc="outside lower center", ncols=3, frameon=False)
        if name in (ranking.headline, "training_return"):
            spread_scores(axes)
    return figure


def _draw_ceilings(axes: Axes, ranking: Ranking) -> None:
    """In grey if the variants share one, and otherwise each in its variant's colour."""
    ceilings = [standing.ceiling for standing in ranking.standings[:CURVES]]
    shared, label = len(set(ceilings)) == 1, "ceiling"
    for place, ceiling in enumerate(ceilings):
        if ceiling is not None and ceiling not in ceilings[:place]:
            colour = "#444444" if shared else colour_of(ranking, place)
            axes.axhline(ceiling, color=colour, ls=":", lw=1, label=label, zorder=1)
            label = ""


def _heatmap(sweep: Sweep, ranking: Ranking) -> Figure:
    down, across = sweep.varied
    rows, columns = (
        list(dict.fromkeys(variant.labels[name] for variant in sweep.variants))
        for name in (down, across)
    )
    means = np.full((len(rows), len(columns)), np.nan)
    for standing in ranking.standings:
        labels = standing.variant.labels
        means[rows.index(labels[down]), columns.index(labels[across])] = standing.mean.value

    figure = Figure((7, 5), DPI, layout="constrained")
    axes = figure.subplots()
    metric = metric_title(ranking)
    title = f"{metric.capitalize()}\n{sample_size(ranking.standings, '')}"
    axes.set_title(title, weight="bold", size=10)
    image = axes.imshow(means, aspect="auto")
    figure.colorbar(image, label=metric)
    for axis, name, ticks in ((axes.yaxis, down, rows), (axes.xaxis, across, columns)):
        shown = range(0, len(ticks), len(ticks) // 20 + 1)
        axis.set_ticks(shown, [literal(ticks[at][:_MAX_LABEL]) for at in shown])
        axis.set_label_text(name)
    if sum(map(len, columns)) > 50:
        axes.tick_params(axis="x", labelrotation=45)
    for row, column in np.argwhere(~np.isnan(means)) if max(means.shape) <= 12 else ():
        ink = "black" if np.asarray(image.norm(means[row, column])) > 0.55 else "white"
        axes.text(column, row, short(means[row, column], 5), ha="center", va="center", color=ink)
    return figure
