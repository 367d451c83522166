"""The states x actions table, which keeps track of each row's best action as values change."""

from typing import NamedTuple

import numpy as np

from tui_lake.compiling import compiled, kernel
from tui_lake.worlds.model import Counts, Floats, Indices


class Table(NamedTuple):
    values: Floats
    best: Floats
    """The largest value of each row."""
    runner_up: Floats
    """The second largest, which equals the largest in a tie."""
    leader: Indices
    """The first action with the largest value."""
    n_leaders: Indices
    changes: Counts
    """One number: how many times any row's best actions have changed."""


def new_table(values: Floats) -> Table:
    rows = len(values)
    table = Table(
        np.array(values, dtype=np.float64, order="C"),
        np.zeros(rows),
        np.zeros(rows),
        np.zeros(rows, np.uint32),
        np.zeros(rows, np.uint32),
        np.zeros(1, np.int64),
    )
    rank_all(table)
    return table


@kernel
def set_value(table: Table, state: int, action: int, value: float) -> None:
    table.values[state, action] = value
    # Most updates leave the leader in the lead, and need no look at the rest of the row.
    if action == table.leader[state] and value > table.runner_up[state] != table.best[state]:
        table.best[state] = value
    else:
        rank(table, state)


@kernel
def rank(table: Table, state: int) -> None:
    best, runner_up, leader, n_leaders = -np.inf, -np.inf, 0, 0
    for action in range(table.values.shape[1]):
        value = table.values[state, action]
        runner_up = max(runner_up, min(best, value))
        n_leaders = 1 if value > best else n_leaders + (value == best)
        leader = action if value > best else leader
        best = max(best, value)
    table.changes[0] += (leader != table.leader[state]) | (n_leaders != table.n_leaders[state])
    table.best[state], table.runner_up[state] = best, runner_up
    table.leader[state], table.n_leaders[state] = leader, n_leaders


@compiled
def rank_all(table: Table) -> None:
    for state in range(len(table.values)):
        rank(table, state)
    table.changes[0] = 0
