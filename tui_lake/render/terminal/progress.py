"""How learning is going: the score line, the curves, the sparklines and the log."""

from collections.abc import Sequence
from functools import partial
from math import isnan

import numpy as np
from numpy.typing import ArrayLike
from rich.text import Text

from tui_lake.analysis.sampling import Sample
from tui_lake.render.run_view import RunView, binned
from tui_lake.render.scales import x_axis
from tui_lake.render.terminal import charts
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.look import Look, series_colour
from tui_lake.render.terminal.scores import headline_format
from tui_lake.text import number
from tui_lake.training.history import CurvePoint

_POWER_FOR_ZERO = -18


def score_line(run: RunView, look: Look, width: int, sample: Sample | None = None) -> Text:
    """A `sample` is larger than the curve's, so it is preferred where scores are sampled."""
    score = sample.mean_return if sample else run.headline(run.curve[-1])
    show, muted = headline_format(run.world), look.style("muted")
    text = Text.assemble(f"{run.world.headline} ", (show(score), look.style("good")))
    if run.target is None:
        return text.append("  sampled" if sample else "  from a small sample", muted)
    gap = " " * (2 if width < 60 else 5)
    return text.append_text(
        Text.assemble(
            (f"{gap}γ={run.config.gamma:g} optimum ", muted),
            show(run.target.optimal),
            (f"{gap}ceiling ", muted),
            show(run.target.ceiling),
        )
    )


def chart_names(run: RunView) -> list[str]:
    has = {
        "residual": len(run.residuals) and not run.steps,
        "score": True,
        "reward": True,
        "error": run.optimal_table is not None,
    }
    return [name for name in has if has[name]]


def learning_chart(
    run: RunView,
    name: str,
    size: tuple[int, int],
    look: Look,
    pinned: Sequence[RunView] = (),
    moment: RunView | None = None,
) -> list[Text]:
    """One of `chart_names`, with a marker at an earlier `moment` of the run."""
    if name == "residual":
        return _residual_chart(run, size, look)
    runs = [run, *pinned]
    unit, x_end = ("episodes", 0) if name == "reward" else x_axis(run)
    x_end = max(x_end, *(getattr(each, unit) for each in runs), 1)
    lines = [
        charts.line(*_series(each, name, unit, x_end, size[0]), series_colour(at))
        for at, each in enumerate(runs)
    ]
    scores = " or ".join(dict.fromkeys(each.world.headline for each in runs))
    label = {"reward": "training reward", "error": "error against Q*"}.get(name, scores)
    lacking = sum(not each.points for each in lines[1:])
    draw = partial(
        charts.chart,
        lines,
        size,
        look,
        x_end=x_end,
        x_label=f"{label}, by {unit}{f' ({lacking} pinned: none)' if lacking else ''}",
        marker=getattr(moment, unit) if moment else None,
    )
    if name != "score":
        return draw(including=[0] if name == "error" else [], may_be_log=name == "reward")
    ceilings = [each.target.ceiling if each.target else None for each in runs]
    ceiling = fair_ceiling(lines, ceilings)
    limits = score_limits(lines, ceiling, scores == "success")
    return draw(including=limits, may_be_log=True, ceiling=ceiling)


def _series(
    run: RunView, name: str, unit: str, x_end: int, width: int
) -> tuple[ArrayLike, ArrayLike]:
    if name == "reward":
        return binned(run.history.reward, max(2, width * run.episodes // x_end))
    ys = [point.error if name == "error" else run.headline(point) for point in run.curve]
    if not run.steps and run.known.any():  # A solved or imported table is a level, not a curve.
        return [0, x_end], [ys[-1]] * 2
    return [getattr(point, unit) for point in run.curve], ys


def _residual_chart(run: RunView, size: tuple[int, int], look: Look) -> list[Text]:
    def tick(power: float) -> str:
        return short(10**power, 5) if power > _POWER_FOR_ZERO else "0"

    powers = np.log10(np.maximum(run.residuals, 10.0**_POWER_FOR_ZERO))
    lines = [charts.line(np.arange(1, len(powers) + 1), powers, series_colour(0))]
    return charts.chart(lines, size, look, x_label="largest change, by iteration", tick=tick)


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
        return 0, 1 if top > 0.5 or not top else 1.25 * top
    return top - 0.1 * abs(top) - 0.01, top


def sparklines(run: RunView, look: Look, width: int) -> Text:
    history = run.history
    series = {"reward": history.reward, "epsilon": history.epsilon, "length": history.length}
    if not run.uses_epsilon:
        del series["epsilon"]
    if width < 70:
        series = {{"epsilon": "ε", "length": "len"}.get(k, k): v for k, v in series.items()}
    room = max(2, (width + 2 - sum(len(name) + 8 for name in series)) // len(series))
    text = Text()
    for name, values in series.items():
        means = binned(values, room)[1].tolist()
        latest = values[-1:] if values is history.epsilon else values[-100:]
        recent = short(float(latest.mean(dtype=np.float64))) if means else ""
        bars = charts.sparkline(means, room, min([0, *means]), max(means, default=0))
        text.append(f"{name} ", look.style("muted"))
        text.append(bars, look.style("accent")).append(f" {recent:<4}  ")
    return text


def log_lines(run: RunView, look: Look, count: int, width: int) -> list[Text]:
    """The latest curve points, oldest first."""
    # Early in a run, several can fall within one episode.
    by_episode = {point.episodes: point for point in run.curve if point.episodes}
    points = list(by_episode.values())[-count:] if count > 0 else []
    return [Text(_log_line(run, point, width), look.style("muted")) for point in points]


def _log_line(run: RunView, point: CurvePoint, width: int) -> str:
    recent = slice(max(0, point.episodes - 100), point.episodes)
    parts = [
        f"{'episode ' if width > 70 else ''}{point.episodes:>9,}",
        f"{run.world.headline} {headline_format(run.world)(run.headline(point)):>6}",
        f"reward {short(float(run.history.reward[recent].mean(dtype=np.float64))):>4}",
    ]
    if run.uses_epsilon:
        parts.append(f"ε {run.history.epsilon[point.episodes - 1]:.3f}")
    if width > 80 and not isnan(point.error):
        parts.append(f"error {number(point.error)}")
    return ("   " if width > 60 else "  ").join(parts)
