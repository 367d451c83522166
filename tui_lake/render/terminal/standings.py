"""A sweep's ranking as text: the table, the verdict and the curves with their bands."""

from typing import NamedTuple, cast

from rich.cells import cell_len
from rich.text import Text

from tui_lake.analysis.significance import MIN_SEEDS_TO_COMPARE
from tui_lake.analysis.statistics import Estimate
from tui_lake.render.measures import Measure, title_of
from tui_lake.render.scales import CURVES
from tui_lake.render.terminal import charts
from tui_lake.render.terminal.lines import first_that_fits
from tui_lake.render.terminal.look import Look, series_colour
from tui_lake.render.terminal.progress import BAND, fair_ceiling, score_limits, tick_format
from tui_lake.sweeps.ranking import Ranking
from tui_lake.text import count, number, percent, printable

KEY = (
    "The middle half leaves out the best and the worst quarter of the seeds.",
    "Near optimal is within 2% of the optimal value; the steps to get near are a median.",
)
_METRICS = {
    "success": "final success of the greedy policy",
    "mean_return": "final return of the greedy policy",
    "value": "final discounted value of the greedy policy",
    "recent_return": "return in the last 100 training episodes",
    "recent_length": "length of the last 100 training episodes",
    "table_error": "final distance from the optimal table",
}
_UNDEFINED = {
    "score": "the world does not define it",
    "reward": "no episode ended",
    "length": "no episode ended",
    "error": "that takes a world whose odds are known, and a learner of values",
}
_CHOSEN = "#e5484d"
_FAINT_BAND = {True: "#59616b", False: "#a3abb5"}
"""By whether the theme is dark. The curves lead."""


def metric_title(ranking: Ranking) -> str:
    return _METRICS[ranking.metric]


def curve_title(ranking: Ranking) -> str:
    return title_of(cast(Measure, ranking.measure), ranking.headline.removeprefix("mean_"))


def heading(ranking: Ranking) -> str:
    first = {"length": "shortest", "error": "smallest"}.get(ranking.measure, "highest")
    return f"Ranked by {metric_title(ranking)}, {first} first"


def as_score(ranking: Ranking, value: float) -> str:
    return percent(value) if ranking.metric == "success" else number(value)


def colour_of(ranking: Ranking, place: int) -> str:
    """If there are colours enough, a variant keeps its own however the ranking changes."""
    standings = ranking.standings
    if all(each.number < CURVES for each in standings):
        return series_colour(standings[place].number)
    return series_colour(place) if place < CURVES else _CHOSEN


class _Column(NamedTuple):
    cells: list[str]
    """The header first."""
    need: int
    """Where there is too little room, the least needed go first. No screen shows a 0."""
    is_quiet: bool = False

    @property
    def width(self) -> int:
        return max(map(len, self.cells)) + 2


def table(
    ranking: Ranking, look: Look, width: int | None = None, chosen: int | None = None
) -> list[Text]:
    """A header and one line for each variant. Within a `width`, it leaves out what must go."""
    labels, columns, muted = _labels(ranking), _columns(ranking), look.style("muted")
    room = max(map(cell_len, labels))
    if width is not None:
        least, columns = min(room, width // 2), [each for each in columns if each.need]
        while len(columns) > 1 and 2 + least + sum(each.width for each in columns) > width:
            columns.remove(min(columns, key=lambda each: each.need))
        room = min(room, width - 2 - sum(each.width for each in columns))

    lines = []
    for place, label in enumerate(labels, -1):
        line = Text(label)
        line.truncate(room, overflow="ellipsis", pad=True)
        if place == chosen or 0 <= place < CURVES:
            line.stylize(colour_of(ranking, place))
        for column in columns:
            line.append(
                column.cells[place + 1].rjust(column.width), muted if column.is_quiet else ""
            )
        if chosen is not None:
            line = Text("▸ " if place == chosen else "  ") + line
        line.stylize_before(muted if place < 0 else "bold" if place == chosen else "")
        lines.append(line)
    return lines


def _labels(ranking: Ranking) -> list[str]:
    """The place and the varied settings, in columns under their names."""
    variants = [each.variant for each in ranking.standings]
    rows = [["#", *(variants[0].labels or [""])]] + [
        [str(place), *map(printable, each.labels.values() or [each.title])]
        for place, each in enumerate(variants, 1)
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=False)]
    return [
        "  ".join(
            cell + " " * (size - cell_len(cell)) for cell, size in zip(row, widths, strict=False)
        )
        for row in rows
    ]


def _columns(ranking: Ranking) -> list[_Column]:
    """Those that have something to say."""

    def interval(estimate: Estimate) -> str:
        ends = [as_score(ranking, end) for end in estimate[1:] if end is not None]
        return " to ".join(ends) or "-"

    means = [each.mean for each in ranking.standings]
    middles = [each.interquartile_mean for each in ranking.standings]
    near = [each.near_optimal for each in ranking.standings]
    steps = [each.steps_to_optimal for each in ranking.standings]
    columns = [
        _Column(["mean", *(as_score(ranking, each.value) for each in means)], 5),
        _Column(["95% interval", *map(interval, means)], 4, is_quiet=True),
        _Column(["middle half's mean", *(as_score(ranking, each.value) for each in middles)], 1),
        _Column(["95% interval", *map(interval, middles)], 0, is_quiet=True),
        _Column(["end near optimal", *("-" if x is None else f"{x:.0%}" for x in near)], 3),
        _Column(["steps to get near", *("-" if x is None else f"{x:,.0f}" for x in steps)], 2),
    ]
    return [column for column in columns if set(column.cells[1:]) != {"-"}]


def gaps(ranking: Ranking) -> list[str]:
    """Which runs the ranking leaves out, and why."""
    causes = {
        "an earlier tui-lake did not record this measure": ranking.unrecorded,
        _UNDEFINED[ranking.measure]: ranking.undefined,
    }
    return [f"No figure for {count(runs, 'run')}: {why}." for why, runs in causes.items() if runs]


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
    """Under a title, the mean curves of the best variants and of the chosen one, with its band."""
    name, standings, (width, height) = ranking.charted, ranking.standings, size
    places = list(dict.fromkeys([chosen, *range(min(CURVES, len(standings)))]))
    lines = [
        charts.line(
            standings[place].curve[ranking.axis],
            standings[place].curve[name],
            colour_of(ranking, place),
        )
        for place in places
    ]
    is_success, ceiling, including = ranking.headline == "success", None, [0.0]
    if ranking.measure == "score":
        ceiling = fair_ceiling(lines, [standings[place].ceiling for place in places])
    if ranking.sign > 0:
        including = [*score_limits(lines, ceiling, name == "success"), *[0.0] * is_success]

    key = []
    # Without colour, the band's edges would pass for two more variants.
    if standings[chosen].runs > 1 and (look.depth != "none" or len(places) == 1):
        xs, edges = standings[chosen].curve[ranking.axis], standings[chosen].band[name]
        grey = _FAINT_BAND[look.dark] if look.depth == "many" else BAND
        lines += [charts.line(xs, edge, grey, behind=True) for edge in edges]
        key.append(
            f"{'outer lines' if look.depth == 'none' else 'faint grey'}: 95% band of #{chosen + 1}"
        )
    if ceiling is not None:
        key.append("dashes: the best possible")
    title = Text.assemble((curve_title(ranking).capitalize(), "bold"))
    notes = (["mean over seeds", *key], key, key[:1])
    titles = (title + Text(f"  {' · '.join(each)}", look.style("muted")) for each in notes)
    return [
        first_that_fits(width, *titles),
        *charts.chart(
            lines,
            (width, height - 1),
            look,
            unit=ranking.axis,
            including=including,
            may_be_log=ranking.sign > 0,
            ceiling=ceiling,
            tick=tick_format(name == "success"),
        ),
    ]
