"""A world: its dynamics, its layout, and the words for what happens in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple, Self, TypeVar

import numpy as np

from tui_lake.config import Scale, WorldSettings
from tui_lake.config.presets import Recipes
from tui_lake.errors import InputError
from tui_lake.worlds.actions import Action
from tui_lake.worlds.environment import NumberedEnv, Recipe
from tui_lake.worlds.grid import Grid
from tui_lake.worlds.model import Counts, Flags, Floats, Model
from tui_lake.worlds.model_env import ModelEnv
from tui_lake.worlds.observations import name_state

USUAL_STEP_LIMIT = 1000

Array = TypeVar("Array", Floats, Counts)


@dataclass(frozen=True, eq=False)
class World:
    title: str
    recipe: Recipe
    """Makes the Gymnasium environment in which real episodes are played."""
    observation_parts: tuple[range, ...]
    actions: tuple[Action, ...]
    model: Model | None
    """None if the world can only be stepped, in which case scores are sampled."""
    max_steps: int = USUAL_STEP_LIMIT
    task: str = ""
    """In a sentence or two, what the agent is to do."""

    goals: Flags | None = None
    """For each state, whether ending an episode there is a success. None if there is no goal."""
    headline: Literal["success", "return"] = "return"
    """The score that tells policies apart."""
    won: str = "reached the goal"
    name_ending: Callable[[int, float], str] | None = None
    """From an episode's last state and reward, words such as "went bust"."""
    readings: Callable[[int], Mapping[str, str]] | None = None
    """What a player is told of a state, by label, where there is no place to look at."""
    has_ice: bool = False
    """Whether people train both with and without slipping here, and seldom say which."""

    grid: Grid | None = None
    arrivals: Counts | None = None
    """For each outcome of the model, the tile that it comes to, as an index into the palette."""
    map_rows: tuple[str, ...] = ()
    """What the `map` setting came to."""
    state_legend: str = ""

    seen_as: Counts | None = None
    """For each state, the table's row for it. Only where the model tells apart states that the
    agent cannot; it keeps those under observations that never occur."""
    doubt: str = ""
    """Why the environment's `P` is not used, if it has one."""
    own_limit: int | None = None
    """A step limit that the environment keeps itself, which `max_steps` cannot lift."""
    put_in: Callable[[Any, list[float]], None] | None = None
    """Sets the unwrapped environment to an observation, so that a model can be estimated."""
    tutorials_step: bool = False
    """Whether Q-learning under a tutorial preset takes real steps although there is a model. Its
    tables are promised bit for bit, and this world once had none."""

    hints: Mapping[str, Any] = field(default_factory=dict)
    """For the `default` preset, where sizes and rewards are no guide."""
    takes: frozenset[str] = frozenset()
    implied: Mapping[str, Any] = field(default_factory=dict)
    recipes: Recipes = field(default_factory=dict)
    """These three are its `Kind`'s."""
    spare_envs: list[NumberedEnv] = field(default_factory=list)
    """Environments to use again, as a large lake takes seconds to make."""

    @classmethod
    def of_model(cls, title: str, model: Model, actions: tuple[Action, ...], **more: Any) -> Self:
        """A world of our own. Its environment draws from the model."""
        maker = partial(ModelEnv, model, more.get("grid"))
        recipe = Recipe(title, maker=maker, can_pose=True)
        return cls(title, recipe, (range(len(model.start)),), actions, model, **more)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"spare_envs": []}

    @cached_property
    def n_states(self) -> int:
        return int(np.prod([len(part) for part in self.observation_parts]))

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_states, len(self.actions)

    @property
    def has_goal(self) -> bool:
        return self.goals is not None

    @property
    def plans_on_estimates(self) -> bool:
        return self.model is None and self.put_in is not None

    @property
    def exact_model(self) -> Model:
        if self.model is None:
            raise InputError(
                f"{self.title} has no faithful transition table P, so it cannot be solved"
                + (f": {self.doubt}." if self.doubt else ".")
            )
        return self.model

    @cached_property
    def playable(self) -> Flags:
        """For each state, whether an agent can stand there and choose."""
        if self.grid:
            return self.grid.stood_on(self.n_states)
        return ~self.model.is_final() if self.model else np.ones(self.n_states, np.bool_)

    @cached_property
    def scale(self) -> Scale:
        scale = Scale(
            *self.shape,
            self.max_steps,
            takes=self.takes,
            implied=self.implied,
            recipes=self.recipes,
            hints=self.hints,
        )
        if self.model is None:
            return scale._replace(stepped=True)
        possible = (self.model.probability > 0) & self.playable[:, None, None]
        last, onward = (
            self.model.reward[possible & (self.model.terminated == ends)] for ends in (True, False)
        )
        paid_at_end = bool(last.any() and not onward.any())
        has_one_prize = self.has_goal or bool((last >= 0).all())
        return scale._replace(
            sparse=self.headline == "success" or (paid_at_end and has_one_prize),
            paid_at_end=paid_at_end,
            steady=self.headline != "success" and len(last) > 0 and bool((onward < 0).all()),
            last_reward=float(last.max(initial=0)),
            step_reward=float(onward.max(initial=0)),
            largest_reward=float(abs(self.model.reward).max()),
        )

    def is_like(self, other: "World") -> bool:
        """Whether a table for one can be laid over the other."""
        same_grid = self.grid.is_like(other.grid) if self.grid else other.grid is None
        return self.shape == other.shape and same_grid

    def as_seen(self, by_row: Array) -> Array:
        """Something that goes by the table's rows, for each state of the model."""
        return by_row if self.seen_as is None else by_row[self.seen_as]

    def name_state(self, state: int) -> str:
        return name_state(state, self.observation_parts)

    def describe_state(self, state: int) -> str:
        """In the terms that its picture shows."""
        if self.grid is None or not self.grid.shows(state):
            return f"state {self.name_state(state)}"
        return self.grid.describe(state)

    def notes(self) -> list[str]:
        sampled = f"Scores are sampled, since the P of {self.title} is not trusted: {self.doubt}."
        return [sampled] if self.doubt else []


class Kind(NamedTuple):
    """A world by name, before it is built. A world's file lists its own in `KINDS`."""

    name: str
    about: str
    """A line for the list of worlds. With none, it is left off the list."""
    build: Callable[[WorldSettings], World]
    takes: frozenset[str] = frozenset()
    """The World settings that it has a use for."""
    implied: Mapping[str, Any] = {}
    """Its own values for some of them, which count unless the user gives others."""
    arguments: Mapping[str, str] = {}
    """Names in `env_args` that stand for one of those settings."""
    retired: tuple[str, ...] = ()
    """Earlier ids, which courses still name and Gymnasium refuses."""
    tables: Mapping[tuple[int, int], Mapping[str, Any]] = {}
    """The shapes of table that are taken to be this world's, each with the settings it implies."""
    recipes: Mapping[str, Mapping[str, Any]] = {}
    """Its own part of a preset, by the preset's name."""
    rank: int = 100
    """Its place in the list."""


def parameters(settings: WorldSettings, **usual: float) -> dict[str, Any]:
    """A world's `env_args`, each held to the type of its usual value."""
    for name, value in settings.env_args.items():
        if name not in usual:
            raise InputError(f"{settings.env} takes {', '.join(usual)}; not {name}.")
        whole = type(usual[name]) is int
        if type(value) not in ((int,) if whole else (int, float)) or not abs(value) <= 1e6:  # type: ignore[arg-type]
            wanted = "a whole number" if whole else "a number"
            raise InputError(f"{name} must be {wanted} up to a million, not {value!r}.")
    return {**usual, **settings.env_args}
