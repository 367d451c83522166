"""A user's Gymnasium instance as a world's file: all that can be said of it without its code.

If its `P` is faithful, that is the whole world. Otherwise the file comes with the instance, or,
once it has been stored, stands for a world that can be looked at and not stepped.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium import spaces
from pydantic import BaseModel, Field, JsonValue

from tui_lake.config import Config, Scale, WorldFile, WorldSettings
from tui_lake.config.instance import Instance
from tui_lake.config.limits import MAX_STEP_LIMIT
from tui_lake.config.world_file import INSTANCE_SUFFIX
from tui_lake.text import one_line
from tui_lake.worlds.environment import NumberedEnv, Recipe
from tui_lake.worlds.gym_world import binned, gym_world
from tui_lake.worlds.model import Model, Outcome, Unfaithful, model_from
from tui_lake.worlds.spaces import from_plain
from tui_lake.worlds.stand_ins import Absent, Modelled, Turns
from tui_lake.worlds.world import USUAL_STEP_LIMIT, Kind, World

_REAL_STEPS = 300_000


class Description(BaseModel):
    observations: list[Any]
    n_actions: int
    first_action: int
    time_limit: int | None = Field(ge=1)
    start: list[float] = []
    outcomes: dict[int, dict[int, list[Outcome]]] = {}
    """Its `P`, with states and actions numbered from zero, if that is faithful."""
    doubt: str = ""
    looks_like: dict[str, JsonValue] = {}
    """The settings of a built-in world that moves as it does, and can lend it a grid."""
    pays_alike: bool = False
    prize: float = 0.0
    """The most that it was seen to pay on ending an episode, or 0 if that is more."""

    @classmethod
    def in_file(cls, file: WorldFile) -> Self:
        return cls.model_validate(json.loads(file.content))

    def as_file(self, title: str, env: gymnasium.Env[Any, Any]) -> WorldFile:
        content = json.dumps(self.model_dump(), separators=(",", ":")).encode()  # With infinities.
        return WorldFile(title + INSTANCE_SUFFIX, content, None if self.outcomes else Instance(env))


@dataclass(frozen=True, eq=False)
class _WithOnePrize(World):
    """Known to hide its reward far away, as its look-alike does, although it has no model."""

    prize: float = 0.0

    @cached_property
    def scale(self) -> Scale:
        # The defaults for a stepped world have no optimism, and often miss such a prize.
        return super().scale._replace(
            stepped=False, sparse=True, last_reward=self.prize, largest_reward=self.prize
        )


def kind_of_instance(file: WorldFile, built_in_world: Callable[[Config], World]) -> Kind:
    title = one_line(file.name[: -len(INSTANCE_SUFFIX)])
    build = partial(_build, title, file, built_in_world)
    return Kind(title, "", build, frozenset({"bins", "bounds"}))


def is_absent(world: World) -> bool:
    return getattr(world.recipe.maker, "func", None) is Absent


def _build(
    title: str, file: WorldFile, built_in_world: Callable[[Config], World], settings: WorldSettings
) -> World:
    told = Description.in_file(file)
    both = from_plain(told.observations), spaces.Discrete(told.n_actions, start=told.first_action)
    recipe = Recipe(title, "{}", settings.bins, settings.bounds, partial(Absent, *both, title))
    model = _model(told, NumberedEnv(recipe)) if told.outcomes and not settings.bins else None
    if told.outcomes:
        exact = model or _model(told, NumberedEnv(replace(recipe, bins=None, bounds=None)))
        recipe = replace(recipe, maker=partial(Modelled, *both, exact))
    elif file.instance:
        recipe = replace(recipe, maker=partial(Turns, file.instance))
    world = replace(
        binned(gym_world(recipe), settings),
        model=model,
        max_steps=min(told.time_limit or USUAL_STEP_LIMIT, MAX_STEP_LIMIT),
        doubt=one_line(told.doubt, 500),
    )
    if not told.looks_like:
        return world
    return _dressed_as(built_in_world(Config(**told.looks_like)), world, told)


def _model(told: Description, env: NumberedEnv) -> Model:
    states, actions = range(env.n_states), range(env.n_actions)
    return model_from(lambda s, a: told.outcomes[s][a], np.array(told.start), states, actions)


def _dressed_as(like: World, world: World, told: Description) -> World:
    if like.shape != world.shape:
        raise Unfaithful(f"it is said to look like {like.title}, which has another size")
    model, goals = world.model, like.goals
    world = replace(
        world,
        model=model.with_goals(goals, like.playable) if model and goals is not None else model,
        actions=like.actions,
        grid=like.grid,
        state_legend=like.state_legend,
        goals=goals,
        won=like.won,
        headline=like.headline if told.pays_alike else "return",
        hints=like.hints if told.pays_alike else {},
    )
    if model or not like.scale.sparse or told.prize <= 0:
        return world
    parts = {each.name: getattr(world, each.name) for each in fields(world)}
    parts["hints"] = {"steps": _REAL_STEPS}
    return _WithOnePrize(**parts, prize=told.prize)
