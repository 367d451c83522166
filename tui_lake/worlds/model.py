"""A world's dynamics as arrays, and making those from a list of each action's outcomes."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from tui_lake.rule.arrays import Counts as Counts
from tui_lake.rule.arrays import Flags as Flags
from tui_lake.rule.arrays import Floats as Floats
from tui_lake.rule.arrays import Indices as Indices

MAX_OUTCOMES = 2**24


class Unfaithful(Exception):
    """Why an environment's `P` cannot stand in for its steps."""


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

    def is_final(self) -> Flags:
        """For each state, whether every action only ends the episode there, for nothing."""
        stays = self.next_state == np.arange(len(self.start))[:, None, None]
        idle = (stays & self.terminated & (self.reward == 0)) | (self.probability == 0)
        return np.asarray(idle.all(axis=(1, 2)) & (self.start == 0))

    def with_goals(self, goals: Flags, playable: Flags) -> "Model":
        # Every move out of a goal is marked as terminated too, but nobody gets to make one.
        success = self.terminated & goals[self.next_state] & playable[:, None, None]
        return self._replace(success=success)

    def ahead(self, by_state: Floats) -> Floats:
        """For each outcome, the value of the state it leads to; zero if the episode ends."""
        return np.where(self.terminated, 0.0, by_state[self.next_state])


Outcome = tuple[float, int, float, bool]
"""As in Gymnasium's `P`: probability, next state, reward, and whether the episode ends."""


def model_from(
    outcomes: Callable[[int, int], Iterable[Outcome]],
    start: int | Floats,
    states: range,
    actions: range,
) -> Model:
    """Ask for the outcomes of each state and action. Raises Unfaithful if they are unsound.

    `start` is a state, or a probability for each.
    """
    chances = np.array(np.equal(states, start) if np.ndim(start) == 0 else start, np.float64)
    if chances.shape != (len(states),) or chances.min() < 0 or not np.isclose(chances.sum(), 1):
        raise Unfaithful("start is neither a state nor a probability for each state")

    def listed(state: int, action: int) -> list[Any]:
        try:
            return [(p, to, paid, ends) for p, to, paid, ends in outcomes(state, action) if p]
        except (LookupError, TypeError, ValueError):
            raise Unfaithful(
                f"state {state}, action {action} has no list of (probability, next state, reward, "
                "terminated)"
            ) from None

    possible = [listed(state, action) for state in states for action in actions]
    lengths = np.fromiter(map(len, possible), np.int64)
    width = max(int(lengths.max()), 1)
    if len(possible) * width > MAX_OUTCOMES:
        raise Unfaithful(f"it has over {MAX_OUTCOMES:,} outcomes")
    table = np.tile((0.0, states.start, 0.0, 0.0), (len(possible), width, 1))
    try:
        table[np.arange(width) < lengths[:, None]] = [each for some in possible for each in some]
    except (TypeError, ValueError):
        raise Unfaithful("its outcomes are not all plain numbers") from None
    probability, next_state, reward, terminated = np.moveaxis(
        table.reshape(len(states), len(actions), width, 4), -1, 0
    ).copy()
    next_state -= states.start
    faults = {
        "probabilities that do not sum to 1": ~np.isclose(probability.sum(axis=2), 1),
        "a negative probability": (probability < 0).any(axis=2),
        "a reward that is not finite": ~np.isfinite(reward).all(axis=2),
        "a next state that is no state": ~((next_state >= 0) & (next_state < len(states))).all(2),
    }
    for fault, found in faults.items():
        for state, action in np.argwhere(found)[:1]:
            raise Unfaithful(f"state {states[state]}, action {actions[action]} has {fault}")
    ends = terminated.astype(np.bool_)
    return Model(
        probability, next_state.astype(np.uint32), reward, ends, np.zeros_like(ends), chances
    )
