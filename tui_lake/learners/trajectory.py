"""The steps of the present episode, for learners that wait for its end."""

from typing import Any

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.rule.agent import Sizes, Step
from tui_lake.worlds.model import Counts, Floats, Indices


def new_trajectory(sizes: Sizes) -> tuple[Indices, Indices, Floats, Counts]:
    """A learner's `states`, `actions`, `rewards` and `length`."""
    room = sizes.max_steps
    states, actions = np.zeros((2, room), np.uint32)
    return states, actions, np.zeros(room), np.zeros(1, np.int64)


@kernel
def record(episode: Any, step: Step) -> int:
    """Note a step. Returns how many there are to learn from: none until the episode ends."""
    time: int = min(episode.length[0], len(episode.states) - 1)
    episode.states[time], episode.actions[time] = step.state, step.action
    episode.rewards[time] = step.reward
    ended = step.terminated or step.truncated
    episode.length[0] = 0 if ended else time + 1
    return time + 1 if ended else 0
