"""Summaries over seeds, with 95% bootstrap intervals, after Agarwal and others (2021)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from tui_lake.worlds.model import Floats

_RESAMPLES = 2000
MIN_SEEDS_TO_COMPARE = 5


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def mean(scores: Floats) -> Estimate:
    return _bootstrap(scores, np.mean)


def interquartile_mean(scores: Floats) -> Estimate:
    """The mean of the middle half, which one unlucky seed cannot drag down."""
    return _bootstrap(scores, lambda sample, axis: stats.trim_mean(sample, 0.25, axis=axis))


def is_clearly_ahead(leader: Floats, other: Floats) -> bool:
    """Compare seed by seed. NaN stands for a run that is missing."""
    differences = (leader - other)[~np.isnan(leader - other)]
    return len(differences) >= MIN_SEEDS_TO_COMPARE and mean(differences).low > 1e-9


def _bootstrap(scores: Floats, statistic: Callable[..., Any]) -> Estimate:
    value = float(statistic(scores, axis=0))
    if np.ptp(scores) < 1e-12:
        return Estimate(value, value, value)
    interval = stats.bootstrap(
        (scores,),
        statistic,
        n_resamples=_RESAMPLES,
        batch=max(1, 200_000 // len(scores)),
        vectorized=True,
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return Estimate(value, float(interval.low), float(interval.high))
