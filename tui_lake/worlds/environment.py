"""Making real Gymnasium environments, and stepping them with plain state numbers."""

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from math import isfinite, prod
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium import spaces, wrappers

from tui_lake.config import WorldSettings
from tui_lake.config.limits import MAX_STATES, MAX_TABLE_CELLS, Family
from tui_lake.errors import InputError, LakeError
from tui_lake.worlds.lake_maps import lake_rows
from tui_lake.worlds.map_text import Rows

_INERT = (
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
    wrappers.TimeLimit,
)


@dataclass(frozen=True)
class Recipe:
    """All it takes to make an environment again, here or in another process."""

    env_id: str
    family: Family
    arguments: str
    """Keyword arguments as JSON, which keeps a recipe hashable."""
    rows: Rows = ()

    @classmethod
    def of(cls, config: WorldSettings) -> Self:
        arguments: dict[str, Any] = {}
        if config.family != "other":
            arguments["is_rainy" if config.family == "taxi" else "is_slippery"] = config.slippery
        if "slippery" in config.request and any(
            config.env_args.get(name, value) != value for name, value in arguments.items()
        ):
            raise InputError("env_args and slippery contradict each other.")
        if config.family == "lake" and config.env_args:
            raise InputError(
                "A lake takes no env_args: use map, slippery, success_rate and rewards."
            )
        if config.family != "lake":
            return cls(config.env_id, config.family, json.dumps(arguments | config.env_args))
        arguments["success_rate"] = config.success_rate
        arguments["reward_schedule"] = (config.goal_reward, config.hole_reward, config.step_reward)
        return cls("FrozenLake-v1", "lake", json.dumps(arguments), lake_rows(config))

    def definition(self) -> tuple[object, ...]:
        """What the id stands for just now. In a notebook, that changes with each edit."""
        module, _, name = self.env_id.rpartition(":")
        if name not in gymnasium.registry and module:
            with suppress(Exception):  # `make` says what went wrong.
                import_module(module)
        if (spec := gymnasium.registry.get(name)) is None:
            return (object(),)
        maker: object = spec.entry_point
        if isinstance(maker, str):
            home, _, attribute = maker.partition(":")
            with suppress(Exception):
                maker = getattr(import_module(home), attribute)
        return maker, repr(spec)

    def make(self, render_mode: str | None = None) -> gymnasium.Env[Any, Any]:
        """The environment without a time limit: the step limit is counted by its callers."""
        arguments = json.loads(self.arguments)
        if self.rows:
            arguments["desc"] = [list(row) for row in self.rows]  # Strings fail at one column.
        if render_mode or "render_mode" in arguments:
            arguments["render_mode"] = render_mode
        try:
            with warnings.catch_warnings(action="ignore"):
                return gymnasium.make(
                    self.env_id, max_episode_steps=-1, disable_env_checker=True, **arguments
                )
        except Exception as error:  # It runs the user's own code, which can raise anything.
            cause = str(error).partition(" was raised from")[0]
            raise InputError(f"Cannot make {self.env_id}: {cause}") from error


class NumberedEnv:
    """A real environment whose states and actions are numbered from zero."""

    def __init__(self, recipe: Recipe, render_mode: str | None = None) -> None:
        self.name = recipe.env_id
        self.env = recipe.make(render_mode)
        observations, actions = self.env.observation_space, self.env.action_space
        parts = _discrete_parts(observations)
        if not parts or not isinstance(actions, spaces.Discrete):
            what, space = ("actions", actions) if parts else ("observations", observations)
            raise InputError(
                f"The {what} of {self.name} are a {type(space).__name__} space, continuous or "
                "otherwise not discrete. A table needs discrete observations and actions."
            )
        self.parts = parts
        self.n_states, self.n_actions = prod(map(len, parts)), int(actions.n)
        if self.n_states > MAX_STATES or self.n_states * self.n_actions > MAX_TABLE_CELLS:
            raise InputError(
                f"{self.name} has {self.n_states:,} states and {self.n_actions:,} actions; the "
                f"limit is {MAX_STATES:,} states and {MAX_TABLE_CELLS:,} table cells."
            )
        self.first_action = int(actions.start)
        self._numbers: dict[Any, int] = {}

    @property
    def wrappers(self) -> list[str]:
        """The names of those around the environment that may change what it does."""
        return [type(each).__name__ for each in self._layers() if not isinstance(each, _INERT)]

    @cached_property
    def own_limit(self) -> int | None:
        """The step limit of a `TimeLimit` that the environment comes wrapped in."""
        limits = (each for each in self._layers() if isinstance(each, wrappers.TimeLimit))
        return min((each._max_episode_steps for each in limits), default=None)

    def _layers(self) -> Iterator[gymnasium.Wrapper[Any, Any, Any, Any]]:
        layer = self.env
        while isinstance(layer, gymnasium.Wrapper):
            yield layer
            layer = layer.env

    def name_state(self, state: int) -> str:
        return name_state(state, self.parts)

    def reset(self, seed: int | None = None) -> int:
        return self.number(self.env.reset(seed=seed)[0])

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        observation, reward, terminated, truncated, _ = self.env.step(action + self.first_action)
        if not isfinite(reward := float(reward)):
            raise ValueError(f"it paid a reward of {reward}")
        return self.number(observation), reward, terminated, truncated

    def number(self, observation: Any) -> int:
        try:
            return self._numbers[observation]
        except (KeyError, TypeError):
            values = tuple(np.ravel(observation).tolist())
        if values not in self._numbers:
            state = self._numbers[values] = state_number(values, self.parts)
            if len(values) == 1:
                self._numbers[values[0]] = state
        return self._numbers[values]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report whatever the environment's own code raises as its failure."""
        try:
            yield
        except LakeError:
            raise
        except Exception as error:
            raise LakeError(f"{self.name} failed: {type(error).__name__}: {error}") from error


def state_number(observation: Sequence[int], parts: Sequence[range]) -> int:
    """Read an observation's parts as the digits of one number."""
    state = 0
    for part, value in zip(parts, observation, strict=True):
        if value not in part:
            raise ValueError(f"the observation {observation} is outside its space")
        state = state * len(part) + part.index(value)
    return state


def name_state(state: int, parts: Sequence[range]) -> str:
    """The state as Gymnasium's observation."""
    places = np.unravel_index(state, [len(part) for part in parts])
    values = [part[at] for part, at in zip(parts, places, strict=True)]
    return str(values[0] if len(values) == 1 else tuple(values))


def _discrete_parts(space: spaces.Space[Any]) -> list[range]:
    """The values that each part of an observation can take; empty if any is not discrete."""
    match space:
        case spaces.Discrete():
            return [range(int(space.start), int(space.start + space.n))]
        case spaces.MultiDiscrete():
            sizes = zip(space.start.ravel().tolist(), space.nvec.ravel().tolist(), strict=True)
            return [range(start, start + size) for start, size in sizes]
        case spaces.Tuple() if all(isinstance(part, spaces.Discrete) for part in space):
            return [_discrete_parts(part)[0] for part in space]
    return []
