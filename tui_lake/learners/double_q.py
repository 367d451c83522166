"""Double Q-learning (6.7): one table picks the next action and the other values it.

A lucky overestimate in one table is then not passed on. The agent acts on their mean.
"""

from math import inf

from tui_lake.learners.tempers import CURIOUS
from tui_lake.rule import (
    Agent,
    Layout,
    Learner,
    Memory,
    Sizes,
    Step,
    Update,
    learning_rate,
    numbers,
    set_value,
)
from tui_lake.rule.chance import draw_bits


def two_tables(size: Sizes) -> Layout:
    return {"pair": numbers(2, size.states, size.actions, fill=size.table)}


def learn(agent: Agent, memory: Memory, step: Step) -> Update:
    """Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)], or the reverse."""
    q, state, action = memory.pair, step.state, step.action
    learning = draw_bits(agent.rng) & 1
    judging = 1 - learning

    favourite, highest = 0, -inf
    for candidate in range(q.shape[2]):
        value = q[learning, step.next_state, candidate]
        favourite = candidate if value > highest else favourite
        highest = max(highest, value)
    next_value = 0.0 if step.terminated else q[judging, step.next_state, favourite]

    target = step.reward + agent.gamma * next_value
    old, alpha = q[learning, state, action], learning_rate(agent, state, action)
    new = old + alpha * (target - old)
    q[learning, state, action] = new
    set_value(agent, state, action, (new + q[judging, state, action]) / 2)
    return Update(state, action, next_value, target, old, alpha, new)


LEARNER = Learner(
    "Double Q-learning",
    learn,
    about="Two tables check each other, so luck is not taken for skill.",
    memory=two_tables,
    off_policy=True,
    next_value="the other table's value of this table's best next action",
    estimate="Q(s,a) in one of two tables",
    defaults=CURIOUS,
    rank=4,
)
