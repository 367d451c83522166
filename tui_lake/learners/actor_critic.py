"""One-step actor-critic (13.5): prefer the actions that turn out better than the critic thought."""

from typing import NamedTuple

import numpy as np

from tui_lake.compiling import kernel, power
from tui_lake.learners.policy_gradient import judge_and_adjust
from tui_lake.rule.agent import Agent, Learner, Sizes, Step, Update
from tui_lake.worlds.model import Counts, Floats


class Critic(NamedTuple):
    state_values: Floats
    length: Counts
    """One number: the steps so far in this episode."""


def new_memory(sizes: Sizes, values: Floats) -> Critic:
    return Critic(np.zeros(sizes.states), np.zeros(1, np.int64))


@kernel
def learn(agent: Agent, critic: Critic, step: Step) -> Update:
    """δ = R + γ V(S′) − V(S), and the policy moves by α γᵗ δ ∇ln π."""
    next_value = 0.0 if step.terminated else critic.state_values[step.next_state]
    target = step.reward + agent.tuning.gamma * next_value
    discount = power(agent.tuning.gamma, critic.length[0])
    critic.length[0] = 0 if step.terminated or step.truncated else critic.length[0] + 1
    return judge_and_adjust(
        agent, critic.state_values, step.state, step.action, target, next_value, discount
    )


LEARNER = Learner(
    learn,
    next_value="the critic's value of the next state",
    new_memory=new_memory,
    estimate="the critic's V(s)",
    side_effect="preferences change by α γᵗ × error × (1 if taken, less the odds)",
)
