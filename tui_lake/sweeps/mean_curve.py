"""The mean of many runs' curves, whose points need not be at the same places."""

import numpy as np

from tui_lake.analysis.statistics import Bounds, Tally, means
from tui_lake.sweeps.results import CURVE_COLUMNS, Result
from tui_lake.worlds.model import Floats


class MeanCurve:
    """Takes one run at a time, so that memory does not grow with the number of seeds.

    The grid is the first run's points, and then those by which any run goes further. A run that
    has ended keeps its last score, so the curve ends at the mean of the final scores.
    """

    def __init__(self, axis: str) -> None:
        self._axis = CURVE_COLUMNS.index(axis)
        self.grid: Floats = np.zeros(0)
        self._tally = Tally.of(np.zeros((1, 0, len(CURVE_COLUMNS))))

    def add(self, result: Result) -> None:
        points = np.array(result.points, np.float64).reshape(-1, len(CURVE_COLUMNS))
        xs, is_first = points[:, self._axis], not len(self.grid)
        if len(further := xs[xs > self.grid.max(initial=-1)]):
            self.grid = np.append(self.grid, np.unique(further))
            if not is_first:
                rows = np.arange(len(self.grid))
                self._tally = Tally(*(part.take(rows, 0, mode="clip") for part in self._tally))
        heights = np.column_stack([self._on_grid(xs, ys) for ys in points.T])
        tally = Tally.of(heights[None])
        self._tally = tally if is_first else self._tally.plus(tally)

    def band(self, name: str, bounds: Bounds) -> tuple[Floats, Floats, Floats]:
        """One column's mean at each point of the grid, and the edges of its 95% band."""
        tally = Tally(*(part[:, CURVE_COLUMNS.index(name)] for part in self._tally))
        # The first runs to finish an episode are no fair sample: wait for the rest.
        seeds = np.where(tally.seeds == tally.seeds.max(initial=0), tally.seeds, np.nan)
        return means(tally._replace(seeds=seeds), bounds)

    def _on_grid(self, xs: Floats, ys: Floats) -> Floats:
        known = ~np.isnan(ys)
        if not known.any():
            return np.full(len(self.grid), np.nan)
        return np.asarray(np.interp(self.grid, xs[known], ys[known], left=np.nan))
