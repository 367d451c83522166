"""Model-based learning: count what comes of each move, and do value iteration (4.4) on the counts.

    Q(s,a) = Σ n(s,a,s′) / n(s,a) × [r + γ max Q(s′,·)]

That is the table, its best guess. It acts on a second one, of hopes, in which each move is worth
as much as its counts still allow. Hopes are backed up too, so they lead it to faraway doubts.
"""

from math import inf, sqrt

from tui_lake.learners.counting import count_outcome, counted, outcome_counts
from tui_lake.rule import (
    Agent,
    Layout,
    Learner,
    Memory,
    Sizes,
    Step,
    Update,
    best_value,
    counts,
    numbers,
    set_value,
    uniform,
)

STANDARD_ERRORS = 3
"""How far a hope lies above the mean."""
BARELY_TRIED = 6
"""After so few tries, a move might still lead anywhere."""
BACKUPS = 200
"""The nth try of a move shifts its odds by 1/n, so BACKUPS / n backups follow it."""


def memory_for(size: Sizes) -> Layout:
    pairs = (size.states, size.actions)
    return {
        **outcome_counts(size),
        "tries": counts(*pairs),
        "reward_scatter": numbers(*pairs),
        "hopes": numbers(*pairs, fill=size.largest_return),
        "best_hopes": numbers(size.states, fill=size.largest_return),
        "highest_hope": numbers(1, fill=size.largest_return),
        "horizon": numbers(1, fill=size.max_steps),
        "swept": counts(1),
    }


def choose(agent: Agent, model: Memory, state: int) -> int:
    """The move with the highest hope, or else the least tried one, if it is as good or is down
    to the square root of all the tries here. So no run of bad luck shuts a move out for good."""
    tries, hopes = model.tries[state], model.hopes[state]
    best = rarest = total = 0
    for action in range(len(tries)):
        best = action if hopes[action] > hopes[best] else best
        rarest = action if tries[action] < tries[rarest] else rarest
        total += tries[action]
    return rarest if hopes[rarest] == hopes[best] or tries[rarest] ** 2 < total else best


def learn(agent: Agent, model: Memory, step: Step) -> Update:
    state, action = step.state, step.action
    model.tries[state, action] += 1
    model.reward_scatter[state, action] += count_outcome(model, step)

    # With no discount, going round in circles would keep its value for ever.
    gamma = agent.gamma if agent.gamma < 1 else 1 - 1 / model.horizon[0]
    # A world with no model does not say how much there is to win.
    at_this_rate = step.reward if step.terminated else step.reward / (1 - gamma)
    model.highest_hope[0] = max(model.highest_hope[0], at_this_rate)

    old = agent.q[state, action]
    _back_up(agent, model, state, action, gamma)
    _find_best_hope(model, state)
    new = agent.q[state, action]
    _plan(agent, model, BACKUPS / model.tries[state, action], gamma)
    return Update(state, action, 0.0, new, old, 1.0, new)


def _plan(agent: Agent, model: Memory, backups: float, gamma: float) -> None:
    """Carry on the sweep through the states, last to first, for so many backups on average."""
    n_states, n_actions = model.tries.shape
    for _ in range(int(backups / n_actions + uniform(agent.rng))):
        model.swept[0] += 1
        state = -model.swept[0] % n_states
        for action in range(n_actions):
            _back_up(agent, model, state, action, gamma)
        _find_best_hope(model, state)


def _back_up(agent: Agent, model: Memory, state: int, action: int, gamma: float) -> None:
    """Work out a move's value and its hope afresh, from those of the states it has led to."""
    n, values, hopes, squares = 0, 0.0, 0.0, model.reward_scatter[state, action]
    for outcome in range(model.counts.shape[2]):
        at = (state, action, outcome)
        times, reward, next_state = model.counts[at], model.mean_rewards[at], model.next_states[at]
        if times == 0:
            break
        discount = 0.0 if model.terminated[at] else gamma
        hope = reward + discount * model.best_hopes[next_state]
        n += times
        values += times * (reward + discount * best_value(agent, next_state))
        hopes += times * hope
        squares += times * hope**2

    highest = model.hopes[state, action] = model.highest_hope[0]
    if n > 0:
        set_value(agent, state, action, values / n)
        variance = max(squares / n - (hopes / n) ** 2, 0.0)
        bound = min(hopes / n + STANDARD_ERRORS * sqrt(variance / n), highest)
        # An outcome that has yet to come adds nothing to the variance, so it has a bonus apart.
        if n > BARELY_TRIED:
            model.hopes[state, action] = bound + (BARELY_TRIED / n) ** 3 * (highest - bound)


def _find_best_hope(model: Memory, state: int) -> None:
    best = -inf
    for action in range(model.hopes.shape[1]):
        best = max(best, model.hopes[state, action])
    model.best_hopes[state] = best


def _length(n_states: int, n_actions: int) -> float:
    tries = max(4000, 60 * sqrt(n_states))  # In a large world, small errors add up along the way.
    return min(max(tries * n_states * n_actions, 250_000), 500_000_000)


LEARNER = Learner(
    "Model-based",
    learn,
    about="Counts what each move leads to, and plans on the counts. It needs few steps.",
    memory=memory_for,
    choose=choose,
    ignores=("alpha", "Exploration"),
    off_policy=True,
    next_value="",
    whole_target="reward + γ × the best next value, averaged over all outcomes so far",
    side_effect="it also planned on its counts",
    counted=counted,
    backups=lambda agent, model, steps: steps + int(model.swept[0]) * agent.q.shape[1],
    defaults={"initial_value": 0.0},  # The optimism is all in the hopes.
    length=_length,
    needs_few_steps=True,
    rank=9,
)
