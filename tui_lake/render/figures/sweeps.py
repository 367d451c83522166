"""Figures of a sweep: curves with interval bands, and a heatmap over two settings."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tui_lake.render.cells import short
from tui_lake.render.figures.paper import DPI, as_chart, literal, save
from tui_lake.render.look import series_colour
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.ranking import Ranking

_CURVES = 8
_MAX_LABEL = 40


def write_sweep_figures(folder: SweepFolder, ranking: Ranking) -> list[Path]:
    figures = {folder.path / "curves.png": _bands(ranking)}
    if len(folder.sweep.varied) == 2:
        figures[folder.path / "heatmap.png"] = _heatmap(folder, ranking)
    for path, figure in figures.items():
        save(figure, [path])
    return list(figures)


def _bands(ranking: Ranking) -> Figure:
    figure, standings = Figure((11, 4.8), DPI, layout="constrained"), ranking.standings[:_CURVES]
    best = f", best {_CURVES} of {len(ranking.standings)}" if ranking.standings[_CURVES:] else ""
    figure.suptitle(f"Mean of {standings[0].runs:,} seeds, with 95% bands{best}", weight="bold")
    panels = {
        ranking.headline: f"{ranking.headline.removeprefix('mean_')} of the greedy policy",
        "training_return": "return while training",
    }
    for axes, (name, label) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for place, standing in enumerate(standings):
            x, y, margin = standing.curve[ranking.axis], standing.curve[name], standing.margin[name]
            title = literal(standing.variant.title[: 2 * _MAX_LABEL])
            axes.plot(x, y, color=series_colour(place), label=title)
            axes.fill_between(
                x, y - margin, y + margin, color=series_colour(place), alpha=0.2, lw=0
            )
        as_chart(axes, ranking.axis, label)
        if name == ranking.headline:
            for at, ceiling in enumerate({s.ceiling for s in standings if s.ceiling is not None}):
                axes.axhline(ceiling, color="#444444", ls="--", lw=1, label="" if at else "ceiling")
            figure.legend(loc="outside lower center", ncols=3, frameon=False)
        # The first few episodes can lose thousands, which would flatten all the rest.
        late = np.concatenate([s.curve[name][len(s.curve[name]) // 5 :] for s in standings])
        if np.isfinite(late).any() and (low := np.nanmin(late)) < 0:
            high = max(np.nanmax(late), *(s.ceiling or -np.inf for s in standings))
            span = max(high - low, 0.1 * abs(high))
            axes.set_ylim(max(axes.get_ylim()[0], low - span / 2), high + span / 10)
    return figure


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
    metric = ranking.metric.replace("_", " ")
    axes.set_title(f"{metric.capitalize()}, mean of {folder.sweep.seeds:,} seeds", weight="bold")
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
