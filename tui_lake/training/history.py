"""What a run records: three numbers for each episode or planner's stage, and a score at times."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, nan
from typing import Any, NamedTuple, Self, TypeVar, cast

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


class Columns(dict[str, NDArray[Any]]):
    """`Episodes` as a dict too, since pandas would take a tuple's arrays for rows.

    It unpacks and indexes as the tuple does.
    """

    reward = property(lambda self: self["reward"])
    length = property(lambda self: self["length"])
    epsilon = property(lambda self: self["epsilon"])

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values())

    def __missing__(self, at: Any) -> Any:
        if isinstance(at, str):
            raise KeyError(at)
        return tuple(self.values())[at]

    def _asdict(self) -> dict[str, NDArray[Any]]:
        return dict(self.items())


class Stages(NamedTuple):
    """A planner's record: of each sweep, or of each evaluation and each improvement."""

    residual: NDArray[np.float64]
    """The largest change to a value in its last sweep."""
    length: NDArray[np.int64]
    """In backups."""
    new_arrows: NDArray[np.uint32]

    @classmethod
    def empty(cls, room: int) -> Self:
        return cls(*(np.zeros(room, kind) for kind in (np.float64, np.int64, np.uint32)))  # type: ignore[arg-type]


History = TypeVar("History", bound=Episodes | Stages)


def first(history: History, count: int) -> History:
    return cast(History, cast(Any, history)._make(array[:count] for array in history))


def with_room(history: History, room: int) -> History:
    larger: Any = history.empty(room)
    for new, old in zip(larger, cast(Any, history), strict=True):
        new[: len(old)] = old
    return cast(History, larger)


class CurvePoint(NamedTuple):
    """The greedy policy's score at one moment. NaN stands for what is not defined."""

    episodes: int
    steps: int
    success: float
    mean_return: float
    error: float
    """The root mean square distance of the table from the optimal one; or of a fixed
    policy's state values from its exact ones."""
    low: float = nan
    high: float = nan
    """Where the score is sampled, the 95% interval of the world's headline score."""
    backups: float = nan
    """Updates so far: a planner's of a state, and a learner's of a state and action."""

    def headline(self, which: str) -> float:
        return self.success if which == "success" else self.mean_return


def stretch_means(by_episode: NDArray[Any], ends: Sequence[int]) -> NDArray[np.float64]:
    """For each count of episodes, the mean of those since the count before; NaN before the first.

    A short stretch reaches back over ten episodes, or early on a quarter of them, as the first are
    nothing like the next. A very long one is sampled.
    """
    means = np.full(len(ends), np.nan)
    for at, (start, end) in enumerate(pairwise([0, *ends])):
        if end:
            stretch = by_episode[
                min(start, end - min(ceil(end / 4), 10)) : end : (end - start) // 5000 + 1
            ]
            means[at] = stretch.sum(dtype=np.float64) / len(stretch)
    return means
