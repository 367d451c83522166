"""Dyna-Q (8.2): Q-learning on each real step, and then on steps imagined from a learned model.

The book's model remembers only the last outcome of each action, which is wrong on slippery ice.
This one counts the outcomes, and imagines each as often as it really came.
"""

from typing import NamedTuple

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.learners import q_learning
from tui_lake.rule.agent import Agent, Learner, NoMemory, Sizes, Step, Update
from tui_lake.rule.chance import below
from tui_lake.worlds.model import Counts, Flags, Floats, Indices


class LearnedModel(NamedTuple):
    counts: Counts
    """Indexed by state, action and outcome, as are the next three."""
    next_states: Indices
    mean_rewards: Floats
    terminated: Flags
    states: Indices
    """With `actions`, the pairs tried so far: the first `tried[0]` entries."""
    actions: Indices
    tried: Counts


def new_memory(sizes: Sizes, values: Floats) -> LearnedModel:
    shape = (sizes.states, sizes.actions, sizes.max_outcomes)
    return LearnedModel(
        *(np.zeros(shape, np.int64), np.zeros(shape, np.uint32)),
        *(np.zeros(shape), np.zeros(shape, np.bool_)),
        *(np.zeros(values.size, np.uint32), np.zeros(values.size, np.uint32)),
        np.zeros(1, np.int64),
    )


@kernel
def learn(agent: Agent, model: LearnedModel, step: Step) -> Update:
    no_memory = NoMemory(model.tried)
    update = q_learning.learn(agent, no_memory, step)
    _remember(model, step)
    for _ in range(agent.tuning.planning_steps):
        q_learning.learn(agent, no_memory, _imagine(agent, model))
    return update


@kernel
def _remember(model: LearnedModel, step: Step) -> None:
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


@kernel
def _imagine(agent: Agent, model: LearnedModel) -> Step:
    pair = below(agent.dice, model.tried[0])
    state, action = model.states[pair] + 0, model.actions[pair] + 0
    total = 0
    for slot in range(model.counts.shape[2]):
        total += model.counts[state, action, slot]
    remaining, drawn = below(agent.dice, total), 0
    for slot in range(model.counts.shape[2] - 1):
        remaining -= model.counts[state, action, slot]
        drawn += remaining >= 0
    at = (state, action, drawn)
    next_state = model.next_states[at] + 0
    return Step(state, action, model.mean_rewards[at], next_state, model.terminated[at], False, 0)


LEARNER = Learner(
    learn,
    next_value="the best value in the next state",
    new_memory=new_memory,
    side_effect="it also learned from steps imagined with its model",
)
