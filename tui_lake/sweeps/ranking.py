"""A sweep's variants in order of merit, each with its mean learning curve."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from tui_lake.analysis import statistics
from tui_lake.analysis.statistics import Estimate
from tui_lake.config import resolve
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.plan import Variant
from tui_lake.sweeps.work import CURVE_COLUMNS, Result
from tui_lake.worlds.model import Floats


@dataclass(frozen=True)
class Standing:
    variant: Variant
    scores: Floats
    """By seed; NaN where the run is missing."""
    mean: Estimate
    interquartile_mean: Estimate
    near_optimal: float | None
    """The share of seeds that ended within 2% of the optimal value."""
    steps_to_optimal: float | None
    """The median, among seeds that ever got there, of when they first did."""
    curve: dict[str, Floats]
    """The mean over seeds of each of `CURVE_COLUMNS`."""
    margin: dict[str, Floats]
    """Half the width of the 95% interval around each mean."""
    ceiling: float | None

    @property
    def runs(self) -> int:
        return int((~np.isnan(self.scores)).sum())


@dataclass(frozen=True)
class Ranking:
    metric: str
    headline: str
    """The curve that tells variants apart: `success` on lakes, else `mean_return`."""
    axis: str
    """What the variants' curves have in common: `episodes` or `steps`."""
    standings: list[Standing]
    leaders: int
    """How many at the top cannot be told apart."""


def rank(folder: SweepFolder, metric: str | None = None) -> Ranking:
    sweep = folder.sweep
    configs = [resolve(variant.config) for variant in sweep.variants]
    headline = "success" if all(config.family == "lake" for config in configs) else "mean_return"
    metric = metric or headline
    good = (result for result in folder.results() if not result.error)
    standings = [
        standing
        for at, results in groupby(good, lambda result: result.index // sweep.seeds)
        if (standing := _standing(sweep.variants[at], sweep.seeds, results, metric, headline))
    ]
    standings.sort(key=lambda standing: -standing.mean.value)
    leaders = min(1, len(standings))
    while leaders < len(standings) and not statistics.is_clearly_ahead(
        standings[0].scores, standings[leaders].scores
    ):
        leaders += 1
    axis = "steps" if any(config.steps for config in configs) else "episodes"
    return Ranking(metric, headline, axis, standings, leaders)


def _standing(
    variant: Variant, seeds: int, results: Iterable[Result], metric: str, headline: str
) -> Standing | None:
    table = np.full((seeds, 3), np.nan)
    sampled = {"success": "sampled_success", "mean_return": "sampled_return"}.get(metric, metric)
    # Running totals of 1, x and x², for each point and column of the curve.
    moments, best = np.zeros((3, 0, len(CURVE_COLUMNS))), None
    for result in results:
        figures = result.figures
        score = figures.get(sampled, figures.get(metric))
        row = (score, figures.get("near_optimal"), figures.get("steps_to_optimal"))
        table[result.index % seeds] = np.array(row, np.float64)
        best = figures.get("best_success" if headline == "success" else "best_return")
        points = np.array(result.curve, np.float64).reshape(-1, len(CURVE_COLUMNS))
        if len(points) > moments.shape[1]:
            moments = np.pad(moments, ((0, 0), (0, len(points) - moments.shape[1]), (0, 0)))
        known = np.nan_to_num(points)
        moments[:, : len(points)] += (~np.isnan(points), known, known**2)

    scores, near, steps = (column[~np.isnan(column)] for column in table.T)
    if not len(scores):
        return None
    with np.errstate(invalid="ignore", divide="ignore"):
        count, means = moments[0], moments[1] / moments[0]
        variance = np.maximum(moments[2] / count - means**2, 0) / np.maximum(count - 1, 1)
    return Standing(
        variant,
        table[:, 0].copy(),
        statistics.mean(scores),
        statistics.interquartile_mean(scores),
        float(near.mean()) if len(near) else None,
        float(np.median(steps)) if len(steps) else None,
        dict(zip(CURVE_COLUMNS, means.T, strict=True)),
        dict(zip(CURVE_COLUMNS, 1.96 * np.sqrt(variance).T, strict=True)),
        best,
    )
