"""A sweep's variants in order of merit, each with its mean learning curve."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import inf

import numpy as np

from tui_lake.analysis import statistics
from tui_lake.analysis.significance import count_leaders
from tui_lake.analysis.statistics import UNBOUNDED, Bounds, Estimate
from tui_lake.config import Config, resolve
from tui_lake.errors import LakeError
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.mean_curve import MeanCurve
from tui_lake.sweeps.plan import Sweep, Variant
from tui_lake.sweeps.work import LATER_FIGURES, Result
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.model import Floats

_CEILINGS = {"success": "best_success", "mean_return": "best_return", "value": "best_value"}
_SAMPLED = {"success": "sampled_success", "mean_return": "sampled_return"}
_MEASURES = {
    # The final figure that is ranked, and the curve that leads up to it.
    "reward": ("recent_return", "training_return"),
    "length": ("recent_length", "training_length"),
    "error": ("table_error", "table_error"),
}
_LOWEST_FIRST = ("length", "error")


@dataclass(frozen=True)
class Standing:
    variant: Variant
    number: int
    """Its place in the plan, which is the same in every ranking."""
    scores: Floats
    """By seed; NaN where the run is missing."""
    mean: Estimate
    interquartile_mean: Estimate
    near_optimal: float | None
    """The share of seeds that ended within 2% of the optimal value."""
    steps_to_optimal: float | None
    """The median, among seeds that ever got there, of when they first did."""
    curve: dict[str, Floats]
    """The ranking's axis, and along it the mean over seeds of the charted curves."""
    band: dict[str, tuple[Floats, Floats]]
    """The low and high edges of the 95% interval around each mean."""
    ceiling: float | None
    diagnoses: dict[str, list[int]]
    """The seeds that got each diagnosis."""

    @property
    def runs(self) -> int:
        return int((~np.isnan(self.scores)).sum())


@dataclass(frozen=True)
class Ranking:
    measure: str
    """`score`, `reward`, `length` or `error`."""
    metric: str
    """The final figure that is ranked."""
    charted: str
    """The curve that goes with it."""
    headline: str
    """The curve of the greedy score: `success` on lakes, else `mean_return`."""
    axis: str
    """What the variants' curves have in common: `episodes` or `steps`."""
    standings: list[Standing] = field(default_factory=list)
    leaders: int = 0
    """How many at the top may be the best; 1 means a winner. The rest are clearly behind."""
    unrecorded: int = 0
    """How many runs are left out because they were made before the metric was recorded."""
    undefined: int = 0
    """How many are left out because they have no such figure."""

    @property
    def sign(self) -> int:
        """Scores times this are the better the higher."""
        return -1 if self.measure in _LOWEST_FIRST else 1


def rank(folder: SweepFolder, by: str | None = None) -> Ranking:
    """By a measure, or by the name of a final figure. The greedy score is the default."""
    sweep, gaps = folder.sweep, Counter[str]()
    blank = _blank_ranking(sweep, by or "score")
    good = (result for result in folder.results() if not result.error)
    standings = [
        standing
        for at, runs in groupby(good, lambda result: result.index // sweep.seeds)
        if (standing := _standing(sweep, at, _scored(runs, blank.metric, gaps), blank))
    ]
    standings.sort(key=lambda standing: -blank.sign * standing.mean.value)
    return replace(
        blank,
        standings=standings,
        leaders=count_leaders(blank.sign * np.array([standing.scores for standing in standings])),
        unrecorded=gaps["unrecorded"],
        undefined=gaps["undefined"],
    )


def _blank_ranking(sweep: Sweep, by: str) -> Ranking:
    worlds = {variant.config.env: variant.config for variant in sweep.variants}.values()
    headline = "success" if all(map(_goes_by_success, worlds)) else "mean_return"
    axis = "steps" if any(resolve(each.config).steps for each in sweep.variants) else "episodes"
    for measure, (metric, charted) in _MEASURES.items():
        if by in (measure, metric):
            return Ranking(measure, metric, charted, headline, axis)
    return Ranking("score", headline if by == "score" else by, headline, headline, axis)


def _goes_by_success(config: Config) -> bool:
    try:
        return build_world(config).headline == "success"
    except LakeError:  # None of its runs is ranked.
        return True


def _scored(
    results: Iterable[Result], metric: str, gaps: Counter[str]
) -> Iterator[tuple[Result, float]]:
    """Each result that has a score, with that score. The others are counted in `gaps`."""
    for result in results:
        figures = result.figures
        if (score := figures.get(_SAMPLED.get(metric, metric), figures.get(metric))) is not None:
            yield result, score
        else:
            is_early = metric in LATER_FIGURES and metric not in figures
            gaps["unrecorded" if is_early else "undefined"] += 1


def _standing(
    sweep: Sweep, number: int, scored: Iterable[tuple[Result, float]], ranking: Ranking
) -> Standing | None:
    table, curve = np.full((sweep.seeds, 3), np.nan), MeanCurve(ranking.axis)
    diagnoses: dict[str, list[int]] = {}
    for result, score in scored:
        figures, seed = result.figures, result.index % sweep.seeds
        row = (score, figures.get("near_optimal"), figures.get("steps_to_optimal"))
        table[seed] = np.array(row, np.float64)
        curve.add(result)
        for code in dict.fromkeys(result.diagnoses):
            diagnoses.setdefault(code, []).append(seed)

    scores, near, steps = (column[~np.isnan(column)] for column in table.T)
    if not len(scores):
        return None
    names = dict.fromkeys((ranking.headline, "training_return", ranking.charted))
    bands = {name: curve.band(name, _bounds(name, figures)) for name in names}
    return Standing(
        sweep.variants[number],
        number,
        table[:, 0].copy(),
        statistics.mean(scores, _bounds(ranking.metric, figures)),
        statistics.interquartile_mean(scores),
        float(near.mean()) if len(near) else None,
        float(np.median(steps)) if len(steps) else None,
        {ranking.axis: curve.grid} | {name: band[0] for name, band in bands.items()},
        {name: band[1:] for name, band in bands.items()},
        figures.get(_CEILINGS[ranking.headline]),
        diagnoses,
    )


def _bounds(name: str, figures: Mapping[str, float | None]) -> Bounds:
    """What is known of the range of a score, from the figures of any one run."""
    if any(name in _MEASURES[measure] for measure in _LOWEST_FIRST):
        return 0.0, inf
    floor, top = (0.0, 1.0) if name == "success" else UNBOUNDED
    ceiling = figures.get(_CEILINGS.get(name, ""))
    return floor, top if ceiling is None else ceiling
