"""What every learner has, and the shape of an update rule."""

from typing import Any, NamedTuple

from tui_lake.rule.arrays import Counts, Floats
from tui_lake.rule.chance import Rng
from tui_lake.rule.schedules import Schedule, after_visits
from tui_lake.rule.table import Table, store

EPSILON_GREEDY, SOFTMAX, UCB, FIXED = range(4)


class Tuning(NamedTuple):
    """How to pick actions and learning rates, in a form that compiled code can read."""

    alpha: Schedule
    epsilon: Schedule
    exploration: int
    close_call: float
    temperature: float
    ucb_c: float
    random_ties: bool


class Agent(NamedTuple):
    q: Floats
    """The table, read-only. `set_value` and `move_toward` change it."""
    visits: Counts
    """How often each action was taken in each state, the present step included."""
    gamma: float
    own: Any
    """The learner's own settings, by name."""
    rng: Rng

    table: Table
    state_visits: Counts
    alpha: Floats
    """One number: where its schedule stands. So is `epsilon`."""
    epsilon: Floats
    probabilities: Floats
    """Room for those of one state's actions."""
    fixed_policy: Floats
    """Each action's probability in each state, if exploration is `FIXED`."""
    tuning: Tuning


class Step(NamedTuple):
    """One move, as the learner sees it."""

    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool
    next_action: int = 0
    """Meaningful only to a learner that `needs_next_action`."""


class Update(NamedTuple):
    """The arithmetic of one update, for showing: new = old + alpha x (target - old)."""

    state: int
    action: int
    next_value: float
    target: float
    old: float
    alpha: float
    new: float


NO_UPDATE = Update(-1, -1, 0.0, 0.0, 0.0, 0.0, 0.0)


def best_value(agent: Agent, state: int) -> float:
    """max Q(s,·)"""
    return float(agent.table.best[state])


def set_value(agent: Agent, state: int, action: int, value: float) -> None:
    store(agent.table, state, action, value)


def count_visit(agent: Agent, state: int, action: int) -> None:
    agent.visits[state, action] += 1
    agent.state_visits[state] += 1


def learning_rate(agent: Agent, state: int, action: int) -> float:
    """Alpha for a state and action whose latest visit has been counted."""
    earlier_visits = agent.visits[state, action] - 1
    return after_visits(agent.tuning.alpha, agent.alpha[0], earlier_visits)


def move_toward(
    agent: Agent, state: int, action: int, target: float, next_value: float = 0.0
) -> Update:
    """Q(s,a) ← Q(s,a) + α [target − Q(s,a)]. `next_value` is only for showing the sum."""
    old = agent.table.values[state, action]
    alpha = learning_rate(agent, state, action)
    new = old + alpha * (target - old)
    set_value(agent, state, action, new)
    return Update(state, action, next_value, target, old, alpha, new)
