"""Acting on an environment's own observations."""

from random import Random
from reprlib import repr as short_repr
from typing import Any

import numpy as np
from gymnasium import spaces

from tui_lake.analysis.evaluation import greedy_policy
from tui_lake.errors import InputError
from tui_lake.training.engine import Engine
from tui_lake.worlds.episodes import borrowed_env
from tui_lake.worlds.observations import numberer, parts_of


class Actor:
    """Follows the policy that is scored, so it too draws lots between equally good actions."""

    def __init__(self, engine: Engine) -> None:
        world = engine.world
        self._engine, self._rng = engine, Random(engine.config.seed)
        self._space: spaces.Space[Any] = spaces.Discrete(world.n_states)
        self._first_action = 0
        # A large lake takes seconds to make, and its states are its observations.
        if not world.recipe.can_pose or len(world.observation_parts) > 1:
            with borrowed_env(world) as env:
                self._space, self._first_action = env.env.observation_space, env.first_action
        parts = parts_of(self._space, world.recipe.bins, world.recipe.bounds)
        self._number = numberer(self._space, parts)
        self._limits: Any = spaces.flatten_space(self._space) if world.recipe.bins else None

    def act(self, observation: Any) -> int:
        engine, state = self._engine, self.state_of(observation)
        if engine.fixed_policy is None:
            (chances,) = greedy_policy(engine.table.values[state : state + 1], engine.config.ties)
        else:
            chances = engine.fixed_policy[state]
        return self._first_action + self._rng.choices(range(len(chances)), chances.tolist())[0]

    def state_of(self, observation: Any) -> int:
        try:
            state = self._number(observation)
            if self._limits is None or self._is_within_limits(observation):
                return state
        except (ValueError, TypeError, LookupError):
            pass
        is_from_reset = isinstance(observation, tuple) and any(type(x) is dict for x in observation)
        raise InputError(
            f"observation must be in {self._space}, not {short_repr(observation)}."
            + " env.reset() gives the observation and an info." * is_from_reset
        )

    def _is_within_limits(self, observation: Any) -> bool:
        """The space's own test would refuse a list, or float64 for float32."""
        flat = np.asarray(spaces.flatten(self._space, observation))
        return bool(((self._limits.low <= flat) & (flat <= self._limits.high)).all())
