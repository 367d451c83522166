"""Which states lead to which, whatever the odds."""

from functools import lru_cache

import numpy as np

from tui_lake.compiling import compiled
from tui_lake.worlds.model import Counts, Flags, Model
from tui_lake.worlds.world import World


@lru_cache(maxsize=8)
def reachable(world: World) -> Flags:
    """For each state, whether an agent can ever be there with a choice to make."""
    model = world.exact_model
    return reached_from(model, model.start > 0, np.ones(world.shape, np.bool_)) & world.playable


def reached_from(model: Model, states: Flags, allowed: Flags) -> Flags:
    """These states, and those that the allowed actions can lead to before the episode ends."""
    reached = np.zeros(len(states), np.bool_)
    reached[_breadth_first(*_edges(model, allowed), states)] = True
    return reached


def leading_to(model: Model, outcomes: Flags, allowed: Flags) -> Counts:
    """The states from which the allowed actions can lead to such an outcome, nearest first."""
    sources, targets = _edges(model, allowed)
    one_step_away = (outcomes & allowed[:, :, None] & (model.probability > 0)).any(axis=(1, 2))
    return _breadth_first(targets, sources, np.asarray(one_step_away))


def _edges(model: Model, allowed: Flags) -> tuple[Counts, Counts]:
    onward = allowed[:, :, None] & (model.probability > 0) & ~model.terminated
    return np.flatnonzero(onward) // onward[0].size, model.next_state[onward].astype(np.int64)


def _breadth_first(sources: Counts, targets: Counts, seeds: Flags) -> Counts:
    queue = np.zeros(len(seeds), np.int64)
    first_edge, next_edge = np.full(len(seeds), -1), np.zeros(len(sources), np.int64)
    return queue[: _search(sources, targets, seeds.copy(), queue, first_edge, next_edge)]


@compiled
def _search(
    sources: Counts, targets: Counts, seen: Flags, queue: Counts, first: Counts, after: Counts
) -> int:
    for edge in range(len(sources)):  # Chain together the edges that leave each state.
        after[edge], first[sources[edge]] = first[sources[edge]], edge
    head = tail = 0
    for state in range(len(seen)):
        if seen[state]:
            queue[tail] = state
            tail += 1
    while head < tail:
        edge = first[queue[head]]
        head += 1
        while edge >= 0:
            if not seen[targets[edge]]:
                seen[targets[edge]], queue[tail] = True, targets[edge]
                tail += 1
            edge = after[edge]
    return tail
