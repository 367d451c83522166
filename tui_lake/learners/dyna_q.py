"""Dyna-Q (8.2): Q-learning on each real step, and then on steps imagined from a learned model.

The book's model remembers only the last outcome of each action, which is wrong on slippery ice.
This one counts the outcomes, and imagines each as often as it really came.
"""

from tui_lake.learners import q_learning
from tui_lake.learners.counting import count_outcome, counted, outcome_counts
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
    states,
)


def learned_model(size: Sizes) -> Layout:
    pairs = size.table.size
    return {
        **outcome_counts(size),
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
    state, action = step.state, step.action
    if model.counts[state, action, 0] == 0 and model.tried[0] < len(model.states):
        model.states[model.tried[0]], model.actions[model.tried[0]] = state, action
        model.tried[0] += 1
    count_outcome(model, step)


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
    counted=counted,
    backups=lambda agent, model, steps: steps * (1 + agent.own.planning_steps),
    defaults=CURIOUS,
    # Each real step brings several updates, so each should be smaller.
    by_regime={"brisk": {"alpha": 0.3}, "wager": {"alpha": 0.003}},
    effort=0.4,
    rank=8,
)
