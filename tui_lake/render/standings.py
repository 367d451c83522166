"""A sweep's ranking as text: the table, the verdict and the curves with their bands."""

from collections.abc import Iterable

from rich.text import Text

from tui_lake.analysis.statistics import MIN_SEEDS_TO_COMPARE, Estimate
from tui_lake.render import charts
from tui_lake.render.cells import short
from tui_lake.render.look import Look, series_colour
from tui_lake.render.progress import score_range
from tui_lake.sweeps.ranking import Ranking
from tui_lake.text import clipped, count, printable

_FIGURES_WIDTH = 67
_BAND = "#808890"


def table(ranking: Ranking, look: Look, width: int | None = None) -> list[Text]:
    """A header and one line for each variant. Within a `width`, it leaves out what must go."""
    standings = ranking.standings
    columns = {
        "mean (95%)": [_estimate(each.mean) for each in standings],
        "IQM (95%)": [_estimate(each.interquartile_mean) for each in standings],
        "within 2%": [
            "-" if s.near_optimal is None else f"{s.near_optimal:.0%}" for s in standings
        ],
        "by step": [
            "-" if s.steps_to_optimal is None else short(s.steps_to_optimal) for s in standings
        ],
    }
    titles = [printable(each.variant.title) for each in standings]
    room = max(map(len, titles), default=0)
    if width is not None and room + _FIGURES_WIDTH > width:
        titles = [printable(", ".join(each.variant.labels.values())) or "all" for each in standings]
        room = max(map(len, titles), default=0)
    if width is not None and room + _FIGURES_WIDTH > width:
        del columns["IQM (95%)"]
        room = max(4, min(room, width - _FIGURES_WIDTH + 22))

    widths = [max(map(len, [name, *column])) for name, column in columns.items()]

    def figures(cells: Iterable[str]) -> str:
        return "".join(f"  {cell:>{size}}" for cell, size in zip(cells, widths, strict=True))

    lines = [Text(f"{'#':>2} {'':{room}}{figures(columns)}", look.style("muted"))]
    for place, (title, *cells) in enumerate(zip(titles, *columns.values(), strict=True)):
        label = f"{place + 1:>2} {clipped(title, room):{room}}"
        lines.append(Text.assemble((label, series_colour(place)), figures(cells)))
    return lines


def _estimate(estimate: Estimate) -> str:
    value, low, high = (short(number, 5) for number in estimate)
    return f"{value} ({low}, {high})"


def verdict(ranking: Ranking) -> str:
    if len(ranking.standings) < 2:
        return ""
    if ranking.leaders == 1:
        return "The leader is ahead of the runner-up by more than chance would explain."
    runs = ranking.standings[0].runs
    reason = "the 95% interval of the difference includes zero"
    if runs < MIN_SEEDS_TO_COMPARE:
        reason = f"that takes at least {MIN_SEEDS_TO_COMPARE}"
    return f"The top {ranking.leaders} cannot be told apart with {count(runs, 'seed')}: {reason}."


def band_chart(ranking: Ranking, chosen: int, size: tuple[int, int], look: Look) -> list[Text]:
    """The chosen variant's mean curve between the edges of its band, and the leader's."""
    name, standings = ranking.headline, ranking.standings

    def curve(place: int, side: int = 0) -> charts.Line:
        standing = standings[place]
        heights = standing.curve[name] + side * standing.margin[name]
        colour = _BAND if side else series_colour(place)
        return charts.line(standing.curve[ranking.axis], heights, colour)

    lines = [curve(chosen), curve(chosen, -1), curve(chosen, 1), *([curve(0)] if chosen else [])]
    ceiling = standings[chosen].ceiling
    return charts.chart(
        lines,
        size,
        look,
        x_label=f"mean {name.removeprefix('mean_')} and its 95% band (grey), by {ranking.axis}",
        y_range=score_range(lines, ceiling, name == "success"),
        ceiling=ceiling,
    )
