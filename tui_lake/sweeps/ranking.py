"""A sweep's variants in order of merit, each with its mean learning curve."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from tui_lake.analysis import statistics
from tui_lake.analysis.significance import count_leaders
from tui_lake.analysis.statistics import UNBOUNDED, Bounds, Estimate
from tui_lake.config import Config, resolve
from tui_lake.errors import LakeError
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.mean_curve import MeanCurve
from tui_lake.sweeps.plan import Variant
from tui_lake.sweeps.work import Result
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.model import Floats

_CEILINGS = {"success": "best_success", "mean_return": "best_return", "value": "best_value"}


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
    """The ranking's axis, and along it the mean over seeds of its headline and training return."""
    band: dict[str, tuple[Floats, Floats]]
    """The low and high edges of the 95% interval around each mean."""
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
    """How many at the top may be the best; 1 means a winner. The rest are clearly behind."""


def rank(folder: SweepFolder, metric: str | None = None) -> Ranking:
    sweep = folder.sweep
    configs = [resolve(variant.config) for variant in sweep.variants]
    worlds = {variant.config.env: variant.config for variant in sweep.variants}.values()
    headline = "success" if all(map(_goes_by_success, worlds)) else "mean_return"
    metric = metric or headline
    axis = "steps" if any(config.steps for config in configs) else "episodes"
    good = (result for result in folder.results() if not result.error)
    standings = [
        standing
        for at, runs in groupby(good, lambda result: result.index // sweep.seeds)
        if (standing := _standing(sweep.variants[at], sweep.seeds, runs, metric, headline, axis))
    ]
    standings.sort(key=lambda standing: -standing.mean.value)
    leaders = count_leaders(np.array([standing.scores for standing in standings]))
    return Ranking(metric, headline, axis, standings, leaders)


def _goes_by_success(config: Config) -> bool:
    try:
        return build_world(config).headline == "success"
    except LakeError:  # None of its runs is ranked.
        return True


def _standing(
    variant: Variant, seeds: int, results: Iterable[Result], metric: str, headline: str, axis: str
) -> Standing | None:
    table, curve = np.full((seeds, 3), np.nan), MeanCurve(axis)
    sampled = {"success": "sampled_success", "mean_return": "sampled_return"}.get(metric, metric)
    for result in results:
        figures = result.figures
        score = figures.get(sampled, figures.get(metric))
        row = (score, figures.get("near_optimal"), figures.get("steps_to_optimal"))
        table[result.index % seeds] = np.array(row, np.float64)
        curve.add(result)

    scores, near, steps = (column[~np.isnan(column)] for column in table.T)
    if not len(scores):
        return None
    bands = {
        name: curve.band(name, _bounds(name, figures)) for name in (headline, "training_return")
    }
    return Standing(
        variant,
        table[:, 0].copy(),
        statistics.mean(scores, _bounds(metric, figures)),
        statistics.interquartile_mean(scores),
        float(near.mean()) if len(near) else None,
        float(np.median(steps)) if len(steps) else None,
        {axis: curve.grid} | {name: band[0] for name, band in bands.items()},
        {name: band[1:] for name, band in bands.items()},
        figures.get(_CEILINGS[headline]),
    )


def _bounds(name: str, figures: Mapping[str, float | None]) -> Bounds:
    """What is known of the range of a score, from the figures of any one run."""
    floor, top = (0.0, 1.0) if name == "success" else UNBOUNDED
    ceiling = figures.get(_CEILINGS.get(name, ""))
    return floor, top if ceiling is None else ceiling
