"""A sweep's figures against its varied settings: a row of charts for each that has a size."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_lake.render.figures.paper import DPI, as_chart, literal, spread_scores
from tui_lake.render.scales import CURVES
from tui_lake.render.spacing import Spacing
from tui_lake.render.terminal.standings import metric_title, sample_size
from tui_lake.render.terminal.trends import coloured
from tui_lake.sweeps.ranking import Ranking
from tui_lake.sweeps.trends import Dimension, metrics_of, series_along
from tui_lake.text import clipped

_MARKERS = "os^Dv<>P"
_MOST_ROWS, _MOST_TICKS = 3, 12
_COSTS = ("iterations", "backups", "seconds")


def trends(ranking: Ranking, dimensions: list[Dimension]) -> Figure:
    metrics, dimensions = metrics_of(ranking), dimensions[:_MOST_ROWS]
    size = (4 * len(metrics) + 3.5, 3.8 * len(dimensions) + 0.5)
    figure = Figure(size, DPI, layout="constrained")
    figure.suptitle(sample_size(ranking.standings, "intervals"), weight="bold")
    rows = figure.subplots(len(dimensions), len(metrics), squeeze=False)
    for row, dimension in zip(rows, dimensions, strict=True):
        for axes, metric in zip(row, metrics, strict=True):
            _draw(axes, ranking, dimension, metric)
        if (series := series_along(dimension, ranking)) and series[0].title:
            row[-1].legend(
                *row[0].get_legend_handles_labels(),
                title=f"best {CURVES} of {len(series)}" if series[CURVES:] else None,
                loc="center left", bbox_to_anchor=(1.02, 0.5), frameon=False,
            )  # fmt: skip
    return figure


def _draw(axes: Axes, ranking: Ranking, dimension: Dimension, metric: str) -> None:
    for at, (series, colour) in enumerate(coloured(series_along(dimension, ranking))):
        means, lows, highs = series.of(ranking, metric)
        # Hollow marks of different shapes, so that lines that coincide all show.
        axes.plot(
            series.sizes, means, color=colour, marker=_MARKERS[at], mfc="none",
            label=literal(clipped(series.title, 80).replace(", ", ",\n")),
        )  # fmt: skip
        axes.vlines(series.sizes, lows, highs, color=colour, alpha=0.6)

    sizes = sorted(dimension.sizes.values())
    spacing = Spacing.of(sizes)
    scale = f" ({spacing.note} scale)" if spacing.note else ""
    label = metric_title(ranking, metric) + ", s" * (metric == "seconds")
    as_chart(axes, literal(dimension.title) + scale, textwrap.fill(label, 40))
    axes.set_xscale("function", functions=spacing[:2])
    shown = sizes[:: (len(sizes) - 1) // _MOST_TICKS + 1]
    axes.set_xticks(shown, [f"{size:,.10g}" if size % 1 == 0 else f"{size:.6g}" for size in shown])
    axes.margins(x=0.04)

    low, high = axes.dataLim.intervaly
    if metric in _COSTS and 0 < 20 * low < high:
        axes.set_yscale("log")
    elif metric in _COSTS:
        axes.set_ylim(0, 1.05 * high if high > 0 else 1)
    elif ranking.sign > 0:
        spread_scores(axes)
    if np.isfinite(low) and np.isclose(low, high, atol=0) and high and metric not in _COSTS:
        axes.set_ylim(high - abs(high) / 10, high + abs(high) / 10)  # Or it would show rounding.
