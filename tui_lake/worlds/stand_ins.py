"""What a run steps in place of a user's instance, of which there is only one, or none."""

from typing import Any, ClassVar, NoReturn
from weakref import WeakKeyDictionary

import gymnasium
import numpy as np
from gymnasium import spaces

from tui_lake.config.instance import Instance
from tui_lake.errors import InputError
from tui_lake.worlds.model import Model
from tui_lake.worlds.model_env import ModelEnv
from tui_lake.worlds.observations import parts_of
from tui_lake.worlds.spaces import observation_from

_last_turn: WeakKeyDictionary[Instance, object] = WeakKeyDictionary()


def taken_back(env: gymnasium.Env[Any, Any] | None = None) -> None:
    """From now on, assume nothing of where this instance stands, or by default any."""
    for instance in list(_last_turn):
        if env is None or instance.env.unwrapped is env.unwrapped:
            del _last_turn[instance]


class Turns(gymnasium.Env[Any, Any]):
    """One of several users of an instance, such as training and the scoring on the way.

    The instance itself is stepped, since a copy's wrappers could still look at the original. So
    whoever comes back to it first repeats all that they did since they last seeded it.
    """

    def __init__(self, instance: Instance, render_mode: str | None = None) -> None:
        self._instance, self._env, self._ticket = instance, instance.env, object()
        self.observation_space = self._env.observation_space
        self.action_space = self._env.action_space
        self.metadata = {"render_modes": []}
        self._seed: int | None = None
        self._since: list[int | None] = []
        """Actions, with None for a reset. The last is the one being asked for."""

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        if seed is not None:
            self._seed, self._since = seed, []
        self._since.append(None)
        self._come_back()
        return self._env.reset(seed=seed)

    def step(self, action: int) -> Any:
        self._since.append(action)
        self._come_back()
        return self._env.step(action)

    def _come_back(self) -> None:
        if _last_turn.get(self._instance) is self._ticket:
            return
        taken_back(self._env)
        for at, action in enumerate(self._since[:-1]):
            if action is None:
                self._env.reset(seed=None if at else self._seed)
            elif any(self._env.step(action)[2:4]) and self._since[at + 1] is not None:
                self._env.reset()  # It has randomness of its own, and has ended early this time.
        _last_turn[self._instance] = self._ticket


class Modelled(gymnasium.Env[Any, Any]):
    """Draws from the instance's model, and speaks in the instance's observations and actions."""

    def __init__(
        self,
        observations: spaces.Space[Any],
        actions: spaces.Discrete[Any],
        model: Model,
        render_mode: str | None = None,
    ) -> None:
        self.observation_space, self.action_space = observations, actions
        self.metadata = {"render_modes": []}
        self._env, self._first_action = ModelEnv(model, None), int(actions.start)
        self._ranges = [part.values for part in parts_of(observations, None, None)]

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        return self._observed(self._env.reset(seed=seed)[0]), {}

    def step(self, action: int) -> Any:
        state, *rest = self._env.step(action - self._first_action)
        return self._observed(state), *rest

    def _observed(self, state: int) -> Any:
        places = np.unravel_index(state, [len(part) for part in self._ranges])
        parts = (part[at] for part, at in zip(self._ranges, places, strict=True))
        return observation_from(self.observation_space, parts)


class Absent(gymnasium.Env[Any, Any]):
    """Only the spaces of an instance that a stored run was made in."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": []}  # type: ignore[misc]

    def __init__(
        self,
        observations: spaces.Space[Any],
        actions: spaces.Discrete[Any],
        title: str,
        render_mode: str | None = None,
    ) -> None:
        self.observation_space, self.action_space, self._title = observations, actions, title

    def reset(self, *, seed: int | None = None, options: Any = None) -> NoReturn:
        raise InputError(
            f"{self._title} is an environment that was handed over in Python, and a file holds no "
            "code. To play or train in it, give it again, as in load(path, env=your_env)."
        )

    def step(self, action: int) -> NoReturn:
        self.reset()
