"""The exact worth of a given policy."""

from typing import NamedTuple

import numpy as np

from tui_lake.analysis.reach import leading_to
from tui_lake.analysis.stencils import aligned_rows, line_start, usual_shifts
from tui_lake.cancelling import cancellation_point, slices
from tui_lake.casts import as_bits, as_int
from tui_lake.compiling import compiled
from tui_lake.worlds.model import Flags, Floats, Indices, Model

# Without a discount, dawdling for ever would be as good as arriving.
HIGHEST_GAMMA = 1 - 1e-6
_NEGLIGIBLE = 1e-30
_DENSE_STATES = 96


class Course(NamedTuple):
    """What becomes of an episode under a policy, within a step limit."""

    success: float
    mean_return: float
    time_in: Floats
    """The expected number of steps taken from each state."""
    still_in: Floats
    """The chance of being in each state when the limit is reached."""


def greedy_policy(values: Floats, ties: str) -> Floats:
    """Each action's probability in each state, for an agent that takes the best-valued one."""
    policy = np.zeros(values.shape)
    _share_among_best(values, ties == "random", policy)
    return policy


@compiled
def _share_among_best(values: Floats, share: bool, policy: Floats) -> None:
    for state in range(len(values)):
        best, n_best = -np.inf, 0
        for action in range(values.shape[1]):
            best = max(best, values[state, action])
        for action in range(values.shape[1]):
            if values[state, action] == best and (share or n_best == 0):
                policy[state, action] = 1.0
                n_best += 1
        for action in range(values.shape[1]):
            policy[state, action] /= n_best


class _Chain(NamedTuple):
    """The moves that a policy can make without ending the episode."""

    bands: Floats
    """For each of the usual shifts, the chance of the move that reaches each state by it."""
    before: Indices
    """The rest are listed by their source. For each state, how many sources come before it."""
    source: Indices
    first: Indices
    """Where each source's moves begin, and one more entry for where the last one's end."""
    target: Indices
    chance: Floats


def follow(model: Model, policy: Floats, max_steps: int) -> Course:
    """Push the start distribution forward one step at a time."""
    size, room, shifts = len(policy), model.reward.size, usual_shifts(model)
    rows, by_state = aligned_rows(3 + len(shifts or ()), size), np.zeros((3, size + 1), np.uint32)
    here, there, time_in, bands = rows[0, :size], rows[1, :size], rows[2, :size], rows[3:]
    before, source, first = by_state[0], by_state[1], by_state[2]
    chain = _Chain(bands, before, source, first, np.empty(room, np.uint32), np.empty(room))
    here[:] = model.start
    stride, low, high = _link(model, policy, chain, shifts), 0, size
    for start, stop in slices(max_steps, size + bands.size + int(first[before[-1]])):
        low, high = _push(chain, shifts, here, there, time_in, start, stop, stride, low, high)
        if low >= high:
            break
    success, mean_return = _totals(model, policy, time_in)
    return Course(min(success, 1.0), mean_return, time_in.copy(), here + there)


def _banded(shifts: tuple[int, ...], size: int) -> tuple[int, int]:
    """The bounds of the states to which every shift leads from some state."""
    return max(shifts[-1], 0), size + min(shifts[0], 0)


def _band_of(shifts: tuple[int, ...] | None, state: int, target: int, size: int) -> int:
    if shifts is not None:
        low, high = _banded(shifts, size)
        for band in range(len(shifts)):
            if target - state == shifts[band] and low <= target < high:
                return band
    return -1


@compiled
def _link(model: Model, policy: Floats, chain: _Chain, shifts: tuple[int, ...] | None) -> int:
    """Fill in the chain. Returns the most that one move can change the state's number by."""
    n_states, n_actions, n_outcomes = model.probability.shape
    stride = moves = sources = 0
    for state in range(n_states):
        for action in range(n_actions):
            for outcome in range(n_outcomes if policy[state, action] > 0 else 0):
                at = (state, action, outcome)
                if model.probability[at] > 0 and not model.terminated[at]:
                    target = as_int(model.next_state[at])
                    chance = policy[state, action] * model.probability[at]
                    stride = max(stride, abs(target - state))
                    band = _band_of(shifts, state, target, n_states)
                    if band >= 0:
                        chain.bands[band, target] += chance
                    else:
                        chain.target[moves], chain.chance[moves] = target, chance
                        moves += 1
        if shifts is None or moves > chain.first[sources]:
            chain.source[sources], chain.first[sources + 1] = state, moves
            sources += 1
        chain.before[state + 1] = sources
    return stride


def _push_along_bands(
    bands: Floats, shifts: tuple[int, ...], here: Floats, there: Floats, reach: tuple[int, int]
) -> None:
    low, high = _banded(shifts, len(here))
    for state in range(as_bits(max(low, line_start(reach[0]))), as_bits(min(high, reach[1]))):
        mass = 0.0
        for band in range(len(shifts)):
            mass += bands[band, state] * here[as_bits(as_int(state) - shifts[band])]
        there[state] = mass if mass >= _NEGLIGIBLE else 0.0


@compiled
def _push(
    chain: _Chain,
    shifts: tuple[int, ...] | None,
    here: Floats,
    there: Floats,
    time_in: Floats,
    start: int,
    stop: int,
    stride: int,
    low: int,
    high: int,
) -> tuple[int, int]:
    """Take these steps. The agent is in a state from `low` up to `high`; returns the new bounds."""
    if start % 2:
        here, there = there, here
    for _ in range(start, stop):
        while low < high and here[low] < _NEGLIGIBLE:
            here[low], low = 0.0, low + 1
        while low < high and here[high - 1] < _NEGLIGIBLE:
            here[high - 1], high = 0.0, high - 1
        if low == high:
            break
        reach = max(low - stride, 0), min(high + stride, len(here))
        if shifts is not None:
            _push_along_bands(chain.bands, shifts, here, there, reach)
        for row in range(chain.before[low], chain.before[high]):
            state = row if shifts is None else chain.source[row]
            mass, here[state] = here[state], 0.0
            if mass >= _NEGLIGIBLE:
                time_in[state] += mass
                move, end = chain.first[row], chain.first[row + np.uint32(1)]
                while move < end:  # Too short a loop to gain from what `range` would set up.
                    there[chain.target[move]] += mass * chain.chance[move]
                    move += np.uint32(1)
        if shifts is not None:  # Without bands, every state is a source.
            for state in range(as_bits(line_start(low)), as_bits(high)):
                time_in[state] += here[state]
                here[state] = 0.0
        here, there = there, here
        low, high = reach
    return low, high


@compiled
def _totals(model: Model, policy: Floats, time_in: Floats) -> tuple[float, float]:
    success = mean_return = 0.0
    for state, action, outcome in np.ndindex(model.probability.shape):
        at = (state, action, outcome)
        times = time_in[state] * policy[state, action] * model.probability[at]
        success += float(times * model.success[at])
        mean_return += float(times * model.reward[at])
    return success, mean_return


def state_values(model: Model, policy: Floats, gamma: float) -> Floats:
    """Solve the Bellman equation v = r + γPv, for gamma below 1 or a policy that always ends."""
    size = len(policy)
    weight = gamma * policy[:, :, None] * model.probability * ~model.terminated
    reward = (policy * model.expect(model.reward)).sum(axis=1)
    used = weight > 0
    rows, columns = used.nonzero()[0], model.next_state[used]
    if size <= _DENSE_STATES:  # Setting up a sparse matrix would take longer than a whole run.
        onward = np.bincount(rows * size + columns, weight[used], size * size).reshape(size, size)
        return np.asarray(np.linalg.solve(np.eye(size) - onward, reward), np.float64)

    cancellation_point()
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    system = sparse.eye_array(size) - sparse.csc_array(
        (weight[used], (rows, columns)), (size, size)
    )
    return np.asarray(spsolve(sparse.csc_array(system), reward), np.float64)


def endless(model: Model, policy: Floats) -> Flags:
    """For each state, whether no move of the policy can lead from there to an end."""
    trapped = np.ones(len(policy), np.bool_)
    trapped[leading_to(model, model.terminated, policy > 0)] = False
    return trapped


def policy_table(model: Model, policy: Floats, gamma: float) -> Floats:
    """The policy's own Q-values."""
    gamma = min(gamma, HIGHEST_GAMMA) if endless(model, policy).any() else gamma
    return action_values(model, state_values(model, policy, gamma), gamma)


def start_value(model: Model, policy: Floats, gamma: float, max_steps: int) -> float:
    """The discounted return. Undiscounted, it could be endless, so there the limit applies."""
    if gamma == 1:
        return follow(model, policy, max_steps).mean_return
    return float(model.start @ state_values(model, policy, gamma))


def action_values(model: Model, values: Floats, gamma: float) -> Floats:
    """One step of lookahead: the Q-values that go with state values."""
    return model.expect(model.reward + gamma * model.ahead(values))


def failures(model: Model, policy: Floats, course: Course) -> Floats:
    """For each state, the chance that an episode ends there without success."""
    chance = course.time_in[:, None, None] * policy[:, :, None] * model.probability
    lost = model.terminated & ~model.success
    return np.bincount(model.next_state[lost], chance[lost], len(policy)).astype(np.float64)


@compiled
def table_error(values: Floats, optimal: Floats, counted: Flags) -> float:
    """The root mean square difference between two tables, over the counted states."""
    total, cells = 0.0, 0
    for state in range(len(values)):
        for action in range(values.shape[1] if counted[state] else 0):
            total += (values[state, action] - optimal[state, action]) ** 2
            cells += 1
    return float(np.sqrt(total / cells))
