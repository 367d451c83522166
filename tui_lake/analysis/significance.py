"""Which variants are behind the leader by more than chance would explain.

Scores have a row for each variant, best mean first, and a column for each seed. NaN stands for
a run that is missing. The tests assume nothing about the shape of the scores' distribution.
"""

from functools import cache, lru_cache
from itertools import product

import numpy as np

from tui_lake.worlds.model import Flags, Floats

MIN_SEEDS_TO_COMPARE = 5

# Under 5%, as `count_leaders` has two ways to be wrong, which mostly coincide.
_LEVEL = 0.04
_MIN_SEEDS_TO_PAIR = 8
_MAX_SEEDS_TO_ENUMERATE = 12
_MAX_BLOCKS = 128


def count_leaders(scores: Floats) -> int:
    """How many at the top may be the best. All below them are clearly behind the first.

    To beat every rival is no easier for having many, so naming a winner needs no allowance for
    their number. But some one of many always trails by luck, so dropping only some does.
    """
    if len(scores) < 2:
        return len(scores)
    largest = float(np.nanmax(np.abs(scores))) or 1.0
    scores = (scores / largest).round(9)  # Rounding errors are ties.
    beaten = np.array([is_clearly_ahead(scores[0], other) for other in scores])
    if beaten[1:].all():
        return 1
    left = np.arange(len(scores))
    while beaten[left].any() and (behind := beaten[left] & _trails_in_rank(scores[left])).any():
        left = left[~behind]
    return int(left[-1]) + 1


def is_clearly_ahead(leader: Floats, other: Floats) -> bool:
    """A permutation test of the means. It is two-sided, as the leader was picked after looking."""
    shared = ~np.isnan(leader - other)
    leader, other, seeds = leader[shared], other[shared], int(shared.sum())
    if seeds < MIN_SEEDS_TO_COMPARE:
        return False
    if seeds < _MIN_SEEDS_TO_PAIR:  # Too few ways to swap within a seed: deal all the runs anew.
        leads = _deals(seeds) @ np.concatenate([leader, other])
    else:
        # Swapping whole blocks of seeds is as valid, and bounds the work.
        differences = np.bincount(np.arange(seeds) % _MAX_BLOCKS, leader - other)
        leads = _swaps(len(differences)) @ differences
    return bool(np.mean(leads >= leads[0] - 1e-10) <= _LEVEL / 2)


@lru_cache(maxsize=4)
def _swaps(seeds: int) -> Floats:
    """Rows of signs, the first all positive: every such row, or a fair sample."""
    if seeds <= _MAX_SEEDS_TO_ENUMERATE:
        return np.array(list(product((1.0, -1.0), repeat=seeds)))
    signs = np.random.default_rng(0).choice((1.0, -1.0), (2**_MAX_SEEDS_TO_ENUMERATE, seeds))
    signs[0] = 1
    return signs


@cache
def _deals(seeds: int) -> Floats:
    """Every way to deal two variants' runs into equal halves, beginning with the real one."""
    return np.array([signs for signs in product((1.0, -1.0), repeat=2 * seeds) if not sum(signs)])


def _trails_in_rank(scores: Floats) -> Flags:
    """Tukey's range test against the first row; on ranks, so that no wild run decides it."""
    from scipy import stats  # Late, as in `statistics.py`.

    scores = scores[:, ~np.isnan(scores).any(axis=0)]
    ranks = stats.rankdata(scores, axis=None).reshape(scores.shape)
    totals, spread = ranks.sum(axis=1), np.sqrt(ranks.var(axis=0, ddof=1).sum())
    return np.asarray(totals[0] - totals > _widest_range(len(scores)) * spread)


@cache
def _widest_range(variants: int) -> float:
    """Between the highest and the lowest of so many standard normal numbers, but for bad luck."""
    from scipy import stats

    return float(stats.studentized_range.isf(_LEVEL, variants, np.inf))
