"""Small environments of the kind that users bring, for `--env tests.toy_worlds:Name-v0`."""

import gymnasium
from gymnasium import spaces


class Corridor(gymnasium.Env):
    """Walk right to the end. It can publish a true `P`, a false one, or none."""

    def __init__(self, length=4, table="true", breaks_at=None):
        self.observation_space, self.action_space = spaces.Discrete(length), spaces.Discrete(2)
        self.length, self.breaks_at, self.steps = length, breaks_at, 0
        if table != "none":
            pay = 1 if table == "true" else 5
            self.P = {
                state: {action: [(1.0, *self._move(state, action, pay))] for action in (0, 1)}
                for state in range(length)
            }

    def _move(self, state, action, pay=1):
        state = min(max(state + (1 if action else -1), 0), self.length - 1)
        return state, pay * (state == self.length - 1), state == self.length - 1

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = 0
        return 0, {}

    def step(self, action):
        self.steps += 1
        if self.steps == self.breaks_at:
            raise RuntimeError("the floor gave way")
        self.state, reward, terminated = self._move(self.state, action)
        return self.state, reward, terminated, False, {}


class Casino(gymnasium.Env):
    """After Sutton and Barto's Example 6.7: leave with nothing, or go in and lose on average."""

    def __init__(self):
        self.observation_space, self.action_space = spaces.Discrete(2), spaces.Discrete(8)
        leave, enter = [(1.0, 0, 0.0, True)], [(1.0, 1, 0.0, False)]
        bet = [(0.5, 1, 0.9, True), (0.5, 1, -1.1, True)]
        self.P = {0: dict.fromkeys(range(8), leave) | {0: enter}, 1: dict.fromkeys(range(8), bet)}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = 0
        return 0, {}

    def step(self, action):
        outcomes = self.P[self.state][action]
        _, self.state, reward, terminated = outcomes[self.np_random.integers(len(outcomes))]
        return self.state, reward, terminated, False, {}


class Offset(gymnasium.Env):
    """Observations are a tuple, and neither they nor the actions count from zero."""

    def __init__(self):
        self.observation_space = spaces.Tuple((spaces.Discrete(2, start=5), spaces.Discrete(3)))
        self.action_space = spaces.Discrete(3, start=-1)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.wanted = int(self.np_random.integers(3))
        return (6, self.wanted), {}

    def step(self, action):
        return (5, 0), float(action == self.wanted - 1), True, False, {}


for _world in (Corridor, Casino, Offset):
    gymnasium.register(f"{_world.__name__}-v0", _world, max_episode_steps=50)

CORRIDOR, CASINO, OFFSET = (f"{__name__}:{name}-v0" for name in ("Corridor", "Casino", "Offset"))
