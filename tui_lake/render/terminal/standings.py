"""A sweep's ranking as text: the table, the verdict and the curves with their bands."""

from collections.abc import Iterable

from rich.text import Text

from tui_lake.analysis.significance import MIN_SEEDS_TO_COMPARE
from tui_lake.analysis.statistics import Estimate
from tui_lake.render.scales import CURVES
from tui_lake.render.terminal import charts
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.look import Look, series_colour
from tui_lake.render.terminal.progress import fair_ceiling, score_limits
from tui_lake.sweeps.ranking import Ranking
from tui_lake.text import clipped, count, printable

_FIGURES_WIDTH = 67
_CHOSEN = "#e5484d"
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
        lines.append(
            Text.assemble((label, series_colour(place) if place < CURVES else ""), figures(cells))
        )
    return lines


def _estimate(estimate: Estimate) -> str:
    value, *ends = (short(number, 5) for number in estimate if number is not None)
    return f"{value} ({', '.join(ends)})" if ends else value


def verdict(ranking: Ranking) -> str:
    standings, leaders = ranking.standings, ranking.leaders
    if len(standings) < 2:
        return ""
    test = "permutation test, 5% level"
    if leaders == 1:
        rivals = "the runner-up" if len(standings) == 2 else "each of the others"
        return f"The leader is ahead of {rivals} by more than chance would explain ({test})."
    runs = min(standing.runs for standing in standings[:leaders])
    allowing = f", allowing for {len(standings):,} variants" if len(standings) > 2 else ""
    reason = f"the lead of #1 over #{leaders} could be chance ({test}{allowing})"
    if runs < MIN_SEEDS_TO_COMPARE:
        reason = f"that takes at least {MIN_SEEDS_TO_COMPARE}"
    return f"The top {leaders} cannot be told apart with {count(runs, 'seed')}: {reason}."


def band_chart(ranking: Ranking, chosen: int, size: tuple[int, int], look: Look) -> list[Text]:
    """The mean curves of the best variants and of the chosen one, with the edges of its band."""
    name, standings = ranking.headline, ranking.standings
    places = list(dict.fromkeys([chosen, *range(min(CURVES, len(standings)))]))
    lines = [
        charts.line(
            standings[place].curve[ranking.axis],
            standings[place].curve[name],
            series_colour(place) if place < CURVES else _CHOSEN,
        )
        for place in places
    ]
    ceiling = fair_ceiling(lines, [standings[place].ceiling for place in places])
    xs, edges = standings[chosen].curve[ranking.axis], standings[chosen].band[name]
    lines += [charts.line(xs, edge, _BAND, behind=True) for edge in edges]
    return charts.chart(
        lines,
        size,
        look,
        unit=ranking.axis,
        including=score_limits(lines, ceiling, name == "success"),
        may_be_log=True,
        ceiling=ceiling,
    )
