"""What most states of a large world have in common, so that several can be done in one instruction.

On a lake, nearly every tile has the same moves, to the same neighbours. Held in tuples, such a
pattern has a length that the compiler knows, so it unrolls the sum and vectorises the loop over
states. The states that do not fit are listed: in a small or irregular world, all of them.
"""

from typing import Any, NamedTuple

import numpy as np

from tui_lake.analysis.backups import Backups
from tui_lake.worlds.model import Counts, Flags, Floats, Model

# Each size of pattern is compiled apart, which a small world would never repay.
_FEWEST_STATES = 2048
_MOST_TERMS = 32
_SAMPLE = 255
_LINE, _PAGE = 8, 512  # How many numbers a cache line holds, and a page of memory.


class Stencil(NamedTuple):
    usual: Backups | None
    """Of one state, in tuples, with next states counted from that state."""
    fits: Flags
    others: Counts
    """Without those that are worth 0 whatever happens, such as holes."""
    others_before: Counts
    """How many of them come before each state, and in all."""
    of_others: Backups
    stride: int
    """The most that one move can change the state's number by."""


def stencil_of(backups: Backups) -> Stencil:
    reward, weight, next_state = backups
    states = np.arange(len(reward))
    shifts, stops = next_state - states[:, None, None], weight == 0
    live = ~(_throughout(stops) & _throughout(reward == 0))
    stride = int(abs(shifts * ~stops).max())
    usual, fits = None, np.zeros_like(live)
    if live.sum() >= _FEWEST_STATES and weight[0].size <= _MOST_TERMS:
        sample = _sample(states[live])
        # Whatever more than half of them share is also their median.
        common = Backups._make(
            np.sort(x[sample], 0)[_SAMPLE // 2] for x in (reward, weight, shifts)
        )
        leads_nowhere = stops & ~live[next_state]  # Then any weight gives the same sum.
        same = (shifts == common.next_state) & ((weight == common.weight) | leads_nowhere)
        alike = live & _throughout(same) & _throughout(reward == common.reward)
        if 2 * alike.sum() > live.sum():
            stride = max(stride, int(abs(common.next_state).max()))
            usual = Backups._make(_tuples([each.tolist()]) for each in common)
            fits = alike & (stride <= states) & (states < len(states) - stride)
    others = np.flatnonzero(live & ~fits)
    before = others.searchsorted(np.arange(len(states) + 1))
    return Stencil(usual, fits, others, before, Backups._make(x[others] for x in backups), stride)


def usual_shifts(model: Model) -> tuple[int, ...] | None:
    """The few amounts by which nearly all moves change the state's number, if there are such."""
    if len(model.start) < _FEWEST_STATES:
        return None
    sample = _sample(np.arange(len(model.start)))
    onward = (model.probability[sample] > 0) & ~model.terminated[sample]
    shifts = (model.next_state[sample] - sample[:, None, None])[onward]
    found, times = np.unique(shifts, return_counts=True)
    common = (times > 0.05 * len(shifts)) & (abs(found) < len(model.start) / 8)
    return tuple(found[common].tolist()) if times[common].sum() > 0.8 * len(shifts) else None


def aligned_rows(n_rows: int, size: int) -> Floats:
    """Zeros, in rows with room to spare, placed so that vector instructions run a quarter faster.

    Each begins on a cache line, and no two at the same place in a page.
    """
    if size < _FEWEST_STATES:
        return np.zeros((n_rows, size))
    width = size + -size % _PAGE + 8 * _LINE
    room = np.zeros(n_rows * width + _LINE)
    return room[-room.ctypes.data // room.itemsize % _LINE :][: n_rows * width].reshape(-1, width)


def line_start(state: int) -> int:
    return state - state % _LINE


def _sample(states: Counts) -> Counts:
    """At random, since even steps could all fall on one edge of a grid."""
    return np.random.default_rng(0).choice(states, _SAMPLE)


def _throughout(flags: Flags) -> Flags:
    return np.asarray(flags.reshape(len(flags), -1).all(axis=1))


def _tuples(nested: Any) -> Any:
    return tuple(map(_tuples, nested)) if isinstance(nested, list) else nested
