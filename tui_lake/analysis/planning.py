"""The quickest way to the optimal table, and the ceiling. To be watched, a planner is a run."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from tui_lake.analysis.backups import (
    ROUNDING,
    TOLERANCE,
    Backups,
    back_up,
    backups_of,
    goal_first,
    is_unsettled,
    noise_floor,
)
from tui_lake.analysis.evaluation import (
    HIGHEST_GAMMA,
    action_values,
    endless,
    greedy_policy,
    state_values,
)
from tui_lake.analysis.stencils import stencil_of
from tui_lake.analysis.synchronous import sweep_synchronously
from tui_lake.cancelling import slices
from tui_lake.compiling import compiled
from tui_lake.worlds.model import Counts, Flags, Floats, Model

_MAX_SWEEPS = 20_000
_MAX_IMPROVEMENTS = 1_000


@dataclass(frozen=True)
class Plan:
    q_table: Floats
    residuals: Floats
    """The largest change to any state's value, at each iteration."""
    seconds: float = 0.0


def value_iteration(model: Model, gamma: float) -> Plan:
    """Sweep in the order that suits the world, until the values settle."""
    gamma = min(gamma, HIGHEST_GAMMA)
    backups, noise = backups_of(model, gamma), noise_floor(model)
    stencil = stencil_of(backups)
    if stencil.usual is None:
        values, residuals = _sweep_in_place(backups, goal_first(model), noise)
    else:  # These take over twice as many, in smaller steps, but each is ten times as quick.
        values, residuals = sweep_synchronously(stencil, _MAX_SWEEPS, TOLERANCE / 4, noise)
    q_table = _q_table(model, values, gamma)
    if len(residuals) < _MAX_SWEEPS:
        return Plan(q_table, residuals)
    # With gamma very near 1, values can creep for millions of sweeps.
    rest = policy_iteration(model, gamma, greedy_policy(q_table, "first"))
    return Plan(rest.q_table, np.concatenate([residuals, rest.residuals]))


def _sweep_in_place(backups: Backups, order: Counts, noise: float) -> tuple[Floats, Floats]:
    """From the goal outwards, one sweep carries news a long way. Returns values and residuals."""
    place = np.argsort(order).astype(np.uint32)
    reward, weight, next_state = Backups._make(each[order] for each in backups)
    # Bumping into a wall is a geometric series, which is quicker summed than iterated.
    stays = next_state == order[:, None, None]
    leaving = 1 - np.einsum("sak,sak->sa", weight, stays)
    backups = Backups(
        reward / leaving,
        weight * ~stays / leaving[:, :, None],
        place[next_state],
    )
    values, residuals = np.zeros(len(order)), np.zeros(_MAX_SWEEPS)
    for start, stop in slices(_MAX_SWEEPS, weight.size):
        if sweeps := _sweep(backups, values, noise, residuals[start:stop]):
            return values[place], residuals[: start + sweeps].copy()
    return values[place], residuals


@compiled
def _sweep(backups: Backups, values: Floats, noise: float, residuals: Floats) -> int:
    """Sweep once for each residual. Returns how many sweeps settled the values, or 0."""
    for sweep in range(len(residuals)):
        residual, unsettled = 0.0, False
        for state in range(len(values)):
            value = back_up(backups, values, state)
            change = abs(value - values[state])
            residual = max(residual, change)
            unsettled |= is_unsettled(change, value, TOLERANCE, noise)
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
    values, _ = sweep_synchronously(stencil_of(backups), max_steps, 1e-15, 0.0)
    return float(model.start @ values)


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
    began = perf_counter()
    found = _METHODS[method](model, gamma)
    q_table = _undiscounted(model, found.q_table) if gamma == 1 else found.q_table
    return Plan(q_table, found.residuals, perf_counter() - began)
