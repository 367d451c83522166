"""REINFORCE with a baseline (13.4): prefer the actions whose return beat expectations."""

from typing import NamedTuple

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.learners.policy_gradient import judge_and_adjust
from tui_lake.learners.trajectory import new_trajectory, record
from tui_lake.rule.agent import NO_UPDATE, Agent, Learner, Sizes, Step, Update
from tui_lake.worlds.model import Counts, Floats, Indices


class Baseline(NamedTuple):
    states: Indices
    actions: Indices
    rewards: Floats
    length: Counts
    state_values: Floats


def new_memory(sizes: Sizes, values: Floats) -> Baseline:
    return Baseline(*new_trajectory(sizes), np.zeros(sizes.states))


@kernel
def learn(agent: Agent, episode: Baseline, step: Step) -> Update:
    """For each step t of the episode, δ = G − V(S), and the policy moves by α γᵗ δ ∇ln π."""
    length, gamma = record(episode, step), agent.tuning.gamma
    # If the step limit cut the episode short, the baseline stands in for the rest of it.
    return_ = 0.0 if step.terminated else episode.state_values[step.next_state]
    for time in range(length - 1, -1, -1):
        return_ = episode.rewards[time] + gamma * return_
        episode.rewards[time] = return_

    first_update, discount = NO_UPDATE, 1.0
    for time in range(length):
        state, action = episode.states[time] + 0, episode.actions[time] + 0
        update = judge_and_adjust(
            agent, episode.state_values, state, action, episode.rewards[time], 0.0, discount
        )
        first_update = first_update if time else update
        discount *= gamma
    return first_update


LEARNER = Learner(
    learn,
    next_value="",
    new_memory=new_memory,
    estimate="the baseline V(s)",
    side_effect="for each move, preferences change by α γᵗ × error × (1 if taken, less the odds)",
)
