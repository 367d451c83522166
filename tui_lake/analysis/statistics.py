"""Means over seeds, with 95% intervals that hold for few seeds and for lopsided scores."""

from math import inf, sqrt
from typing import NamedTuple, Self

import numpy as np
from scipy import special

from tui_lake.worlds.model import Floats

Bounds = tuple[float, float]
"""The lowest and the highest score that a run can have."""
UNBOUNDED = (-inf, inf)

_TAIL = 0.025
_RESAMPLES = 2000


class Estimate(NamedTuple):
    """One seed gives no interval."""

    value: float
    low: float | None
    high: float | None


class Tally(NamedTuple):
    """All that intervals need to know of the scores so far, for many means at once."""

    seeds: Floats
    total: Floats
    squares: Floats
    least: Floats
    most: Floats

    @classmethod
    def of(cls, scores: Floats) -> Self:
        """From a row for each seed. NaN stands for a score that is missing."""
        return cls(
            np.sum(~np.isnan(scores), axis=0, dtype=np.float64),
            np.nansum(scores, axis=0),
            np.nansum(scores**2, axis=0),
            np.fmin.reduce(scores),
            np.fmax.reduce(scores),
        )

    def plus(self, other: "Tally") -> "Tally":
        return Tally(
            self.seeds + other.seeds,
            self.total + other.total,
            self.squares + other.squares,
            np.fmin(self.least, other.least),
            np.fmax(self.most, other.most),
        )


def mean(scores: Floats, bounds: Bounds = UNBOUNDED) -> Estimate:
    value, low, high = (float(each[0]) for each in means(Tally.of(scores[:, None]), bounds))
    return Estimate(value, low, high) if len(scores) > 1 else Estimate(value, None, None)


@np.errstate(invalid="ignore", divide="ignore")
def means(tally: Tally, bounds: Bounds = UNBOUNDED) -> tuple[Floats, Floats, Floats]:
    """The means, and the low and high ends of their intervals; NaN where seeds are too few.

    Student's interval is too short on the side of a rare, bad seed. So each end is moved out,
    if need be, to where it would be with one more seed at that extreme.
    """
    seeds, (floor, ceiling) = tally.seeds, bounds
    centre = tally.total / seeds
    variance = np.maximum(tally.squares / seeds - centre**2, 0)
    student = special.stdtrit(seeds - 1, 1 - _TAIL) * np.sqrt(variance / (seeds - 1))

    worst, best = tally.least, tally.most
    if 0 < ceiling - floor < inf:
        # Ten seeds that all reach the ceiling may hide a rare one that fails altogether. The
        # power confines this allowance to means near a bound, and was chosen by simulation.
        height = np.clip((centre - floor) / (ceiling - floor), 0, 1)
        worst = worst + (floor - worst) * height**8
        best = best + (ceiling - best) * (1 - height) ** 8
    below = np.maximum(student, _reach(seeds, variance, centre - worst, best - centre))
    above = np.maximum(student, _reach(seeds, variance, best - centre, centre - worst))
    low, high = np.maximum(centre - below, floor), np.minimum(centre + above, ceiling)
    return centre, np.minimum(low, centre), np.maximum(high, centre)


def _reach(seeds: Floats, variance: Floats, ahead: Floats, behind: Floats) -> Floats:
    """How far the interval goes towards an extreme that is so far `ahead` of the mean.

    Give the seeds and that extreme random weights, as in the Bayesian bootstrap, and fit a beta
    distribution to their mean. For scores of 0 and 1 this is Clopper and Pearson's interval.
    """
    span, shift = ahead + behind, ahead / (seeds + 1)
    spread = ((seeds * variance + ahead**2) / (seeds + 1) - shift**2) / (seeds + 2)
    share = (behind + shift) / span
    size = share * (1 - share) * span**2 / spread - 1
    end = special.betaincinv(share * size, (1 - share) * size, 1 - _TAIL)
    return np.asarray(np.nan_to_num(end * span - behind))


def _middle_mean(scores: Floats, axis: int) -> Floats:
    from scipy import stats  # It takes half a second, so a sweep loads it while its runs go on.

    return np.asarray(stats.trim_mean(scores, 0.25, axis=axis))


def interquartile_mean(scores: Floats) -> Estimate:
    """The mean of the middle half, which one unlucky seed cannot drag down."""
    from scipy import stats

    value, seeds = float(_middle_mean(scores, 0)), len(scores)
    if seeds < 2:
        return Estimate(value, None, None)
    if np.ptp(scores) < 1e-12:
        return Estimate(value, value, value)
    # A bootstrap of few seeds is too narrow, by as much as the normal is beside Student's t.
    tail = special.ndtr(special.stdtrit(seeds - 1, _TAIL) * sqrt(seeds / (seeds - 1)))
    interval = stats.bootstrap(
        (scores,),
        _middle_mean,
        n_resamples=_RESAMPLES,
        batch=max(1, 200_000 // seeds),
        vectorized=True,
        confidence_level=1 - 2 * float(tail),
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return Estimate(value, float(interval.low), float(interval.high))
