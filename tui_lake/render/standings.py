"""A sweep's ranking as text: the table, the verdict and the curves with their bands."""

from rich.text import Text

from tui_lake.analysis.statistics import MIN_SEEDS_TO_COMPARE, Estimate
from tui_lake.render import charts
from tui_lake.render.cells import short
from tui_lake.render.look import Look, series_colour
from tui_lake.render.progress import score_range
from tui_lake.sweeps.ranking import Ranking, Standing
from tui_lake.text import count, printable


def table(ranking: Ranking, look: Look, width: int | None = None) -> list[Text]:
    """A header and one line for each variant. Titles are cut only if a width is given."""
    titles = [printable(standing.variant.title) for standing in ranking.standings]
    room = max(map(len, titles), default=0)
    if width is not None and room > width - 58:
        titles = [printable(", ".join(s.variant.labels.values())) for s in ranking.standings]
        room = max(4, min(max(map(len, titles), default=0), width - 58))
    header = f"{'#':>2} {'':{room}} {'mean (95%)':>20} {'IQM (95%)':>20} {'in 2%':>5} {'steps':>5}"
    lines = [Text(header, look.style("muted"))]
    for place, (title, standing) in enumerate(zip(titles, ranking.standings, strict=True)):
        share, steps = standing.near_optimal, standing.steps_to_optimal
        lines.append(
            Text.assemble(
                (f"{place + 1:>2} {title[:room]:{room}}", series_colour(place)),
                f" {_estimate(standing.mean):>20} {_estimate(standing.interquartile_mean):>20}",
                f" {'-' if share is None else f'{share:.0%}':>5}",
                f" {'-' if steps is None else short(steps):>5}",
            )
        )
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
    """The leading variants' mean curves; the chosen one between the dotted edges of its band."""
    name, standings = ranking.headline, ranking.standings

    def curve(standing: Standing, place: int, side: int = 0) -> charts.Line:
        heights = standing.curve[name] + side * standing.margin[name]
        return charts.line(
            standing.curve[ranking.axis], heights, series_colour(place), dotted=bool(side)
        )

    lines = [curve(standings[chosen], chosen, side) for side in (0, -1, 1)]
    lines += [curve(each, place) for place, each in enumerate(standings[:4]) if place != chosen]
    ceiling = standings[chosen].ceiling
    return charts.chart(
        lines,
        size,
        look,
        x_label=f"mean {name.removeprefix('mean_')} and its 95% band, by {ranking.axis}",
        y_range=score_range(lines, ceiling, name == "success"),
        ceiling=ceiling,
    )
