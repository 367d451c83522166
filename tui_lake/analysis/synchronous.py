"""Sweeps in which new values come only from old ones. After n, they are for n steps left."""

import numpy as np

from tui_lake.analysis.backups import Backups, back_up, is_unsettled
from tui_lake.analysis.stencils import Stencil, aligned_rows, line_start
from tui_lake.cancelling import slices
from tui_lake.casts import as_bits
from tui_lake.compiling import compiled
from tui_lake.worlds.model import Floats


def sweep_synchronously(
    stencil: Stencil, sweeps: int, tolerance: float, noise: float
) -> tuple[Floats, Floats]:
    """From zero, so many times or until the values settle. Returns values and residuals."""
    size = len(stencil.fits)
    both, residuals = aligned_rows(2, size), np.zeros(sweeps)
    done, low, high = 0, 0, size
    for start, stop in slices(sweeps, size + stencil.of_others.weight.size):
        done, low, high = _sweep(
            stencil, stencil.usual, both, residuals[:stop], start, low, high, tolerance, noise
        )
        if low == high:
            break
    return both[done % 2, :size], residuals[:done].copy()


def _flushed(value: float) -> float:
    return value if abs(value) > 1e-300 else 0.0  # Subnormal numbers are slow.


@compiled
def _sweep(
    stencil: Stencil,
    usual: Backups | None,  # An argument of its own, so that None is known when compiling.
    both: Floats,
    residuals: Floats,
    start: int,
    low: int,
    high: int,
    tolerance: float,
    noise: float,
) -> tuple[int, int, int]:
    """The two rows of `both` take turns. Returns the sweeps done so far, and the new bounds.

    A value changes only next to one that has just changed, so only the states from `low` up to
    `high` are visited. Once all have settled, there are none.
    """
    size, stride, before = len(stencil.fits), stencil.stride, stencil.others_before
    for sweep in range(start, len(residuals)):
        old, new = both[sweep % 2], both[1 - sweep % 2]
        if usual is not None:
            for state in range(as_bits(max(low, stride)), as_bits(min(high, size - stride))):
                value = back_up(usual, old, 0, None, state)
                new[state] = _flushed(value) if stencil.fits[state] else 0.0
        for row in range(as_bits(before[low]), as_bits(before[high])):
            new[stencil.others[row]] = _flushed(back_up(stencil.of_others, old, row))

        largest, unsettled = np.int64(0), False
        for state in range(as_bits(low), as_bits(high)):
            change = np.float64(abs(new[state] - old[state]))
            # The bits are in the same order as the numbers, and their maximum is vectorised.
            largest = max(largest, change.view(np.int64))
            unsettled |= is_unsettled(change, new[state], tolerance, noise)
        residuals[sweep] = np.int64(largest).view(np.float64)
        if not unsettled:
            return sweep + 1, 0, 0
        while new[low] == old[low]:
            low += 1
        while new[high - 1] == old[high - 1]:
            high -= 1
        low, high = line_start(max(low - stride, 0)), min(high + stride, size)
    return len(residuals), low, high
