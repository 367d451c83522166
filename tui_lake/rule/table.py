"""The states x actions table, which keeps track of each row's best action as values change."""

from math import inf
from typing import NamedTuple

from tui_lake.rule.arrays import Counts, Floats, Indices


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


def store(table: Table, state: int, action: int, value: float) -> None:
    table.values[state, action] = value
    # Most updates leave the leader in the lead, and need no look at the rest of the row.
    if action == table.leader[state] and value > table.runner_up[state] != table.best[state]:
        table.best[state] = value
    else:
        rank(table, state)


def rank(table: Table, state: int) -> None:
    best, runner_up, leader, n_leaders = -inf, -inf, 0, 0
    for action in range(table.values.shape[1]):
        value = table.values[state, action]
        runner_up = max(runner_up, min(best, value))
        n_leaders = 1 if value > best else n_leaders + (value == best)
        leader = action if value > best else leader
        best = max(best, value)
    table.changes[0] += (leader != table.leader[state]) | (n_leaders != table.n_leaders[state])
    table.best[state], table.runner_up[state] = best, runner_up
    table.leader[state], table.n_leaders[state] = leader, n_leaders
