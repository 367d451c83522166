"""Replacing eligibility traces (12.7), kept as a list of the recent states and actions.

A trace that has faded to nothing leaves the list, so a step never costs a pass over the table.
"""

from collections.abc import Iterable

from tui_lake.rule import (
    Agent,
    Layout,
    Memory,
    Parameter,
    Sizes,
    Step,
    Update,
    actions,
    counts,
    learning_rate,
    move_toward,
    numbers,
    set_value,
    states,
)

FADED = 1e-3
LAMBDA = {
    "trace_decay": Parameter(0.5, "Lambda: how far back along the path each error is passed.", 0, 1)
}


def trace_list(size: Sizes) -> Layout:
    room = min(size.max_steps, size.states * size.actions) + 1
    return {
        "states": states(room),
        "actions": actions(room),
        "weights": numbers(room),
        "length": counts(1, up_to=room, per_episode=True),
    }


def traced_states(traces: Memory) -> Iterable[int]:
    return map(int, traces.states[: traces.length[0]])


def learn_along(agent: Agent, traces: Memory, step: Step, next_value: float) -> Update:
    """For every trace z(s,a): z ← γλz and Q(s,a) ← Q(s,a) + α δ z, where z(S,A) = 1."""
    target = step.reward + agent.gamma * next_value
    update = move_toward(agent, step.state, step.action, target, next_value)
    error = target - update.old

    kept = 0
    for index in range(traces.length[0]):
        state, action = traces.states[index], traces.actions[index]
        weight = traces.weights[index] * agent.gamma * agent.own.trace_decay
        if weight >= FADED and (state != step.state or action != step.action):
            change = learning_rate(agent, state, action) * error * weight
            set_value(agent, state, action, agent.q[state, action] + change)
            traces.states[kept], traces.actions[kept], traces.weights[kept] = state, action, weight
            kept += 1

    kept = min(kept, len(traces.states) - 1)
    traces.states[kept], traces.actions[kept], traces.weights[kept] = step.state, step.action, 1.0
    traces.length[0] = 0 if step.terminated or step.truncated else kept + 1
    return update
