"""Dyna-Q (8.2): Q-learning on each real step, and then on steps imagined from a learned model.

The book's model remembers only the last outcome of each action, which is wrong on slippery ice.
This one counts the outcomes, and imagines each as often as it really came.
"""

from tui_lake.learners import q_learning
from tui_lake.learners.tempers import CURIOUS
from tui_lake.rule import (
    Agent,
    Layout,
    Learner,
    Memory,
    Parameter,
    Sizes,
    Step,
    Update,
    actions,
    below,
    counts,
    flags,
    numbers,
    states,
)
from tui_lake.rule.learner import Counted


def learned_model(size: Sizes) -> Layout:
    by_outcome, pairs = (size.states, size.actions, size.max_outcomes), size.table.size
    return {
        "counts": counts(*by_outcome),
        "next_states": states(*by_outcome),
        "mean_rewards": numbers(*by_outcome),
        "terminated": flags(*by_outcome),
        # The pairs tried so far are the first `tried[0]` of these:
        "states": states(pairs),
        "actions": actions(pairs),
        "tried": counts(1, up_to=pairs),
    }


def learn(agent: Agent, model: Memory, step: Step) -> Update:
    update = q_learning.learn(agent, model, step)
    _remember(model, step)
    for _ in range(agent.own.planning_steps):
        q_learning.learn(agent, model, _imagine(agent, model))
    return update


def _remember(model: Memory, step: Step) -> None:
    state, action, counts = step.state, step.action, model.counts
    if counts[state, action, 0] == 0 and model.tried[0] < len(model.states):
        model.states[model.tried[0]], model.actions[model.tried[0]] = state, action
        model.tried[0] += 1

    slot = 0  # This outcome's own, or else the rarest one's: an empty slot while there is any.
    for other in range(counts.shape[2]):
        if (
            counts[state, action, other] > 0
            and model.next_states[state, action, other] == step.next_state
            and model.terminated[state, action, other] == step.terminated
        ):
            slot = other
            break
        if counts[state, action, other] < counts[state, action, slot]:
            slot = other
    else:
        counts[state, action, slot] = 0

    at = (state, action, slot)
    counts[at] += 1
    model.next_states[at], model.terminated[at] = step.next_state, step.terminated
    model.mean_rewards[at] += (step.reward - model.mean_rewards[at]) / counts[at]


def _imagine(agent: Agent, model: Memory) -> Step:
    pair = below(agent.rng, model.tried[0])
    state, action = model.states[pair], model.actions[pair]
    total = 0
    for slot in range(model.counts.shape[2]):
        total += model.counts[state, action, slot]
    remaining, drawn = below(agent.rng, total), 0
    for slot in range(model.counts.shape[2] - 1):
        remaining -= model.counts[state, action, slot]
        drawn += remaining >= 0
    at = (state, action, drawn)
    next_state = model.next_states[at]
    return Step(state, action, model.mean_rewards[at], next_state, model.terminated[at], False, 0)


LEARNER = Learner(
    "Dyna-Q",
    learn,
    about="Learns a model too, and practises on it between steps.",
    settings={
        "planning_steps": Parameter(
            5, "Updates from the learned model after each real step.", 0, 1000
        )
    },
    memory=learned_model,
    off_policy=True,
    next_value="the best value in the next state",
    side_effect="it also learned from steps imagined with its model",
    counted=lambda model: Counted(*model[:4]),
    backups=lambda agent, model, steps: steps * (1 + agent.own.planning_steps),
    defaults=CURIOUS,
    # Each real step brings several updates, so each should be smaller.
    by_regime={"brisk": {"alpha": 0.3}, "wager": {"alpha": 0.003}},
    effort=0.4,
    rank=8,
)
