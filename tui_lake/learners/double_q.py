"""Double Q-learning (6.7): one table picks the next action and the other values it.

A lucky overestimate in one table is then not passed on. The agent acts on their mean.
"""

from typing import NamedTuple

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.rule.agent import Agent, Learner, Sizes, Step, Update, learning_rate
from tui_lake.rule.chance import roll
from tui_lake.rule.table import set_value
from tui_lake.worlds.model import Floats


class TwoTables(NamedTuple):
    pair: Floats
    """Indexed by table, state and action."""


def new_memory(sizes: Sizes, values: Floats) -> TwoTables:
    return TwoTables(np.stack([values, values]))


@kernel
def learn(agent: Agent, memory: TwoTables, step: Step) -> Update:
    """Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)], or the reverse."""
    q, state, action = memory.pair, step.state, step.action
    learning = roll(agent.dice) & 1
    judging = 1 - learning

    favourite, highest = 0, -np.inf
    for candidate in range(q.shape[2]):
        value = q[learning, step.next_state, candidate]
        favourite = candidate if value > highest else favourite
        highest = max(highest, value)
    next_value = 0.0 if step.terminated else q[judging, step.next_state, favourite]

    target = step.reward + agent.tuning.gamma * next_value
    old, alpha = q[learning, state, action], learning_rate(agent, state, action)
    new = old + alpha * (target - old)
    q[learning, state, action] = new
    set_value(agent.table, state, action, (new + q[judging, state, action]) / 2)
    return Update(state, action, next_value, target, old, alpha, new)


LEARNER = Learner(
    learn,
    next_value="the other table's value of this table's best next action",
    new_memory=new_memory,
    estimate="Q(s,a) in one of two tables",
)
