"""Making real Gymnasium environments, and stepping them with plain state numbers."""

import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite, prod
from typing import Any

import gymnasium
from gymnasium import spaces, wrappers

from tui_lake.config.limits import MAX_STATES, MAX_TABLE_CELLS
from tui_lake.errors import InputError, LakeError
from tui_lake.worlds.observations import Bounds, name_state, numberer, parts_of

_INERT = (
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
    wrappers.TimeLimit,
)


def active_wrappers(env: gymnasium.Env[Any, Any]) -> list[str]:
    return [type(each).__name__ for each in _layers(env) if type(each) not in _INERT]


def time_limit(env: gymnasium.Env[Any, Any]) -> int | None:
    limits = (each for each in _layers(env) if isinstance(each, wrappers.TimeLimit))
    return min((each._max_episode_steps for each in limits), default=None)


def _layers(env: gymnasium.Env[Any, Any]) -> Iterator[gymnasium.Wrapper[Any, Any, Any, Any]]:
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env


@dataclass(frozen=True)
class Recipe:
    """All it takes to make an environment again, here or in another process."""

    name: str
    """A Gymnasium id, unless there is a `maker`."""
    arguments: str = "{}"
    """Keyword arguments as JSON, which keeps a recipe hashable."""
    bins: tuple[int, ...] | None = None
    bounds: Bounds | None = None
    maker: Callable[[str | None], gymnasium.Env[Any, Any]] | None = field(default=None, repr=False)
    can_pose: bool = False
    """Whether setting `s` puts it in any state, for a picture."""

    def make(self, render_mode: str | None = None) -> gymnasium.Env[Any, Any]:
        """The environment without a time limit: the step limit is counted by its callers."""
        if self.maker:
            return self.maker(render_mode)
        arguments = json.loads(self.arguments)
        if render_mode or "render_mode" in arguments:
            arguments["render_mode"] = render_mode
        try:
            with warnings.catch_warnings(action="ignore"):
                return gymnasium.make(
                    self.name, max_episode_steps=-1, disable_env_checker=True, **arguments
                )
        except Exception as error:  # It runs the user's own code, which can raise anything.
            cause = str(error).partition(" was raised from")[0]
            raise InputError(f"Cannot make {self.name}: {cause}") from error


class NumberedEnv:
    """A real environment whose states and actions are numbered from zero."""

    def __init__(self, recipe: Recipe, render_mode: str | None = None) -> None:
        self.name = recipe.name
        self.env = recipe.make(render_mode)
        observations, actions = self.env.observation_space, self.env.action_space
        if not isinstance(actions, spaces.Discrete):
            raise InputError(
                f"The actions of {self.name} are a {type(actions).__name__} space, continuous or "
                "otherwise not Discrete. A table needs a column for each action."
            )
        try:
            self.parts = parts_of(observations, recipe.bins, recipe.bounds)
        except InputError as error:
            raise InputError(f"{self.name} {error}") from None
        self.ranges = tuple(part.values for part in self.parts)
        self.n_states = prod(part.stop - part.start for part in self.ranges)
        self.n_actions = int(actions.n)
        if self.n_states > MAX_STATES or self.n_states * self.n_actions > MAX_TABLE_CELLS:
            states = f"{self.n_states:,}" if self.n_states < 10**12 else "over a trillion"
            raise InputError(
                f"{self.name} has {states} states and {self.n_actions:,} actions; the limit is "
                f"{MAX_STATES:,} states and {MAX_TABLE_CELLS:,} table cells."
                + (" Use fewer bins." if recipe.bins else "")
            )
        self.first_action = int(actions.start)
        self.number = numberer(observations, self.parts)

    @property
    def wrappers(self) -> list[str]:
        """The names of those around the environment that may change what it does."""
        return active_wrappers(self.env)

    @cached_property
    def own_limit(self) -> int | None:
        """The step limit of a `TimeLimit` that the environment comes wrapped in."""
        return time_limit(self.env)

    def name_state(self, state: int) -> str:
        return name_state(state, self.ranges)

    def reset(self, seed: int | None = None) -> int:
        return self.number(self.env.reset(seed=seed)[0])

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        observation, reward, terminated, truncated, _ = self.env.step(action + self.first_action)
        if not isfinite(reward := float(reward)):
            raise ValueError(f"it paid a reward of {reward}")
        return self.number(observation), reward, terminated, truncated

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report whatever the environment's own code raises as its failure."""
        try:
            yield
        except LakeError:
            raise
        except Exception as error:
            raise LakeError(f"{self.name} failed: {type(error).__name__}: {error}") from error
