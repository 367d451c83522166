"""How to lay a varied setting's values along an axis, so that none is crowded out."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from tui_lake.worlds.model import Floats

_WORTH_BENDING = 1.6


class Spacing(NamedTuple):
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    note: str = ""

    @classmethod
    def of(cls, sizes: Iterable[float]) -> Self:
        """Linear; or logarithmic from 0, as for 0, 5, 50; or towards 1, as for 0.9, 0.99, 0.999."""
        values = np.array(sorted(sizes))
        choices = [cls(np.positive, np.positive)]
        if values[0] >= 0:
            near = values[values > 0][0] / 2
            choices += [cls(lambda x: np.arcsinh(x / near), lambda y: near * np.sinh(y), "log")]
        if values[0] >= 0 and values[-1] <= 1:
            gap = (1 - values[values < 1][-1]) / 2
            choices += [
                cls(lambda x: np.arcsinh((x - 1) / gap), lambda y: 1 + gap * np.sinh(y), "log to 1")
            ]
        room = [np.diff(each.shares(values, values)).min() for each in choices]
        return choices[int(np.argmax(room)) if max(room) > _WORTH_BENDING * room[0] else 0]

    def shares(self, values: ArrayLike, among: ArrayLike) -> Floats:
        """From 0 for the smallest of those to 1 for the largest."""
        places, ends = (self.forward(np.asarray(each, np.float64)) for each in (values, among))
        return np.asarray((places - ends.min()) / np.ptp(ends))
