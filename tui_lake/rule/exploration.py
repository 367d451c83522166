"""Choosing an action: epsilon-greedy (2.2), upper confidence bounds (2.7) and softmax (13.1)."""

from math import exp, log, sqrt

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.rule.agent import EPSILON_GREEDY, SOFTMAX, Agent
from tui_lake.rule.chance import below, uniform
from tui_lake.rule.schedules import after_visits
from tui_lake.worlds.model import Floats


@kernel
def choose(agent: Agent, state: int) -> tuple[int, bool]:
    """The action to take while learning, and whether it was taken in order to explore."""
    if agent.tuning.exploration == EPSILON_GREEDY:
        if uniform(agent.dice) < epsilon_in(agent, state):
            return below(agent.dice, agent.table.values.shape[1]), True
        best = greedy(agent, state)
        action = _close_call(agent, state, best) if agent.tuning.close_call else best
        return action, action != best
    if agent.tuning.exploration == SOFTMAX:
        action = _draw_from_softmax(agent, state)
    else:
        action = _highest_bound(agent, state)
    return action, agent.table.values[state, action] < agent.table.best[state]


@kernel
def epsilon_in(agent: Agent, state: int) -> float:
    return after_visits(agent.tuning.epsilon, agent.epsilon[0], agent.state_visits[state])


@kernel
def greedy(agent: Agent, state: int) -> int:
    table = agent.table
    action: int = table.leader[state] + 0
    if table.n_leaders[state] > 1 and agent.tuning.random_ties:
        for _ in range(below(agent.dice, table.n_leaders[state])):
            action += 1
            while table.values[state, action] != table.best[state]:
                action += 1
    return action


@kernel
def _close_call(agent: Agent, state: int, best_action: int) -> int:
    """Half the time, draw an action, and take it if it is nearly as good as the best.

    On a long route, epsilon must stay low or the agent never arrives. Then near-ties go
    unsettled, for want of tries. Trying those more often costs next to nothing.
    """
    n_actions, best = agent.table.values.shape[1], agent.table.best[state]
    draw = below(agent.dice, 2 * n_actions)
    rival = draw // 2
    is_close = agent.table.values[state, rival] >= best - agent.tuning.close_call * abs(best)
    return rival if is_close & (draw % 2 == 0) else best_action


@kernel
def policy_value(agent: Agent, state: int) -> float:
    """The mean value of a state's actions, weighted by how often `choose` takes each."""
    values = agent.table.values
    n_actions = values.shape[1]
    total = 0.0
    if agent.tuning.exploration == EPSILON_GREEDY:
        for action in range(n_actions):
            total += values[state, action]
        epsilon = epsilon_in(agent, state)
        best = agent.table.best[state]
        return float(best + epsilon * (total / n_actions - best))
    if agent.tuning.exploration == SOFTMAX:
        softmax(agent, state, agent.odds)
        for action in range(n_actions):
            total += agent.odds[action] * values[state, action]
        return total
    return float(values[state, _highest_bound(agent, state)])


@kernel
def softmax(agent: Agent, state: int, odds: Floats) -> None:
    """Write each action's probability into `odds`."""
    total = 0.0
    for action in range(len(odds)):
        # Measured from the best value, so that exp cannot overflow.
        gap = agent.table.values[state, action] - agent.table.best[state]
        odds[action] = exp(max(gap / agent.tuning.temperature, -100.0))
        total += odds[action]
    for action in range(len(odds)):
        odds[action] /= total


@kernel
def _draw_from_softmax(agent: Agent, state: int) -> int:
    softmax(agent, state, agent.odds)
    remaining, drawn = uniform(agent.dice), 0
    for action in range(len(agent.odds) - 1):
        remaining -= agent.odds[action]
        drawn += remaining >= 0
    return drawn


@kernel
def _highest_bound(agent: Agent, state: int) -> int:
    """The action with the largest Q(s,a) + c √(ln N(s) / N(s,a)); untried ones first."""
    log_visits = log(max(agent.state_visits[state], 1))
    highest, chosen, n_tied = -np.inf, 0, 0
    for action in range(agent.table.values.shape[1]):
        tries = agent.visits[state, action]
        bonus = agent.tuning.ucb_c * sqrt(log_visits / tries) if tries else np.inf
        bound = agent.table.values[state, action] + bonus
        if bound > highest:
            highest, chosen, n_tied = bound, action, 1
        elif bound == highest and agent.tuning.random_ties:
            n_tied += 1
            if below(agent.dice, n_tied) == 0:
                chosen = action
    return chosen
