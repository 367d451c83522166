"""Figures of a sweep: curves with interval bands, and a heatmap over two settings."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_lake.render.figures.paper import DPI, as_chart, literal, save, spread_scores
from tui_lake.render.measures import title_of
from tui_lake.render.scales import CURVES
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.standings import colour_of, curve_title, metric_title
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.ranking import Ranking, Standing
from tui_lake.text import count

_MAX_LABEL = 40
_DASH_PERIOD = 8


def write_sweep_figures(folder: SweepFolder, ranking: Ranking) -> list[Path]:
    figures = {folder.path / "curves.png": _bands(ranking)}
    if len(folder.sweep.varied) == 2:
        figures[folder.path / "heatmap.png"] = _heatmap(folder, ranking)
    for path, figure in figures.items():
        save(figure, [path])
    return list(figures)


def _bands(ranking: Ranking) -> Figure:
    figure, standings = Figure((11, 4.8), DPI, layout="constrained"), ranking.standings[:CURVES]
    best = f", best {CURVES} of {len(ranking.standings)}" if ranking.standings[CURVES:] else ""
    bands = ", with 95% bands" if any(standing.runs > 1 for standing in standings) else ""
    figure.suptitle(f"Mean of {_seeds(standings)}{bands}{best}", weight="bold")
    panels = {
        ranking.headline: title_of("score", ranking.headline.removeprefix("mean_")),
        "training_return": title_of("reward", ""),
        ranking.charted: curve_title(ranking),
    }
    for axes, (name, label) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for place, standing in enumerate(standings):
            x, colour = standing.curve[ranking.axis], colour_of(ranking, place)
            title = literal(standing.variant.title[: 2 * _MAX_LABEL])
            # Each line has longer gaps than the one beneath it, so lines that coincide all show.
            gap = _DASH_PERIOD * place / len(standings)
            style = (0, (_DASH_PERIOD - gap, gap)) if place else "-"
            axes.plot(x, standing.curve[name], color=colour, linestyle=style, label=title)
            axes.fill_between(x, *standing.band[name], color=colour, alpha=0.2, lw=0)
        as_chart(axes, ranking.axis, label)
        if name == ranking.headline:
            _draw_ceilings(axes, ranking)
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


def _seeds(standings: list[Standing]) -> str:
    """How many there really are, which is fewer than planned if runs failed."""
    fewest, most = min(each.runs for each in standings), max(each.runs for each in standings)
    return f"{f'{fewest:,} to ' if fewest < most else ''}{count(most, 'seed')}"


def _heatmap(folder: SweepFolder, ranking: Ranking) -> Figure:
    down, across = folder.sweep.varied
    rows, columns = (
        list(dict.fromkeys(variant.labels[name] for variant in folder.sweep.variants))
        for name in (down, across)
    )
    means = np.full((len(rows), len(columns)), np.nan)
    for standing in ranking.standings:
        labels = standing.variant.labels
        means[rows.index(labels[down]), columns.index(labels[across])] = standing.mean.value

    figure = Figure((7, 5), DPI, layout="constrained")
    axes = figure.subplots()
    metric = metric_title(ranking)
    axes.set_title(f"{metric.capitalize()},\nmean of {_seeds(ranking.standings)}", weight="bold")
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
