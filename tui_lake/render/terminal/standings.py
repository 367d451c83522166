"""A sweep's ranking as text: the table, the verdict and the curves with their bands."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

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
from tui_lake.sweeps.ranking import Ranking, Standing
from tui_lake.text import count, duration, number, percent, printable

_KEY = {
    # What the table's columns mean, by a word of their headers.
    "middle half": "The middle half leaves out the best and the worst quarter of the seeds.",
    "near": "Near optimal is within 2% of the optimal value; the work to get near is a median.",
    "iterations": "A planner has no luck, so is run once. A short one's time is a median of 5.",
}
_METRICS = {
    # In full, and in short.
    "success": ("final success of the greedy policy", "success"),
    "mean_return": ("final return of the greedy policy", "return"),
    "value": ("final discounted value of the greedy policy", "value"),
    "recent_return": ("return in the last 100 training episodes", "training return"),
    "recent_length": ("length of the last 100 training episodes", "episode length"),
    "table_error": ("final distance from the optimal table", "final error"),
    "mean_error": ("distance from the policy's exact values, averaged over episodes", "mean error"),
    "seconds": ("computing time", "time"),
    "iterations": ("iterations", "iterations"),
    "backups": ("backups", "backups"),
}
_UNDEFINED = {
    "score": "the world does not define it",
    "reward": "no episode ended, or a planner played none",
    "length": "no episode ended, or a planner played none",
    "mean_error": "that takes a learner, a fixed policy and a world whose odds are known",
    "time": "it was not timed",
    "work": "only a planner has iterations",
    "error": "that takes a world whose odds are known, and a learner of values",
}
_MEASURE_OF_CURVE: dict[str, Measure] = {
    "training_return": "reward",
    "training_length": "length",
    "table_error": "error",
}
_CHOSEN = "#e5484d"
_FAINT_BAND = {True: "#59616b", False: "#a3abb5"}
"""By whether the theme is dark. The curves lead."""


def metric_title(ranking: Ranking, metric: str = "") -> str:
    return _about_the_policy(ranking, _METRICS[metric or ranking.metric][0])


def short_title(metric: str) -> str:
    return _METRICS[metric][1]


def curve_title(ranking: Ranking, curve: str = "") -> str:
    measure = _MEASURE_OF_CURVE.get(curve or ranking.charted, "score")
    return _about_the_policy(ranking, title_of(measure, ranking.headline.removeprefix("mean_")))


def _about_the_policy(ranking: Ranking, title: str) -> str:
    if not ranking.predicts:
        return title
    return title.replace("greedy", "fixed").replace("optimal table", "policy's exact values")


def heading(ranking: Ranking) -> str:
    firsts = {"length": "shortest", "error": "smallest", "time": "shortest", "work": "fewest"}
    return f"Ranked by {metric_title(ranking)}, {firsts.get(ranking.measure, 'highest')} first"


def sample_size(standings: list[Standing], intervals: str) -> str:
    """How many seeds there really are, which is fewer than planned if runs failed."""
    runs = [each.runs for each in standings if not each.variant.plans]
    if not runs:
        return "One run each, as a planner has no luck"
    seeds = f"{min(runs):,} to " * (min(runs) < max(runs)) + count(max(runs), "seed")
    planners = "; one run of a planner" * (len(runs) < len(standings))
    return (
        f"Mean of {seeds}{f', with 95% {intervals}' * bool(intervals and max(runs) > 1)}{planners}"
    )


def as_score(ranking: Ranking, value: float) -> str:
    return {"success": percent, "seconds": duration}.get(ranking.metric, number)(value)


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
    ranking: Ranking,
    look: Look,
    width: int | None = None,
    chosen: int | None = None,
    colours: Sequence[str] = (),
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
        if colours:
            line.stylize(colours[place] if place >= 0 else "")
        elif place == chosen or 0 <= place < CURVES:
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

    def other(header: str, name: str, need: int, show: Callable[[float], str]) -> _Column:
        found = [None if name == ranking.metric else each.means.get(name) for each in standings]
        return _Column([header, *(show(each.value) if each else "-" for each in found)], need)

    def to_get_near(unit: str, need: int) -> _Column:
        work = [each.to_optimal[f"{unit}_to_optimal"] for each in standings]
        return _Column(
            [f"{unit} to get near", *("-" if x is None else _whole(x) for x in work)], need
        )

    standings = ranking.standings
    plans = [each.variant.plans for each in standings]
    means = [each.mean for each in standings]
    middles = [each.interquartile_mean for each in standings]
    near = [each.near_optimal for each in standings]
    middle_means = (
        "-" if each.variant.plans else as_score(ranking, each.interquartile_mean.value)
        for each in standings
    )
    columns = [
        _Column(
            [
                short_title(ranking.metric) if all(plans) else "mean",
                *(as_score(ranking, each.value) for each in means),
            ],
            9,
        ),
        _Column(["95% interval", *map(interval, means)], 8, is_quiet=True),
        _Column(["middle half's mean", *middle_means], 2),
        _Column(["95% interval", *map(interval, middles)], 0, is_quiet=True),
        other("error over episodes", "mean_error", 4, number),
        _Column(["end near optimal", *("-" if x is None else f"{x:.0%}" for x in near)], 4),
    ]
    if any(plans):
        columns += [
            other("iterations", "iterations", 7, _whole),
            other("backups", "backups", 5, _whole),
            other("time", "seconds", 6, duration),
            to_get_near("backups", 3),
        ]
    else:
        columns += [to_get_near("steps", 3), to_get_near("episodes", 1)]
    return [column for column in columns if set(column.cells[1:]) != {"-"}]


def _whole(amount: float) -> str:
    return f"{amount:,.0f}"


def key(ranking: Ranking) -> list[str]:
    headers = " ".join(column.cells[0] for column in _columns(ranking))
    return [meaning for word, meaning in _KEY.items() if word in headers]


def gaps(ranking: Ranking) -> list[str]:
    """Which runs the ranking leaves out, and why."""
    causes = {
        "an earlier tui-lake did not record this measure": ranking.unrecorded,
        _UNDEFINED.get(ranking.metric, _UNDEFINED[ranking.measure]): ranking.undefined,
    }
    return [f"No figure for {count(runs, 'run')}: {why}." for why, runs in causes.items() if runs]


def verdict(ranking: Ranking) -> str:
    standings, leaders = ranking.standings, ranking.leaders
    if len(standings) < 2:
        return ""
    seeded = [each.runs for each in standings[:leaders] if not each.variant.plans]
    if not seeded and (leaders > 1 or all(each.variant.plans for each in standings)):
        if ranking.measure == "time":
            return "Times depend on the machine and its load; backups do not."
        tie = f"The top {leaders} tie, and are in order of backups"
        return f"{tie if leaders > 1 else 'The lead is exact'}: a planner has no luck."
    test = "permutation test, 5% level"
    if leaders == 1:
        rivals = "the runner-up" if len(standings) == 2 else "each of the others"
        return f"The leader is ahead of {rivals} by more than chance would explain ({test})."
    runs = min(seeded)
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
    is_score = name == ranking.headline
    if is_score:
        ceiling = fair_ceiling(lines, [standings[place].ceiling for place in places])
    if rises := is_score or ranking.sign > 0:
        including = [*score_limits(lines, ceiling, name == "success"), *[0.0] * is_success]

    legend = []
    # Without colour, the band's edges would pass for two more variants.
    if standings[chosen].runs > 1 and (look.depth != "none" or len(places) == 1):
        xs, edges = standings[chosen].curve[ranking.axis], standings[chosen].band[name]
        grey = _FAINT_BAND[look.dark] if look.depth == "many" else BAND
        lines += [charts.line(xs, edge, grey, behind=True) for edge in edges]
        legend.append(
            f"{'outer lines' if look.depth == 'none' else 'faint grey'}: 95% band of #{chosen + 1}"
        )
    if ceiling is not None:
        legend.append("dashes: the best possible")
    against = " against computing time" * (ranking.axis == "ms")
    title = Text.assemble((curve_title(ranking).capitalize() + against, "bold"))
    is_mean = not all(each.variant.plans for each in standings)
    notes = ([*["mean over seeds"] * is_mean, *legend], legend, legend[:1])
    titles = (title + Text(f"  {' · '.join(each)}", look.style("muted")) for each in notes)
    return [
        first_that_fits(width, *titles),
        *charts.chart(
            lines,
            (width, height - 1),
            look,
            unit=ranking.axis,
            including=including,
            may_be_log=rises,
            ceiling=ceiling,
            tick=tick_format(name == "success"),
        ),
    ]
