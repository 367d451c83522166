"""A sweep's variants in order of merit, each with its mean learning curve."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import inf, isclose

import numpy as np

from tui_lake.analysis import statistics
from tui_lake.analysis.significance import count_leaders
from tui_lake.analysis.statistics import UNBOUNDED, Bounds, Estimate
from tui_lake.config import resolve
from tui_lake.errors import InputError, LakeError
from tui_lake.sweeps.mean_curve import MeanCurve
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.results import LATER_FIGURES, Result, Results
from tui_lake.sweeps.variants import Variant
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World

_CEILINGS = {"success": "best_success", "mean_return": "best_return", "value": "best_value"}
_SAMPLED = {"success": "sampled_success", "mean_return": "sampled_return"}
_MEASURES = {
    # For each final figure that can be ranked: its measure, and the curve that leads up to it.
    "success": ("score", None),
    "mean_return": ("score", None),
    "value": ("score", None),
    "recent_return": ("reward", "training_return"),
    "recent_length": ("length", "training_length"),
    "table_error": ("error", "table_error"),
    "mean_error": ("error", "table_error"),
    "seconds": ("time", None),
    "iterations": ("work", None),
    "backups": ("work", None),
}
_USUAL_METRIC = {measure: metric for metric, (measure, _) in reversed(_MEASURES.items())}
_LOWEST_FIRST = ("length", "error", "time", "work")
_PLAYED = ("recent_return", "recent_length", "mean_error")
"""It takes episodes to have these."""
_MEDIANS = ("steps_to_optimal", "episodes_to_optimal", "backups_to_optimal")
_MEANS = ("iterations", "backups", "seconds", "mean_error")


@dataclass(frozen=True)
class Standing:
    variant: Variant
    number: int
    """Its place in the plan, which is the same in every ranking."""
    scores: Floats
    """By seed; NaN where the run is missing. A planner has only one."""
    mean: Estimate
    interquartile_mean: Estimate
    near_optimal: float | None
    """The share of seeds that ended within 2% of the optimal value."""
    to_optimal: dict[str, float | None]
    """By figure, the median, among seeds that ever got there, of when they first did."""
    means: dict[str, Estimate]
    """Of what the runs cost, and of a prediction's error over its episodes, where there is one."""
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
    """`score`, `reward`, `length`, `error`, `time` or `work`."""
    metric: str
    """The final figure that is ranked."""
    charted: str
    """The curve that goes with it."""
    headline: str
    """The curve of the greedy score: `success` on lakes, else `mean_return`."""
    axis: str
    """What the variants' curves have in common: one of a curve's columns."""
    predicts: bool = False
    """Whether all the variants hold a policy fixed."""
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


def check_measure(by: object) -> None:
    names = [*_USUAL_METRIC.keys() - {"work"}, *_MEASURES]
    if by is not None and by not in names:
        raise InputError(f"rank_by must be one of {', '.join(sorted(names))}, not {by!r}.")


def usual_measure(sweep: Sweep) -> str:
    """The score; but all who value one and the same policy have the same, so then the error."""
    policies = {variant.config.get("policy") for variant in sweep.variants}
    is_shared = all(policies) and "policy" not in sweep.varied
    return "error" if is_shared and all(world.model for world in _worlds(sweep)) else "score"


def rank(results: Results, by: str | None = None) -> Ranking:
    """By a measure, or by the name of a final figure."""
    sweep, gaps = results.sweep, Counter[str]()
    blank = _blank_ranking(sweep, by or usual_measure(sweep))
    good = (result for result in results.results() if not result.error)
    standings = [
        standing
        for at, runs in groupby(good, lambda result: result.index // sweep.seeds)
        if (standing := _standing(sweep, at, _scored(runs, blank.metric, gaps), blank))
    ]
    standings.sort(key=lambda standing: _place(standing, blank.sign))
    return replace(
        blank,
        standings=standings,
        leaders=_leaders(standings, blank.sign, sweep.seeds),
        unrecorded=gaps["unrecorded"],
        undefined=gaps["undefined"],
    )


def _place(standing: Standing, sign: int) -> tuple[float, float]:
    """Planners tend to tie, but for rounding. Then the one with less work comes first."""
    work = standing.means["backups"].value if standing.variant.plans else inf
    return -sign * float(f"{standing.mean.value:.10g}"), work


def _leaders(standings: list[Standing], sign: int, seeds: int) -> int:
    """A planner's figure is exact: it stands against every seed, and two need no test."""
    scores = np.array([np.broadcast_to(standing.scores, seeds) for standing in standings])
    leaders = count_leaders(sign * scores)
    while leaders > 1 and standings[0].variant.plans:
        last = standings[leaders - 1]
        if not last.variant.plans or isclose(last.mean.value, standings[0].mean.value):
            break
        leaders -= 1
    return leaders


def _blank_ranking(sweep: Sweep, by: str) -> Ranking:
    by_success = all(world.headline == "success" for world in _worlds(sweep))
    headline = "success" if by_success else "mean_return"
    metric = headline if by == "score" else _USUAL_METRIC.get(by, by)
    measure, charted = _MEASURES[metric]
    predicts = all(variant.config.get("policy") for variant in sweep.variants)
    usual = "table_error" if measure != "score" and usual_measure(sweep) == "error" else headline
    return Ranking(measure, metric, charted or usual, headline, _axis(sweep, metric), predicts)


def _axis(sweep: Sweep, metric: str) -> str:
    """One planner's iterations are not another's, and a learner has none. All make backups."""
    if metric in ("seconds", "iterations", "backups"):
        return "ms" if metric == "seconds" else metric
    variants = sweep.variants
    if any(each.plans for each in variants) and metric not in _PLAYED:
        is_one_kind = len({each.config.get("algorithm") for each in variants}) == 1
        return "iterations" if is_one_kind else "backups"
    in_steps = any(resolve(each.config).steps for each in variants if not each.plans)
    return "steps" if in_steps else "episodes"


def _worlds(sweep: Sweep) -> Iterator[World]:
    for config in {variant.config.env: variant.config for variant in sweep.variants}.values():
        with suppress(LakeError):  # None of its runs is ranked.
            yield build_world(config)


def _scored(
    results: Iterable[Result], metric: str, gaps: Counter[str]
) -> Iterator[tuple[Result, float]]:
    """Each result that has a score, with that score. The others are counted in `gaps`."""
    for result in results:
        figures = result.figures
        if (score := figures.get(_SAMPLED.get(metric, metric), figures.get(metric))) is not None:
            yield result, score
        else:
            is_early = metric in LATER_FIGURES and "table_error" not in figures
            gaps["unrecorded" if is_early else "undefined"] += 1


def _standing(
    sweep: Sweep, number: int, scored: Iterable[tuple[Result, float]], ranking: Ranking
) -> Standing | None:
    variant, others = sweep.variants[number], ("near_optimal", *_MEDIANS, *_MEANS)
    table = np.full((sweep.seeds_of(variant), 1 + len(others)), np.nan)
    curve, diagnoses = MeanCurve(ranking.axis), dict[str, list[int]]()
    for result, score in scored:
        figures, seed = result.figures, result.index % sweep.seeds
        table[seed] = np.array([score, *map(figures.get, others)], np.float64)
        curve.add(result)
        for code in dict.fromkeys(result.diagnoses):
            diagnoses.setdefault(code, []).append(seed)

    scores, *columns = (column[~np.isnan(column)] for column in table.T)
    known = {name: column for name, column in zip(others, columns, strict=True) if len(column)}
    if not len(scores):
        return None
    names = dict.fromkeys((ranking.headline, "training_return", ranking.charted))
    bands = {name: curve.band(name, _bounds(name, figures)) for name in names}
    return Standing(
        variant,
        number,
        table[:, 0].copy(),
        statistics.mean(scores, _bounds(ranking.metric, figures)),
        statistics.interquartile_mean(scores),
        float(known["near_optimal"].mean()) if "near_optimal" in known else None,
        {name: float(np.median(known[name])) if name in known else None for name in _MEDIANS},
        {name: statistics.mean(known[name], (0, inf)) for name in _MEANS if name in known},
        {ranking.axis: curve.grid} | {name: band[0] for name, band in bands.items()},
        {name: band[1:] for name, band in bands.items()},
        figures.get(_CEILINGS[ranking.headline]),
        diagnoses,
    )


def _bounds(name: str, figures: Mapping[str, float | None]) -> Bounds:
    """What is known of the range of a score, from the figures of any one run."""
    if any(name in (m, curve) for m, (of, curve) in _MEASURES.items() if of in _LOWEST_FIRST):
        return 0.0, inf
    floor, top = (0.0, 1.0) if name == "success" else UNBOUNDED
    ceiling = figures.get(_CEILINGS.get(name, ""))
    return floor, top if ceiling is None else ceiling
