"""On-policy first-visit Monte Carlo control (5.4): wait for the end, and learn from returns."""

from typing import NamedTuple

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.learners.trajectory import new_trajectory, record
from tui_lake.rule.agent import NO_UPDATE, Agent, Learner, Sizes, Step, Update, move_toward
from tui_lake.worlds.model import Counts, Floats, Indices


class FirstVisits(NamedTuple):
    states: Indices
    actions: Indices
    rewards: Floats
    length: Counts
    first_seen: Counts
    """For each state and action, when in the episode it first came."""


def new_memory(sizes: Sizes, values: Floats) -> FirstVisits:
    return FirstVisits(*new_trajectory(sizes), np.zeros(values.shape, np.int64))


@kernel
def learn(agent: Agent, episode: FirstVisits, step: Step) -> Update:
    """G ← R + γG backwards, and at each first visit Q(S,A) ← Q(S,A) + α [G − Q(S,A)]."""
    length = record(episode, step)
    for time in range(length - 1, -1, -1):
        episode.first_seen[episode.states[time], episode.actions[time]] = time

    update = NO_UPDATE
    # If the step limit cut the episode short, the table stands in for the rest of it.
    return_ = 0.0 if step.terminated else agent.table.best[step.next_state]
    for time in range(length - 1, -1, -1):
        state, action = episode.states[time] + 0, episode.actions[time] + 0
        return_ = episode.rewards[time] + agent.tuning.gamma * return_
        if episode.first_seen[state, action] == time:
            update = move_toward(agent, state, action, return_, 0.0)
    return update


LEARNER = Learner(
    learn,
    next_value="",
    new_memory=new_memory,
    side_effect="each move of the episode learned from its own return",
)
