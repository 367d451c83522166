"""The Bellman backup (Sutton and Barto, 4.1 and 4.4), which every planner and the ceiling use."""

from math import inf
from typing import NamedTuple

import numpy as np

from tui_lake.analysis.reach import leading_to
from tui_lake.casts import as_bits, as_int
from tui_lake.compiling import kernel
from tui_lake.worlds.model import Counts, Floats, Indices, Model

# Relative to each state's own value: on a large lake the start can be worth 1e-9.
TOLERANCE = 1e-9
ROUNDING = 1e-13


class Backups(NamedTuple):
    """Q(s,a) = reward[s,a] + Σ weight[s,a,k] x V(next_state[s,a,k])"""

    reward: Floats
    weight: Floats
    next_state: Indices


def backups_of(model: Model, gamma: float) -> Backups:
    weight = gamma * model.probability * ~model.terminated
    return Backups(model.expect(model.reward), weight, model.next_state)


@kernel
def back_up(
    backups: Backups, values: Floats, state: int, q_table: Floats | None = None, shift: int = 0
) -> float:
    """The value of the state's best action. Each action's goes into the table, if there is one.

    `shift` is added to every next state, so that states with the same moves can share a row.
    """
    best = -inf
    for action in range(len(backups.reward[state])):
        total = backups.reward[state][action]
        weights, next_states = backups.weight[state][action], backups.next_state[state][action]
        for outcome in range(len(weights)):
            total += weights[outcome] * values[as_bits(next_states[outcome] + as_int(shift))]
        if q_table is not None:
            q_table[state, action] = total
        best = max(best, total)
    return best


def is_unsettled(change: float, value: float, tolerance: float, noise: float) -> bool:
    return change > tolerance * abs(value) + noise


def goal_first(model: Model) -> Counts:
    """Every state, by how few moves it is from the goal."""
    everything = np.ones(model.reward.shape[:2], np.bool_)
    near = leading_to(model, model.success if model.success.any() else model.terminated, everything)
    return np.concatenate([near, np.delete(np.arange(len(model.start)), near)])


def noise_floor(model: Model) -> float:
    """Changes too small to mean anything. Only gains and losses that cancel leave such noise."""
    lowest, highest = float(model.reward.min()), float(model.reward.max())
    return 1e-14 * (highest - lowest) if lowest < 0 < highest else 0.0
