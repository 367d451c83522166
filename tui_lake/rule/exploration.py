"""Choosing an action: epsilon-greedy (2.2), upper confidence bounds (2.7) and softmax (13.1)."""

from math import exp, inf, log, sqrt

from tui_lake.casts import as_int
from tui_lake.rule.agent import EPSILON_GREEDY, FIXED, UCB, Agent, best_value
from tui_lake.rule.chance import below, uniform
from tui_lake.rule.schedules import after_visits


def choose(agent: Agent, state: int) -> tuple[int, bool]:
    """The action to take while learning, and whether it was taken in order to explore."""
    if agent.tuning.exploration == EPSILON_GREEDY:
        if uniform(agent.rng) < epsilon_in(agent, state):
            return below(agent.rng, agent.table.values.shape[1]), True
        best = greedy(agent, state)
        action = _close_call(agent, state, best) if agent.tuning.close_call else best
        return action, action != best
    is_ucb = agent.tuning.exploration == UCB
    action = _highest_bound(agent, state) if is_ucb else _draw(agent, state)
    return action, agent.table.values[state, action] < agent.table.best[state]


def epsilon_in(agent: Agent, state: int) -> float:
    return after_visits(agent.tuning.epsilon, agent.epsilon[0], agent.state_visits[state])


def greedy(agent: Agent, state: int) -> int:
    """The action of the highest value, with ties broken as the settings say."""
    table = agent.table
    action = as_int(table.leader[state])
    if table.n_leaders[state] > 1 and agent.tuning.random_ties:
        for _ in range(below(agent.rng, table.n_leaders[state])):
            action += 1
            while table.values[state, action] != table.best[state]:
                action += 1
    return action


def _close_call(agent: Agent, state: int, best_action: int) -> int:
    """Half the time, draw an action, and take it if it is nearly as good as the best.

    On a long route, epsilon must stay low or the agent never arrives. Then near-ties go
    unsettled, for want of tries. Trying those more often costs next to nothing.
    """
    n_actions, best = agent.table.values.shape[1], agent.table.best[state]
    draw = below(agent.rng, 2 * n_actions) & 0xFFFFFFFF  # Shows the compiler it is not negative.
    rival = draw // 2
    is_close = agent.table.values[state, rival] >= best - agent.tuning.close_call * abs(best)
    return rival if is_close & (draw % 2 == 0) else best_action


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
    if agent.tuning.exploration == UCB:
        return float(values[state, _highest_bound(agent, state)])
    find_probabilities(agent, state)
    for action in range(n_actions):
        total += agent.probabilities[action] * values[state, action]
    return total


def state_value(agent: Agent, state: int) -> float:
    """V(s) of the policy that the run is scored by: the greedy one, or the one held fixed."""
    if agent.tuning.exploration == FIXED:
        return policy_value(agent, state)
    return best_value(agent, state)


def find_probabilities(agent: Agent, state: int) -> None:
    """Fill in `agent.probabilities`, from the fixed policy or else by softmax."""
    probabilities, total = agent.probabilities, 0.0
    if agent.tuning.exploration == FIXED:
        for action in range(len(probabilities)):
            probabilities[action] = agent.fixed_policy[state, action]
        return
    for action in range(len(probabilities)):
        # Measured from the best value, so that exp cannot overflow.
        gap = agent.table.values[state, action] - agent.table.best[state]
        probabilities[action] = exp(max(gap / agent.tuning.temperature, -100.0))
        total += probabilities[action]
    for action in range(len(probabilities)):
        probabilities[action] /= total


def _draw(agent: Agent, state: int) -> int:
    find_probabilities(agent, state)
    remaining, drawn = uniform(agent.rng), 0
    for action in range(len(agent.probabilities) - 1):
        remaining -= agent.probabilities[action]
        drawn += remaining >= 0
    return drawn


def _highest_bound(agent: Agent, state: int) -> int:
    """The action with the largest Q(s,a) + c √(ln N(s) / N(s,a)); untried ones first."""
    log_visits = log(max(agent.state_visits[state], 1))
    highest, chosen, n_tied = -inf, 0, 0
    for action in range(agent.table.values.shape[1]):
        tries = agent.visits[state, action]
        bonus = agent.tuning.ucb_c * sqrt(log_visits / tries) if tries else inf
        bound = agent.table.values[state, action] + bonus
        if bound > highest:
            highest, chosen, n_tied = bound, action, 1
        elif bound == highest and agent.tuning.random_ties:
            n_tied += 1
            if below(agent.rng, n_tied) == 0:
                chosen = action
    return chosen
