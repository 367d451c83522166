"""What every learner has, and the shape of an update rule."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.config import Settings
from tui_lake.rule.chance import Dice, new_dice
from tui_lake.rule.schedules import Schedule, after_visits, schedule_of
from tui_lake.rule.table import Table, new_table, set_value
from tui_lake.worlds.model import Counts, Floats

EPSILON_GREEDY, SOFTMAX, UCB = range(3)
_EXPLORATION = {"epsilon-greedy": EPSILON_GREEDY, "softmax": SOFTMAX, "ucb": UCB}


class Tuning(NamedTuple):
    """The settings, in a form that compiled code can read."""

    gamma: float
    alpha: Schedule
    epsilon: Schedule
    exploration: int
    close_call: float
    temperature: float
    ucb_c: float
    random_ties: bool
    trace_decay: float
    planning_steps: int
    critic_alpha: float
    open_mind: float


class Agent(NamedTuple):
    table: Table
    visits: Counts
    """How often each action was taken in each state."""
    state_visits: Counts
    alpha: Floats
    """One number: where its schedule stands. So is `epsilon`."""
    epsilon: Floats
    dice: Dice
    odds: Floats
    """Room for one state's action probabilities."""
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


class Sizes(NamedTuple):
    """What a learner may know in order to set memory aside."""

    states: int
    actions: int
    max_steps: int
    max_outcomes: int


class NoMemory(NamedTuple):
    """For learners that need nothing beside the table."""

    nothing: Counts


@dataclass(frozen=True)
class Learner:
    learn: Callable[[Agent, Any, Step], Update]
    next_value: str
    """In words, what the target adds to the reward. Empty if the target is a whole return."""
    new_memory: Callable[[Sizes, Floats], Any] = lambda *_: NoMemory(np.zeros(0, np.int64))
    """Makes a named tuple of arrays, from the sizes and the starting table."""
    needs_next_action: bool = False
    estimate: str = "Q(s,a)"
    """What the update moves."""
    side_effect: str = ""
    """In words, why other cells of the table change too."""


def learner_named(algorithm: str) -> Learner:
    learner: Learner = import_module(f"tui_lake.learners.{algorithm.replace('-', '_')}").LEARNER
    return learner


def tuning_of(config: Settings) -> Tuning:
    # A policy method's table is its policy: a softmax over the preferences as they are.
    by_value = config.learner.learns_values
    return Tuning(
        config.gamma,
        schedule_of(config, "alpha"),
        schedule_of(config, "epsilon"),
        _EXPLORATION[config.exploration] if by_value else SOFTMAX,
        config.close_call if config.learner.off_policy else 0.0,
        config.temperature if by_value else 1.0,
        config.ucb_c,
        config.ties == "random",
        config.trace_decay,
        config.planning_steps,
        config.critic_alpha,
        config.open_mind,
    )


def new_agent(config: Settings, values: Floats) -> Agent:
    return Agent(
        new_table(values),
        np.zeros(values.shape, np.int64),
        np.zeros(len(values), np.int64),
        np.array([config.alpha]),
        np.array([config.epsilon]),
        new_dice(config.seed),
        np.zeros(values.shape[1]),
        tuning_of(config),
    )


@kernel
def count_visit(agent: Agent, state: int, action: int) -> None:
    agent.visits[state, action] += 1
    agent.state_visits[state] += 1


@kernel
def learning_rate(agent: Agent, state: int, action: int) -> float:
    """Alpha for a state and action whose latest visit has been counted."""
    earlier_visits = agent.visits[state, action] - 1
    return after_visits(agent.tuning.alpha, agent.alpha[0], earlier_visits)


@kernel
def move_toward(agent: Agent, state: int, action: int, target: float, next_value: float) -> Update:
    """Q(s,a) ← Q(s,a) + α [target − Q(s,a)]"""
    old = agent.table.values[state, action]
    alpha = learning_rate(agent, state, action)
    new = old + alpha * (target - old)
    set_value(agent.table, state, action, new)
    return Update(state, action, next_value, target, old, alpha, new)
