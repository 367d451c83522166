"""Environments with each kind of observation, for `--env tests.worlds.spaces:Name-v0`."""

import gymnasium
import numpy as np
from gymnasium import spaces

SPACES = {
    "binary": spaces.MultiBinary(3),
    "square": spaces.MultiBinary((2, 2)),
    "narrow": spaces.MultiDiscrete([3, 100], np.int8, start=[-1, 20]),
    "dict": spaces.Dict({"cue": spaces.Discrete(3, start=1), "lamp": spaces.Discrete(2)}),
    "nested": spaces.Tuple([spaces.Discrete(2), spaces.Dict({"keys": spaces.MultiBinary(2)})]),
    "whole": spaces.Box(-1, 1, (2,), np.int64),
    "line": spaces.Box(-1, 1, (1,)),
    "plane": spaces.Box(-1, 1, (2,)),
    "mixed": spaces.Tuple([spaces.Box(-1, 1, (1,)), spaces.Discrete(3)]),
    "endless": spaces.Box(-np.inf, np.inf, (2,)),
    "picture": spaces.Box(0, 255, (210, 160, 3), np.uint8),
}


class Quiz(gymnasium.Env):
    """One question an episode: is the observation's first number, once flattened, above zero?"""

    def __init__(self, space="plane"):
        self.observation_space, self.action_space = SPACES[space], spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.observation_space.seed(int(self.np_random.integers(2**31)))
        self.asked = self.observation_space.sample()
        return self.asked, {}

    def step(self, action):
        answer = spaces.flatten(self.observation_space, self.asked)[0] > 0
        return self.asked, float(action == answer), True, False, {}


class Ladder(gymnasium.Env):
    """Three rungs, numbered from `start`, with a true `P`. The top pays 1."""

    def __init__(self, start=1):
        self.observation_space = spaces.Discrete(3, start=start)
        self.action_space, self.start, top = spaces.Discrete(2, start=1), start, start + 2
        self.P = {
            rung: {
                action: [(1.0, to, float(to == top), to == top)]
                for action, to in ((1, start), (2, min(rung + 1, top)))
            }
            for rung in range(start, top + 1)
        }

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.rung = self.start
        return self.rung, {}

    def step(self, action):
        _, self.rung, reward, terminated = self.P[self.rung][action][0]
        return self.rung, reward, terminated, False, {}


for _world in (Quiz, Ladder):
    gymnasium.register(f"{_world.__name__}-v0", _world, max_episode_steps=20)

QUIZ, LADDER = f"{__name__}:Quiz-v0", f"{__name__}:Ladder-v0"
