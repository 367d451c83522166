"""What a run records as it goes: three numbers an episode, and a score at intervals."""

from collections.abc import Sequence
from itertools import pairwise
from math import nan
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Episodes(NamedTuple):
    """Twelve bytes an episode. Rewards are unshaped, and epsilon is the one it began with."""

    reward: NDArray[np.float32]
    length: NDArray[np.uint32]
    epsilon: NDArray[np.float32]

    @classmethod
    def empty(cls, room: int) -> Self:
        return cls(*(np.zeros(room, kind) for kind in (np.float32, np.uint32, np.float32)))  # type: ignore[arg-type]

    def first(self, count: int) -> "Episodes":
        return Episodes(self.reward[:count], self.length[:count], self.epsilon[:count])

    def with_room(self, room: int) -> "Episodes":
        larger = Episodes.empty(room)
        for new, old in zip(larger, self, strict=True):
            new[: len(old)] = old
        return larger


class CurvePoint(NamedTuple):
    """The greedy policy's score at one moment. NaN stands for what is not defined."""

    episodes: int
    steps: int
    success: float
    mean_return: float
    error: float
    """The root mean square distance of the table from the optimal one."""
    low: float = nan
    high: float = nan
    """Where the score is sampled, the 95% interval of the world's headline score."""


def stretch_means(by_episode: NDArray[Any], ends: Sequence[int]) -> NDArray[np.float64]:
    """For each count of episodes, the mean of those since the count before; NaN before the first.

    A short stretch reaches back over ten episodes, and a very long one is sampled.
    """
    means = np.full(len(ends), np.nan)
    for at, (start, end) in enumerate(pairwise([0, *ends])):
        if end:
            stretch = by_episode[max(0, min(start, end - 10)) : end : (end - start) // 5000 + 1]
            means[at] = stretch.sum(dtype=np.float64) / len(stretch)
    return means
