"""Any Gymnasium environment as a world."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any

import gymnasium

from tui_lake.config import WorldSettings
from tui_lake.config.limits import MAX_STEP_LIMIT
from tui_lake.errors import InputError
from tui_lake.worlds.actions import numbered_actions
from tui_lake.worlds.environment import NumberedEnv, Recipe
from tui_lake.worlds.fidelity import faithful_model
from tui_lake.worlds.grid import Grid
from tui_lake.worlds.model import Unfaithful
from tui_lake.worlds.observations import Part, continuous_parts
from tui_lake.worlds.stand_ins import Absent
from tui_lake.worlds.world import USUAL_STEP_LIMIT, Kind, World

TAKES = frozenset({"env_args", "bins", "bounds"})


def kind_of_id(env_id: str) -> Kind:
    return Kind(env_id, "", build, TAKES)


def build(settings: WorldSettings, names: Sequence[str] = (), title: str = "") -> World:
    return binned(gym_world(_recipe(settings), names), settings, title)


def binned(world: World, settings: WorldSettings, title: str = "") -> World:
    """With any bins in its title."""
    bins = "x".join(str(len(part)) for part in world.observation_parts) if settings.bins else ""
    return replace(world, title=f"{title or world.title} {bins}".rstrip())


def needs_bins(settings: WorldSettings) -> list[bool]:
    """For each part of an observation. It can be asked before any bins are known."""
    with closing(_recipe(settings).make()) as env:
        return continuous_parts(env.observation_space)


def _recipe(settings: WorldSettings) -> Recipe:
    return Recipe(str(settings.env), json.dumps(settings.env_args), settings.bins, settings.bounds)


def gym_world(recipe: Recipe, names: Sequence[str] = (), *, read_p: bool = True) -> World:
    """As much as can be told from the environment alone. `names` are of its observation's parts."""
    env, model, doubt = NumberedEnv(recipe), None, ""
    if read_p and hasattr(env.env.unwrapped, "P") and not recipe.bins:
        with env.blamed():
            try:
                model = faithful_model(env)
            except Unfaithful as reason:
                doubt = str(reason)
    spec = env.env.unwrapped.spec
    registered = gymnasium.registry[spec.id].max_episode_steps if spec else None
    limits = [limit for limit in (registered, env.own_limit) if limit] or [USUAL_STEP_LIMIT]
    parts = [part._replace(name=name) for part, name in zip(env.parts, names, strict=False)]
    parts += env.parts[len(parts) :]
    return World(
        recipe.name,
        recipe,
        env.ranges,
        numbered_actions(range(env.first_action, env.first_action + env.n_actions)),
        model,
        min(*limits, MAX_STEP_LIMIT),
        task="Earn as much reward as you can.",
        grid=_slice(parts, env) if len(parts) > 1 else None,
        state_legend=f"({', '.join(part.name for part in parts)})" if len(parts) > 1 else "",
        doubt=doubt,
        own_limit=env.own_limit,
        spare_envs=[env],
    )


def _slice(parts: Sequence[Part], env: NumberedEnv) -> Grid:
    """The two parts with the most values are drawn, with the others as an episode starts."""
    down, across = sorted(sorted(range(len(parts)), key=lambda at: len(parts[at].values))[-2:])
    if parts[down].bounds:  # A position before its speed is a phase plot, with the position across.
        down, across = across, down
    axes = [part.as_axis(named=at not in (down, across)) for at, part in enumerate(parts)]
    grid = Grid.sliced(axes, down, across)
    if parts[down].bounds:  # A quantity grows upwards. Whole numbers may be the rows of a maze.
        upwards = axes[down]._replace(labels=axes[down].labels[::-1])
        grid = replace(grid, states=grid.states[:, ::-1].copy(), axes=(upwards, axes[across]))
    if isinstance(env.env, Absent):
        return grid
    with env.blamed():
        return replace(grid, usual_layer=grid.locate(env.reset(seed=0))[2])


def imported(module: str) -> ModuleType:
    """Import a module that the user has named, from Python's path or else the current folder."""
    here = os.getcwd()  # noqa: PTH109
    is_new = here not in sys.path
    sys.path += [here] * is_new
    try:
        return import_module(module)
    except Exception as error:  # It is the user's own code, which can raise anything.
        raise InputError(f"Cannot import {module}: {type(error).__name__}: {error}") from error
    finally:
        if is_new and module not in sys.modules:
            sys.path.remove(here)


def definition(env_id: str) -> tuple[object, ...]:
    """What an id stands for just now. In a notebook, that changes with each edit."""
    name = env_id.rpartition(":")[2]
    specs = (
        [gymnasium.registry[name]]
        if name in gymnasium.registry
        else [spec for spec in gymnasium.registry.values() if spec.id.rpartition("-v")[0] == name]
    )
    found: list[object] = []
    for spec in specs:
        maker: Any = spec.entry_point
        if isinstance(maker, str):
            with suppress(Exception):  # Making the environment will say what is wrong.
                home, _, attribute = maker.partition(":")
                maker = getattr(import_module(home), attribute)
        found += [maker, repr(spec)]
    return tuple(found)
