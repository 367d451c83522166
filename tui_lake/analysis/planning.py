"""The quickest way to the optimal table, and the ceiling. To be watched, a planner is a run."""

from dataclasses import dataclass

import numpy as np

from tui_lake.analysis.backups import (
    ROUNDING,
    TOLERANCE,
    Backups,
    back_up,
    backups_of,
    goal_first,
    noise_floor,
)
from tui_lake.analysis.evaluation import (
    HIGHEST_GAMMA,
    action_values,
    endless,
    greedy_policy,
    state_values,
)
from tui_lake.cancelling import slices
from tui_lake.compiling import compiled
from tui_lake.worlds.model import Flags, Floats, Model

_MAX_SWEEPS = 20_000
_MAX_IMPROVEMENTS = 1_000


@dataclass(frozen=True)
class Plan:
    q_table: Floats
    residuals: Floats
    """The largest change to any state's value, at each iteration."""


def value_iteration(model: Model, gamma: float) -> Plan:
    """Sweep in place, from the goal outwards, so that one sweep carries news a long way."""
    gamma = min(gamma, HIGHEST_GAMMA)
    order = goal_first(model)
    place = np.argsort(order).astype(np.uint32)
    reward, weight, next_state = Backups._make(each[order] for each in backups_of(model, gamma))
    # Bumping into a wall is a geometric series, which is quicker summed than iterated.
    stays = next_state == order[:, None, None]
    leaving = 1 - np.einsum("sak,sak->sa", weight, stays)
    backups = Backups(
        reward / leaving,
        weight * ~stays / leaving[:, :, None],
        place[next_state],
    )
    values, residuals = np.zeros(len(order)), np.zeros(_MAX_SWEEPS)
    noise = noise_floor(model)
    for start, stop in slices(_MAX_SWEEPS, weight.size):
        if sweeps := _sweep(backups, values, noise, residuals[start:stop]):
            return Plan(_q_table(model, values[place], gamma), residuals[: start + sweeps].copy())
    # With gamma very near 1, values can creep for millions of sweeps.
    policy = greedy_policy(_q_table(model, values[place], gamma), "first")
    rest = policy_iteration(model, gamma, policy)
    return Plan(rest.q_table, np.concatenate([residuals, rest.residuals]))


@compiled
def _sweep(backups: Backups, values: Floats, noise: float, residuals: Floats) -> int:
    """Sweep once for each residual. Returns how many sweeps settled the values, or 0."""
    for sweep in range(len(residuals)):
        residual, unsettled = 0.0, False
        for state in range(len(values)):
            value = back_up(backups, values, state)
            change = abs(value - values[state])
            residual = max(residual, change)
            unsettled |= change > TOLERANCE * abs(value) + noise
            values[state] = value
        residuals[sweep] = residual
        if not unsettled:
            return sweep + 1
    return 0


def policy_iteration(model: Model, gamma: float, policy: Floats | None = None) -> Plan:
    """Evaluate a policy exactly, act greedily on the result, and repeat until nothing improves."""
    gamma = min(gamma, HIGHEST_GAMMA)
    if policy is None:  # Random play gives every state that can reach the goal some value.
        policy = np.full(model.reward.shape[:2], 1 / model.reward.shape[1])
    noise, residuals = max(noise_floor(model), 1e-250), []
    for _ in range(_MAX_IMPROVEMENTS):
        values = state_values(model, policy, gamma)
        q_table = action_values(model, values, gamma)
        gain = q_table.max(axis=1) - (policy * q_table).sum(axis=1)
        residuals.append(max(gain.max(), 0.0))
        improvable = gain > TOLERANCE * abs(values) + noise
        if not improvable.any():
            break
        policy = np.where(improvable[:, None], greedy_policy(q_table, "first"), policy)
    return Plan(_q_table(model, values, gamma), np.array(residuals))


def best_total(model: Model, by_outcome: Floats | Flags, max_steps: int) -> float:
    """The most that any policy can collect within the limit, even one that watches the clock."""
    backups = backups_of(model, 1.0)._replace(reward=model.expect(by_outcome))
    size = len(model.start)
    values, stride, low, high, steps = np.zeros((2, size)), _stride(backups), 0, size, 0
    for start, stop in slices(max_steps, model.reward.size):
        steps, low, high = _work_backwards(backups, values, start, stop, stride, low, high)
        if steps < stop:
            break
    return float(model.start @ values[steps % 2])


@compiled
def _stride(backups: Backups) -> int:
    """The most that one move can change the state's number by."""
    stride = 0
    for at in np.ndindex(backups.weight.shape):
        if backups.weight[at] > 0:
            stride = max(stride, abs(backups.next_state[at] - at[0]))
    return stride


@compiled
def _work_backwards(
    backups: Backups, values: Floats, start: int, stop: int, stride: int, low: int, high: int
) -> tuple[int, int, int]:
    """From `start` steps left up to `stop`, or until one more changes nothing.

    The two rows of `values` take turns. A value changes only next to one that has just changed,
    so only the states from `low` up to `high` are visited. Returns the steps and the new bounds.
    """
    for steps_left in range(start, stop):
        later, now, changed = values[steps_left % 2], values[1 - steps_left % 2], False
        for state in range(np.uint32(low), np.uint32(high)):
            value = back_up(backups, later, state)
            now[state] = value if abs(value) > 1e-250 else 0.0  # Subnormal numbers are slow.
            changed |= abs(now[state] - later[state]) > 1e-15 * abs(value)
        if not changed:
            return steps_left, low, high
        while now[low] == later[low]:
            low += 1
        while now[high - 1] == later[high - 1]:
            high -= 1
        low, high = max(low - stride, 0), min(high + stride, len(now))
    return stop, low, high


def _q_table(model: Model, values: Floats, gamma: float) -> Floats:
    """Q-values in which actions that differ only by rounding error are exactly tied."""
    q_table = action_values(model, values, gamma)
    best = q_table.max(axis=1, keepdims=True)
    return np.where(best - q_table <= ROUNDING * abs(best), best, q_table)


def _undiscounted(model: Model, q_table: Floats) -> Floats:
    """From the table for `HIGHEST_GAMMA`, the one for gamma 1, if its policy always ends.

    Dawdling then ties with arriving, so it is marked down by the least that tells them apart.
    """
    policy = greedy_policy(q_table, "random")
    if endless(model, policy).any():
        return q_table
    exact = action_values(model, state_values(model, policy, 1.0), 1.0)
    best = (policy * exact).sum(axis=1, keepdims=True)
    marked_down = np.minimum(exact, best - ROUNDING * abs(best) - 1e-300)
    return np.asarray(np.where(policy > 0, best, marked_down))


_METHODS = {"value-iteration": value_iteration, "policy-iteration": policy_iteration}


def plan(model: Model, gamma: float, method: str = "value-iteration") -> Plan:
    found = _METHODS[method](model, gamma)
    return Plan(_undiscounted(model, found.q_table), found.residuals) if gamma == 1 else found
