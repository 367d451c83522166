"""Optimal policies by dynamic programming (Sutton and Barto, chapter 4), and the ceiling."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_lake.analysis.evaluation import action_values, greedy_policy, state_values
from tui_lake.analysis.reach import leading_to
from tui_lake.cancelling import slices
from tui_lake.compiling import compiled, kernel
from tui_lake.worlds.model import Counts, Flags, Floats, Indices, Model

# Relative to each state's own value: on a large lake the start can be worth 1e-9.
TOLERANCE = 1e-9
# Without a discount, dawdling for ever would be as good as arriving.
HIGHEST_GAMMA = 1 - 1e-6
_MAX_SWEEPS = 20_000
_MAX_IMPROVEMENTS = 1_000


@dataclass(frozen=True)
class Plan:
    q_table: Floats
    residuals: Floats
    """The largest change to any state's value, at each iteration."""


class _Backups(NamedTuple):
    """Q(s,a) = reward[s,a] + Σ weight[s,a,k] x V(next_state[s,a,k])"""

    reward: Floats
    weight: Floats
    next_state: Indices


@kernel
def _best_backup(backups: _Backups, values: Floats, state: int) -> float:
    best = -np.inf
    for action in range(backups.weight.shape[1]):
        total = backups.reward[state, action]
        for outcome in range(backups.weight.shape[2]):
            at = (state, action, outcome)
            total += backups.weight[at] * values[backups.next_state[at]]
        best = max(best, total)
    return best


def value_iteration(model: Model, gamma: float) -> Plan:
    """Sweep in place, from the goal outwards, so that one sweep carries news a long way."""
    gamma = min(gamma, HIGHEST_GAMMA)
    order = _goal_first(model)
    place = np.argsort(order).astype(np.uint32)
    next_state = model.next_state[order]
    weight = (gamma * model.probability * ~model.terminated)[order]
    # Bumping into a wall is a geometric series, which is quicker summed than iterated.
    stays = next_state == order[:, None, None]
    leaving = 1 - np.einsum("sak,sak->sa", weight, stays)
    backups = _Backups(
        model.expect(model.reward)[order] / leaving,
        weight * ~stays / leaving[:, :, None],
        place[next_state],
    )
    values, residuals = np.zeros(len(order)), np.zeros(_MAX_SWEEPS)
    noise = _noise_floor(model)
    for start, stop in slices(_MAX_SWEEPS, weight.size):
        if sweeps := _sweep(backups, values, noise, residuals[start:stop]):
            return Plan(_q_table(model, values[place], gamma), residuals[: start + sweeps].copy())
    # With gamma very near 1, values can creep for millions of sweeps.
    policy = greedy_policy(_q_table(model, values[place], gamma), "first")
    rest = policy_iteration(model, gamma, policy)
    return Plan(rest.q_table, np.concatenate([residuals, rest.residuals]))


@compiled
def _sweep(backups: _Backups, values: Floats, noise: float, residuals: Floats) -> int:
    """Sweep once for each residual. Returns how many sweeps settled the values, or 0."""
    for sweep in range(len(residuals)):
        residual, unsettled = 0.0, False
        for state in range(len(values)):
            value = _best_backup(backups, values, state)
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
    noise, residuals = max(_noise_floor(model), 1e-250), []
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
    backups = _Backups(
        model.expect(by_outcome), model.probability * ~model.terminated, model.next_state
    )
    size = len(model.start)
    values, stride, low, high, steps = np.zeros((2, size)), _stride(backups), 0, size, 0
    for start, stop in slices(max_steps, model.reward.size):
        steps, low, high = _work_backwards(backups, values, start, stop, stride, low, high)
        if steps < stop:
            break
    return float(model.start @ values[steps % 2])


@compiled
def _stride(backups: _Backups) -> int:
    """The most that one move can change the state's number by."""
    stride = 0
    for at in np.ndindex(backups.weight.shape):
        if backups.weight[at] > 0:
            stride = max(stride, abs(backups.next_state[at] - at[0]))
    return stride


@compiled
def _work_backwards(
    backups: _Backups, values: Floats, start: int, stop: int, stride: int, low: int, high: int
) -> tuple[int, int, int]:
    """From `start` steps left up to `stop`, or until one more changes nothing.

    The two rows of `values` take turns. A value changes only next to one that has just changed,
    so only the states from `low` up to `high` are visited. Returns the steps and the new bounds.
    """
    for steps_left in range(start, stop):
        later, now, changed = values[steps_left % 2], values[1 - steps_left % 2], False
        for state in range(np.uint32(low), np.uint32(high)):
            value = _best_backup(backups, later, state)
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


def _goal_first(model: Model) -> Counts:
    everything = np.ones(model.reward.shape[:2], np.bool_)
    near = leading_to(model, model.success if model.success.any() else model.terminated, everything)
    return np.concatenate([near, np.delete(np.arange(len(model.start)), near)])


def _noise_floor(model: Model) -> float:
    """Changes too small to mean anything. Only gains and losses that cancel leave such noise."""
    lowest, highest = float(model.reward.min()), float(model.reward.max())
    return 1e-14 * (highest - lowest) if lowest < 0 < highest else 0.0


def _q_table(model: Model, values: Floats, gamma: float) -> Floats:
    """Q-values in which actions that differ only by rounding error are exactly tied."""
    q_table = action_values(model, values, gamma)
    best = q_table.max(axis=1, keepdims=True)
    return np.where(best - q_table <= 1e-13 * abs(best), best, q_table)


METHODS = {"value-iteration": value_iteration, "policy-iteration": policy_iteration}
