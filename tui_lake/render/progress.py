"""How learning is going: the score line, the curves, the sparklines and the log."""

from collections.abc import Sequence
from math import isnan

import numpy as np
from rich.text import Text

from tui_lake.analysis.sampling import Sample
from tui_lake.render import charts
from tui_lake.render.cells import short
from tui_lake.render.look import Look, series_colour
from tui_lake.render.portrait import Portrait, binned
from tui_lake.render.scores import headline_format
from tui_lake.text import number
from tui_lake.training.history import Checkpoint


def score_line(run: Portrait, look: Look, width: int, sample: Sample | None = None) -> Text:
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


def chart_names(run: Portrait) -> list[str]:
    has = {
        "residual": len(run.residuals) and not run.steps,
        "score": True,
        "reward": True,
        "error": run.optimal_table is not None,
    }
    return [name for name in has if has[name]]


def x_axis(run: Portrait) -> tuple[str, int]:
    """Whether the run's length is set in episodes or in steps, and that length."""
    if run.config.steps and run.episodes < (run.config.episodes or 0):
        return "steps", run.config.steps
    return "episodes", run.config.episodes or 0


def score_curve(run: Portrait, unit: str, colour: str) -> charts.Line:
    xs = [getattr(point, unit) for point in run.curve]
    return charts.line(xs, [run.headline(point) for point in run.curve], colour)


def learning_chart(
    run: Portrait,
    name: str,
    size: tuple[int, int],
    look: Look,
    pinned: Sequence[Portrait] = (),
    moment: Portrait | None = None,
) -> list[Text]:
    """One of `chart_names`, with a marker at an earlier `moment` of the run."""
    colour, (unit, x_end) = series_colour(0), x_axis(run)
    if name == "residual":
        powers = np.log10(np.maximum(run.residuals, 1e-18))
        lines = [charts.line(np.arange(1, len(powers) + 1), powers, colour)]
        label = "largest change, by iteration"
        return charts.chart(lines, size, look, x_label=label, tick=lambda p: short(10**p, 5))
    if name == "reward":
        lines = [charts.line(*binned(run.history.reward, size[0]), colour)]
        at = moment.episodes if moment else None
        return charts.chart(lines, size, look, x_label="training reward, by episodes", marker=at)

    marker = getattr(moment, unit) if moment else None
    if name == "error":
        xs, errors = zip(*((getattr(point, unit), point.error) for point in run.curve), strict=True)
        lines, label = [charts.line(xs, errors, colour)], f"error against Q*, by {unit}"
        span = (0, max(errors))
        return charts.chart(
            lines, size, look, x_end=x_end, x_label=label, y_range=span, marker=marker
        )

    lines = [score_curve(each, unit, series_colour(at)) for at, each in enumerate([run, *pinned])]
    ceiling = run.target.ceiling if run.target else None
    return charts.chart(
        lines,
        size,
        look,
        x_end=x_end,
        x_label=f"{run.world.headline}, by {unit}",
        y_range=score_range(lines, ceiling, run.world.headline == "success"),
        ceiling=ceiling,
        marker=marker,
    )


def score_range(
    lines: Sequence[charts.Line], ceiling: float | None, is_success: bool
) -> tuple[float, float] | None:
    scores = [y for line in lines for _, y in line.points]
    top = max(scores if ceiling is None else [*scores, ceiling], default=0)
    if is_success:
        return 0, 1 if top > 0.5 or not top else 1.25 * top
    # An untrained walker can lose thousands, which would flatten all the rest.
    late = [y for line in lines for _, y in line.points[len(line.points) // 10 :]]
    return (min(min(late), top - 0.1 * abs(top) - 0.01), top) if late else None


def sparklines(run: Portrait, look: Look, width: int) -> Text:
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


def log_lines(run: Portrait, look: Look, count: int, width: int) -> list[Text]:
    """The latest checkpoints, oldest first."""
    points = [point for point in run.curve[-count:] if point.episodes] if count > 0 else []
    return [Text(_log_line(run, point, width), look.style("muted")) for point in points]


def _log_line(run: Portrait, point: Checkpoint, width: int) -> str:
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
