"""A sweep's figures against a varied setting, as charts side by side."""

from functools import reduce

import numpy as np
from rich.text import Text

from tui_lake.render.scales import CURVES
from tui_lake.render.spacing import Spacing
from tui_lake.render.terminal import charts
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.lines import beside, first_that_fits, wrapped
from tui_lake.render.terminal.look import Look, series_colour
from tui_lake.render.terminal.progress import BAND, tick_format
from tui_lake.render.terminal.standings import metric_title, short_title
from tui_lake.sweeps.ranking import Ranking
from tui_lake.sweeps.trends import Dimension, Series, metrics_of, series_along
from tui_lake.text import printable

_NARROWEST, _GAP, _INDENT = 23, 2, 6
_MARGIN = 0.03


def coloured(series: list[Series]) -> list[tuple[Series, str]]:
    """The best few, in the order of the plan, so that colours stay put as they rank."""
    shown = sorted(series[:CURVES], key=lambda each: each.number)
    return [(each, series_colour(at)) for at, each in enumerate(shown)]


def row_colours(ranking: Ranking, dimension: Dimension) -> list[str]:
    """For each place in the ranking, the colour of the line that it is on, if any."""
    lines = coloured(series_along(dimension, ranking))
    colours = {each.number: colour for line, colour in lines for each in line.standings}
    return [colours.get(each.number, "") for each in ranking.standings]


def trend_charts(
    ranking: Ranking, dimension: Dimension, chosen: int, size: tuple[int, int], look: Look
) -> list[Text]:
    """Under a key, as many as fit. The chosen variant's place is marked."""
    (width, height), lines = size, coloured(series_along(dimension, ranking))
    names = [Text(printable(f"━ {each.title}"), colour) for each, colour in lines if each.title]
    if any(standing.runs > 1 for each, _ in lines for standing in each.standings):
        names.append(Text("grey: 95% intervals", look.style("muted")))
    key = wrapped([Text("  ").join(names)], width)[: min(2, height // 5)] if names else []

    metrics = metrics_of(ranking)[: max(1, (width + _GAP) // (_NARROWEST + _GAP))]
    room = (width + _GAP) // len(metrics)
    marked = dimension.sizes.get(ranking.standings[chosen].variant.labels[dimension.setting])
    panels = [
        _panel(ranking, metric, dimension, lines, marked, (room - _GAP, height - len(key)), look)
        for metric in metrics
    ]
    return [*reduce(lambda right, left: beside(left, room, right), reversed(panels)), *key]


def _panel(
    ranking: Ranking,
    metric: str,
    dimension: Dimension,
    series: list[tuple[Series, str]],
    marked: float | None,
    size: tuple[int, int],
    look: Look,
) -> list[Text]:
    (width, height), sizes = size, sorted(dimension.sizes.values())
    shares = _MARGIN + (1 - 2 * _MARGIN) * Spacing.of(sizes).shares(sizes, sizes)
    place, lines = dict(zip(sizes, shares.tolist(), strict=True)), []
    for each, colour in series:
        xs = [place[size] for size in each.sizes]
        means, lows, highs = each.of(ranking, metric) * (1000 if metric == "seconds" else 1)
        lines.append(charts.line(xs, means, colour))
        bars = [(x, ends) for x, *ends in zip(xs, lows, highs, strict=True) if np.ptp(ends) > 0]
        lines += [charts.line([x, x], ends, BAND, behind=True) for x, ends in bars]

    unit = ", ms" * (metric == "seconds")
    names = (metric_title(ranking, metric) + unit, short_title(metric) + unit)
    titles = [*(f"{name} against {dimension.title}" for name in names), names[1]]
    drawn = charts.chart(
        lines,
        (width, height - 1),
        look,
        x_end=1,
        log_x=False,
        including=[0] if metric in ("iterations", "backups", "seconds", "success") else [],
        marker=None if marked is None else place[marked],
        tick=tick_format(metric == "success"),
    )
    if len(drawn) >= 3:
        drawn[-1] = Text(_ruler(place, width), look.style("muted"))
    headings = (Text(printable(each[0].upper() + each[1:]), "bold") for each in titles)
    return [first_that_fits(width, *headings), *drawn]


def _ruler(places: dict[float, float], width: int) -> str:
    """Each value under its place, as far as there is room. The two ends go first."""
    line, (first, *middle, last) = [" "] * width, places
    for size in (first, last, *middle):
        label = f"{size:g}" if abs(size) < 10_000 else short(size, 5)
        centre = _INDENT + int(places[size] * (width - _INDENT))
        at = max(0, min(centre - len(label) // 2, width - len(label)))
        if not "".join(line[max(at - 1, 0) : at + len(label) + 1]).strip():
            line[at : at + len(label)] = label
    return "".join(line)
