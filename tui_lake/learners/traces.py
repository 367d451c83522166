"""Replacing eligibility traces (12.7), kept as a list of the recent states and actions.

A trace that has faded to nothing leaves the list, so a step never costs a pass over the table.
"""

from typing import NamedTuple

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.rule.agent import Agent, Sizes, Step, Update, learning_rate, move_toward
from tui_lake.rule.table import set_value
from tui_lake.worlds.model import Counts, Floats, Indices

FADED = 1e-3


class Traces(NamedTuple):
    states: Indices
    actions: Indices
    weights: Floats
    length: Counts


def new_traces(sizes: Sizes, values: Floats) -> Traces:
    room = min(sizes.max_steps, sizes.states * sizes.actions) + 1
    return Traces(
        np.zeros(room, np.uint32), np.zeros(room, np.uint32), np.zeros(room), np.zeros(1, np.int64)
    )


@kernel
def learn_along(agent: Agent, traces: Traces, step: Step, next_value: float) -> Update:
    """For every trace z(s,a): z ← γλz and Q(s,a) ← Q(s,a) + α δ z, where z(S,A) = 1."""
    target = step.reward + agent.tuning.gamma * next_value
    update = move_toward(agent, step.state, step.action, target, next_value)
    error = target - update.old

    kept = 0
    for index in range(traces.length[0]):
        state, action = traces.states[index], traces.actions[index]
        weight = traces.weights[index] * agent.tuning.gamma * agent.tuning.trace_decay
        if weight >= FADED and (state != step.state or action != step.action):
            change = learning_rate(agent, state, action) * error * weight
            set_value(agent.table, state, action, agent.table.values[state, action] + change)
            traces.states[kept], traces.actions[kept], traces.weights[kept] = state, action, weight
            kept += 1

    kept = min(kept, len(traces.states) - 1)
    traces.states[kept], traces.actions[kept], traces.weights[kept] = step.state, step.action, 1.0
    traces.length[0] = 0 if step.terminated or step.truncated else kept + 1
    return update
