"""A world: one environment with its arrays, its layout and its step limit."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import ceil
from typing import Literal

import gymnasium
import numpy as np

from tui_lake.config import Config, Scale, Settings, WorldSettings, world_settings
from tui_lake.config.limits import MAX_STEP_LIMIT
from tui_lake.errors import InputError
from tui_lake.worlds import grid as layouts
from tui_lake.worlds.environment import NumberedEnv, Recipe, name_state
from tui_lake.worlds.fidelity import faithful_model
from tui_lake.worlds.grid import Action, Grid
from tui_lake.worlds.model import Flags, Floats, Model, Unfaithful

UNREGISTERED_STEP_LIMIT = 1000


@dataclass(frozen=True, eq=False)
class World:
    recipe: Recipe
    title: str
    n_states: int
    actions: tuple[Action, ...]
    grid: Grid | None
    model: Model | None
    """None if the world can only be stepped, in which case scores are sampled."""
    max_steps: int
    observation_parts: tuple[range, ...]
    doubt: str = ""
    """Why the environment's `P` is not used, if it has one."""
    own_limit: int | None = None
    """A step limit that the environment keeps itself, which `max_steps` cannot lift."""
    spare_envs: list[NumberedEnv] = field(default_factory=list)
    """Environments to use again, as a large lake takes seconds to make."""

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"spare_envs": []}

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_states, len(self.actions)

    @property
    def exact_model(self) -> Model:
        if self.model is None:
            raise InputError(
                f"{self.title} has no faithful transition table P, so it cannot be solved"
                + (f": {self.doubt}." if self.doubt else ".")
            )
        return self.model

    @property
    def has_goal(self) -> bool:
        return self.recipe.family != "other"

    @property
    def headline(self) -> Literal["success", "return"]:
        """The score that tells policies apart: on the cliff and in the taxi, all of them arrive."""
        return "success" if self.recipe.family == "lake" else "return"

    @cached_property
    def playable(self) -> Flags:
        """For each state, whether an agent can stand there and choose."""
        if self.grid is None:
            return np.ones(self.n_states, np.bool_)
        return np.array([self.grid.tile(state) in "SF" for state in range(self.n_states)])

    @cached_property
    def goals(self) -> Flags:
        """For each state, whether ending an episode there is a success."""
        if self.recipe.family == "lake":
            return np.array([tile == "G" for row in self.recipe.rows for tile in row])
        return np.full(self.n_states, self.has_goal)

    @cached_property
    def scale(self) -> Scale:
        if self.model is None:
            return Scale(*self.shape, self.max_steps, stepped=True)
        reward, ends = self.model.reward, self.model.terminated
        return Scale(
            *self.shape,
            self.max_steps,
            sparse=self.recipe.family == "lake",
            steady=self.recipe.family in ("cliff", "taxi"),
            last_reward=float(reward.max(initial=0, where=ends)),
            step_reward=float(reward.max(initial=0, where=~ends)),
            largest_reward=float(abs(reward).max()),
        )

    @property
    def state_legend(self) -> str:
        return "(sum, dealer, usable ace)" if self.recipe.env_id == "Blackjack-v1" else ""

    def name_state(self, state: int) -> str:
        return name_state(state, self.observation_parts)

    def notes(self) -> list[str]:
        sampled = f"Scores are sampled, since the P of {self.title} is not trusted: {self.doubt}."
        return [sampled] if self.doubt and not self.has_goal else []


def build_world(config: Config | WorldSettings) -> World:
    config = world_settings(config) if isinstance(config, Config) else config
    recipe = Recipe.of(config)
    return _with_step_limit(_build(recipe, recipe.definition()), config.max_steps)


@lru_cache(maxsize=8)
def _with_step_limit(world: World, max_steps: int | None) -> World:
    """Always the same object for the same limit, so that solutions can be cached by world."""
    if max_steps is None or max_steps == world.max_steps:
        return world
    if world.model and world.own_limit and max_steps > world.own_limit:
        doubt = f"the environment cuts episodes short itself, at step {world.own_limit:,}"
        world = replace(world, model=None, doubt=doubt)
    return replace(world, max_steps=max_steps)


@lru_cache(maxsize=4)
def _build(recipe: Recipe, definition: object) -> World:
    env, model, doubt = NumberedEnv(recipe), None, ""
    if hasattr(env.env.unwrapped, "P"):
        with env.blamed():
            try:
                model = faithful_model(env)
            except Unfaithful as reason:
                doubt = str(reason)
    actions, grid = _layout(recipe, env)
    world = World(
        recipe,
        _title(recipe),
        env.n_states,
        actions,
        grid,
        model,
        min(_usual_step_limit(recipe, env), env.own_limit or MAX_STEP_LIMIT),
        tuple(env.parts),
        doubt,
        env.own_limit,
        [env],
    )
    if model is None:
        return world
    # Gymnasium marks every move out of G as terminated too, but nobody gets to make one.
    success = model.terminated & world.goals[model.next_state] & world.playable[:, None, None]
    return replace(world, model=model._replace(success=success))


def _layout(recipe: Recipe, env: NumberedEnv) -> tuple[tuple[Action, ...], Grid | None]:
    match recipe.family:
        case "lake":
            return layouts.LAKE_ACTIONS, Grid(recipe.rows)
        case "cliff":
            return layouts.CLIFF_ACTIONS, Grid(layouts.CLIFF_ROWS)
        case "taxi":
            return layouts.TAXI_ACTIONS, layouts.TaxiGrid()
    if recipe.env_id == "Blackjack-v1":
        return layouts.BLACKJACK_ACTIONS, None
    numbers = range(env.first_action, env.first_action + env.n_actions)
    return tuple(Action(f"action {number}", str(number)) for number in numbers), None


def _usual_step_limit(recipe: Recipe, env: NumberedEnv) -> int:
    if recipe.rows:
        return min(ceil(12.5 * (len(recipe.rows) + len(recipe.rows[0]))), MAX_STEP_LIMIT)
    spec = env.env.unwrapped.spec
    registered = gymnasium.registry[spec.id].max_episode_steps if spec else None
    return min(registered or env.own_limit or UNREGISTERED_STEP_LIMIT, MAX_STEP_LIMIT)


def _title(recipe: Recipe) -> str:
    arguments = json.loads(recipe.arguments)
    ice = "slippery" if arguments.get("is_slippery") else "not slippery"
    match recipe.family:
        case "lake":
            rate = arguments["success_rate"]
            odds = f" ({rate:.3g})" if arguments["is_slippery"] and rate != 1 / 3 else ""
            return f"FrozenLake {len(recipe.rows)}x{len(recipe.rows[0])} · {ice}{odds}"
        case "cliff":
            return f"CliffWalking · {ice}"
        case "taxi":
            fickle = " · fickle" if arguments.get("fickle_passenger") else ""
            return f"Taxi · {'rainy' if arguments['is_rainy'] else 'dry'}{fickle}"
    return recipe.env_id


def shaping_potential(world: World, config: Settings) -> Floats:
    """The potential Φ of each state, for shaping as in Ng, Harada and Russell (1999).

    It is what the goal would be worth from there on firm ice with no holes. The learner is paid
    γΦ(next state) − Φ(state) on top of each reward, with Φ = 0 once the episode has ended.
    """
    if config.shaping == "none" or config.family != "lake" or world.grid is None:
        return np.zeros(world.n_states)
    from scipy.ndimage import distance_transform_cdt

    not_goal = ~world.goals.reshape(world.grid.height, world.grid.width)
    distance = np.ravel(np.asarray(distance_transform_cdt(not_goal, metric="taxicab")))
    worth = (abs(config.goal_reward) or 1.0) * min(config.gamma, 0.99) ** np.maximum(
        distance - 1, 0
    )
    return np.where(world.playable, worth, 0.0)
