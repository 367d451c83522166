"""How learning is going: the curve, and the sparklines beside it."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from rich.text import Text

from tui_lake.render.measures import Measure, measured, title_for
from tui_lake.render.run_view import RunView
from tui_lake.render.scales import times, x_axis
from tui_lake.render.terminal import charts
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.lines import padded, wrapped
from tui_lake.render.terminal.look import Look, series_colour
from tui_lake.worlds.model import Floats

BAND = "#7a8490"
_POWER_FOR_ZERO = -18


def chart_title(run: RunView, measure: Measure) -> str:
    measure = _meant(run, measure)
    return "largest change" if _is_of_changes(run, measure) else title_for(run, measure)


def _meant(run: RunView, measure: Measure) -> Measure:
    """A fixed policy's score never moves, so its error comes first, and the score in that place."""
    swapped: dict[Measure, Measure] = {"score": "error", "error": "score"}
    return swapped.get(measure, measure) if run.config.policy and run.world.model else measure


def _is_of_changes(run: RunView, measure: Measure) -> bool:
    return (
        len(run.residuals) > 0
        and measure == ("reward" if run.steps else "score")
        and bool(run.plan or not run.steps)
    )


def _shared_axis(runs: Sequence[RunView], measure: Measure) -> tuple[str, float]:
    """Planners and learners have only backups and time in common."""
    moved = [each for each in runs if each.steps or not each.known.any()] or runs[:1]
    unit, end = x_axis(moved[0])
    if measure == "time":
        unit, end = "ms", 0
    elif len({each.plan is None for each in moved}) > 1:
        unit, end = "backups", 0
    return unit, max(end, *(times(each, unit)[-1] for each in moved), 1)


@lru_cache(maxsize=4)
def learning_chart(
    run: RunView,
    measure: Measure,
    size: tuple[int, int],
    look: Look,
    pinned: tuple[RunView, ...] = (),
    moment: RunView | None = None,
) -> list[Text]:
    """With a marker at an earlier `moment` of the run."""
    measure = _meant(run, measure)
    if _is_of_changes(run, measure) and (run.plan or not any(each.steps for each in pinned)):
        return _residual_chart(run, size, look)
    runs = [run, *pinned]
    unit, x_end = _shared_axis(runs, measure)
    lines = [
        _line(each, measured(each, measure), unit, x_end, series_colour(at))
        for at, each in enumerate(runs)
        if measure not in ("reward", "length") or (each.plan is None) == (run.plan is None)
    ]
    if not any(each.points for each in lines):
        note = f"This run has no {title_for(run, measure)} to draw."
        return padded(wrapped([Text(note, look.style("muted"))], size[0]), size[1])

    is_success = all(each.world.headline == "success" for each in runs)
    ceiling, including = None, [0.0] * (measure in ("length", "error"))
    if is_score := measure in ("score", "time"):
        ceiling = fair_ceiling(lines, [each.target and each.target.ceiling for each in runs])
        including = [*score_limits(lines, ceiling, is_success)]
        edges = np.array([(point.low, point.high) for point in run.curve]).T
        lines += [_line(run, edge, unit, x_end, BAND)._replace(behind=True) for edge in edges]
    elif measure == "reward":
        including = [*score_limits(lines, None, False), *[0.0] * is_success]
    return charts.chart(
        lines,
        size,
        look,
        x_end=x_end,
        unit=unit,
        including=including,
        may_be_log=is_score or measure == "reward",
        ceiling=ceiling,
        marker=times(moment, unit)[-1] if moment else None,
        tick=tick_format(is_success and is_score),
    )


def tick_format(is_success: bool) -> Callable[[float], str]:
    def as_percent(share: float) -> str:
        return f"{100 * share:.3g}%" if share >= 0.01 or not share else short(share, 5)

    return as_percent if is_success else charts.tick_label


def _line(run: RunView, values: Floats, unit: str, x_end: float, colour: str) -> charts.Line:
    if not run.steps and run.known.any():  # A solved or imported table is a level, not a curve.
        return charts.line([0, x_end], [values[-1]] * 2, colour)
    return charts.line(times(run, unit), values, colour)


def _residual_chart(run: RunView, size: tuple[int, int], look: Look) -> list[Text]:
    def tick(power: float) -> str:
        return short(10**power, 5) if power > _POWER_FOR_ZERO else "0"

    powers = np.log10(np.maximum(run.residuals, 10.0**_POWER_FOR_ZERO))
    lines = [charts.line(np.arange(1, len(powers) + 1), powers, series_colour(0))]
    return charts.chart(lines, size, look, unit="iterations", log_x=False, tick=tick)


def fair_ceiling(lines: Sequence[charts.Line], ceilings: Sequence[float | None]) -> float | None:
    """The first line's ceiling, unless a line from an easier world would pass through it."""
    ceiling = ceilings[0]
    others = [line for line, its in zip(lines, ceilings, strict=True) if its != ceiling]
    if ceiling is None or any(y > ceiling for line in others for _, y in line.points):
        return None
    return ceiling


def score_limits(
    lines: Sequence[charts.Line], ceiling: float | None, is_success: bool
) -> tuple[float, float]:
    """Heights that a chart of scores spans at the least, so that no ripple looks like a wave."""
    scores = [y for line in lines for _, y in line.points]
    top = max(scores if ceiling is None else [*scores, ceiling], default=0)
    if is_success:
        return 0, top if ceiling else 1 if top > 0.5 or not top else 1.25 * top
    return top - 0.1 * abs(top) - 0.01, top


@lru_cache(maxsize=4)
def sparklines(run: RunView, look: Look, width: int) -> list[Text]:
    """Along the chart's own time axis, each from zero, with the latest value beside it."""
    unit, x_end = x_axis(run)
    time = charts.TimeAxis.over(times(run, unit), x_end)
    series = {"return": measured(run, "reward"), "steps": measured(run, "length")}
    if run.plan:
        series = dict(zip(("change", "arrows"), series.values(), strict=True))
        series.pop("arrows" if run.config.policy else "", None)
    if run.uses_epsilon:
        series["epsilon"] = measured(run, "epsilon")
    lines = []
    for name, values in series.items():
        points = _line(run, values, unit, x_end, "").points
        heights = [0, *(y for _, y in points), *[1] * (name == "epsilon")]
        if name == "return" and run.target and run.world.headline == "return":
            heights.append(run.target.ceiling)
        drawn = charts.sparkline(points, max(2, width - 13), time, min(heights), max(heights))
        latest = short(points[-1][1]) if points else ""
        lines.append(
            Text.assemble(
                (f"{name:8}", look.style("muted")), (drawn, look.style("faint")), f"{latest:>5}"
            )
        )
    if run.config.in_use().get("close_call"):  # Or epsilon would seem to be all that explores.
        lines.append(Text(f"{'':8}+ close calls", look.style("muted")))
    return lines
