"""What terminal charts and figures have in common: their axes, and how many curves they take."""

from math import ceil, floor, log10
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from tui_lake.render.run_view import RunView
from tui_lake.worlds.model import Floats

CURVES = 8
"""How many of a sweep's variants have a colour in its table, and a curve of that colour."""
_WIDEST_LINEAR_SPAN = 20


def x_axis(run: RunView) -> tuple[str, int]:
    """Whether the run's length is set in episodes or in steps, and that length."""
    if run.plan:  # Its end is not known, so the axis grows a tenfold at a time.
        so_far = max(run.plan.iteration, 1)
        return "iterations", so_far if run.is_finished else 10 ** len(str(so_far))
    if run.config.steps and run.episodes < (run.config.episodes or 0):
        return "steps", run.config.steps
    return "episodes", run.config.episodes or 0


def times(run: RunView, unit: str) -> list[float]:
    """When each point of the curve was. A run's time is shared out evenly among its backups."""
    if unit == "iterations":
        return [point.episodes / max(len(run.config.stages), 1) for point in run.curve]
    if unit == "ms":
        each = 1000 * run.seconds / max(run.curve[-1].backups, 1)
        return [each * point.backups for point in run.curve]
    return [getattr(point, unit) for point in run.curve]


class LogScale(NamedTuple):
    """Linear within a `unit` of the `top`, and logarithmic further from it.

    An untrained walker can lose thousands, which on a linear scale would flatten all the rest.
    """

    top: float
    unit: float

    @classmethod
    def if_needed(cls, low: float, top: float) -> Self | None:
        """None if a linear scale over this range would show differences near the top."""
        unit = max(abs(top) / 4, 1)
        return cls(top, unit) if top - low > _WIDEST_LINEAR_SPAN * unit else None

    def forward(self, values: ArrayLike) -> Floats:
        return np.asarray(np.arcsinh((np.asarray(values) - self.top) / self.unit))

    def inverse(self, heights: ArrayLike) -> Floats:
        return np.asarray(self.top + self.unit * np.sinh(heights))

    def ticks(self, low: float, most: int) -> list[float]:
        """Round values from `low` to the top, no closer than `most` evenly spaced ones would be."""
        powers = range(floor(log10(self.unit)), ceil(log10(self.top - low)) + 1)
        roundest_first = (each * 10.0**power for each in (0, 1, 5, 2, 3, 7) for power in powers)
        gap, chosen = -self.forward(low) / most, list[float]()
        for value in (signed for size in roundest_first for signed in (size, -size)):
            distances = np.abs(self.forward(chosen) - self.forward(value))
            if low <= value <= self.top and (distances >= gap).all():
                chosen.append(value)
        return sorted(chosen)
