"""Gymnasium's transition table `P` as arrays."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.uint32]
Counts = NDArray[np.int64]

MAX_OUTCOMES = 2**24


class Model(NamedTuple):
    """All but `start` are indexed by state, action and outcome, padded with probability zero."""

    probability: Floats
    next_state: Indices
    reward: Floats
    terminated: Flags
    success: Flags
    """Whether the outcome reaches the goal."""
    start: Floats

    def expect(self, by_outcome: Floats | Flags) -> Floats:
        """The mean, for each state and action, of something that depends on the outcome."""
        mean: Floats = np.einsum("sak,sak->sa", self.probability, by_outcome)
        return mean

    def ahead(self, by_state: Floats) -> Floats:
        """For each outcome, the value of the state it leads to; zero if the episode ends."""
        return np.where(self.terminated, 0.0, by_state[self.next_state])


def read_model(
    transitions: Mapping[int, Mapping[int, Sequence[Any]]], start: Floats, n_actions: int
) -> Model:
    """Convert `P`, counting every termination as a success.

    Raises ValueError, TypeError or LookupError if it is not a table of probabilities.
    """
    n_states = len(start)
    possible = [
        [outcome for outcome in transitions[state][action] if outcome[0] != 0]
        for state in range(n_states)
        for action in range(n_actions)
    ]
    lengths = np.fromiter(map(len, possible), np.int64)
    width = int(lengths.max())
    if len(possible) * width > MAX_OUTCOMES:
        raise ValueError("too many outcomes")
    table = np.zeros((len(possible), width, 4))
    table[np.arange(width) < lengths[:, None]] = [each for listed in possible for each in listed]
    probability, next_state, reward, terminated = np.moveaxis(
        table.reshape(n_states, n_actions, width, 4), -1, 0
    ).copy()
    if not (
        np.isfinite(table).all()
        and probability.min() >= 0
        and np.allclose(probability.sum(axis=2), 1)
        and 0 <= next_state.min() <= next_state.max() < n_states
    ):
        raise ValueError("not a table of probabilities")
    ends = terminated.astype(np.bool_)
    return Model(probability, next_state.astype(np.uint32), reward, ends, ends, start)
