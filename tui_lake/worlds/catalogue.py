"""From a request to its world: finding the kind that `env` names, and building it."""

import os
import re
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import gymnasium
from gymnasium.error import NameNotFound

from tui_lake.config import (
    SETTINGS,
    Config,
    Settings,
    WorldFile,
    WorldSettings,
    resolve,
    world_settings,
)
from tui_lake.config.defaults import SMALL_LAKE
from tui_lake.config.limits import MAX_STATES, MAX_TABLE_CELLS
from tui_lake.config.world_file import INSTANCE_SUFFIX, SUFFIXES
from tui_lake.errors import InputError, LakeError
from tui_lake.text import read_bytes
from tui_lake.worlds import array_file, gym_world, instance_file
from tui_lake.worlds.grid_file import kind_of_grid
from tui_lake.worlds.lake_maps import is_named, lake_rows
from tui_lake.worlds.map_text import MAX_MAP_BYTES
from tui_lake.worlds.model import Unfaithful
from tui_lake.worlds.world import Kind, World

BUILT_IN = Path(__file__).parent / "built_in"


@cache
def built_in_kinds() -> dict[str, Kind]:
    kinds: list[Kind] = []
    for path in sorted(BUILT_IN.glob("[!_]*.py")):
        kinds += kinds_in(import_module(f"{__package__}.built_in.{path.stem}")).values()
    kinds += [kind_of_grid(_read(path)) for path in sorted(BUILT_IN.glob("*.toml"))]
    return {kind.name: kind for kind in sorted(kinds, key=lambda kind: kind.rank)}


def kinds_in(module: ModuleType | None) -> dict[str, Kind]:
    listed = getattr(module, "KINDS", ())
    listed = (
        [listed] if isinstance(listed, Kind) else listed
    )  # A tuple of one that lacks its comma.
    return {kind.name: kind for kind in listed if isinstance(kind, Kind)}


def built_in_kind(env: str | WorldFile) -> Kind | None:
    """By its name in any case, without its version, or by an id that it once had."""
    return _spellings().get(env.lower().replace("_", "-")) if isinstance(env, str) else None


@cache
def _spellings() -> dict[str, Kind]:
    return {
        name.lower().replace("_", "-"): kind
        for kind in built_in_kinds().values()
        for name in (kind.name, _unversioned(kind.name), *kind.retired)
    }


def _unversioned(name: str) -> str:
    return re.sub(r"-v\d+$", "", name)


def is_file(env: str | WorldFile) -> bool:
    return str(env).lower().endswith(SUFFIXES)


def kind_of(env: str | WorldFile) -> Kind:
    """This reads a world's file, or imports its module."""
    if is_file(env):
        file = env if isinstance(env, WorldFile) else _read(env)
        if file.name.lower().endswith(INSTANCE_SUFFIX):
            return instance_file.kind_of_instance(file, _built_in_world)
        is_grid = file.name.lower().endswith(".toml")
        return kind_of_grid(file) if is_grid else array_file.kind_of_arrays(file)
    if kind := built_in_kind(env):
        return kind._replace(implied={**kind.implied, "env": kind.name})
    module, _, name = str(env).rpartition(":")
    own = kinds_in(gym_world.imported(module)) if module else {}
    if own and name not in own and not gym_world.definition(name):
        raise InputError(f"{module} has no world {name}. It has: {', '.join(own)}.")
    return own.get(name) or gym_world.kind_of_id(str(env))


def _built_in_world(request: Config) -> World:
    """For a request out of a file, which gets no code run and no other file read."""
    lake = request.get("map", "4x4")
    if not built_in_kind(request.env) or (isinstance(lake, str) and not is_named(lake)):
        raise Unfaithful("it is said to look like a world that is not built in")
    return build_world(request)


def with_its_file(request: Config) -> Config:
    is_a_path = isinstance(request.env, str) and is_file(request.env)
    return Config(**{**request, "env": _read(str(request.env))}) if is_a_path else request


def made_whole(request: Config) -> Config:
    """The same request, holding the content of any file that it names, as files change or go."""
    request = with_its_file(request)
    kind, arguments = kind_of(request.env), dict(request.get("env_args", {}))
    for argument in [name for name in arguments if name in kind.arguments]:
        name = kind.arguments[argument]
        value = Config(**{name: arguments.pop(argument)})[name]
        if request.get(name, value) != value:
            raise InputError(f"env_args and {name} contradict each other.")
        rest = request.without("env_args")
        request = Config(**{**rest, name: value}, **({"env_args": arguments} if arguments else {}))
    if arguments and "env_args" not in kind.takes:
        own = ", ".join(name for name in SETTINGS if name in kind.takes) or "none"
        raise InputError(
            f"{kind.name} takes no env_args such as {min(arguments)}. Its settings: {own}."
        )
    if "map" in kind.takes and not is_named(request.get("map", "4x4")):
        return request.merge(map=lake_rows(asked_of_world(request)))
    return request


def asked_of_world(request: Config) -> WorldSettings:
    kind = kind_of(request.env)
    return world_settings(request, kind.takes, kind.implied, kind.recipes)


def preview(request: Config) -> Settings:
    """Right in which settings apply, without the time that building the world can take."""
    kind = kind_of(request.env)
    scale = SMALL_LAKE._replace(takes=kind.takes, implied=kind.implied, recipes=kind.recipes)
    return resolve(request, scale)


def for_planner(request: Config, planner: str) -> Config:
    """The same task, without the choices that only a learner has a use for."""
    asked = request.merge(algorithm=planner)
    return asked.without(*(asked.keys() - preview(asked).in_use().keys()))


def build_world(config: Config | WorldSettings) -> World:
    """Always the same object for the same world, so that solutions can be cached by it."""
    asked = asked_of_world(made_whole(config)) if isinstance(config, Config) else config
    kind = kind_of(asked.env)
    own = [getattr(asked, each.name) for each in fields(WorldSettings) if each.name in kind.takes]
    source = () if is_file(asked.env) else gym_world.definition(str(asked.env))
    maker = getattr(kind.build, "func", kind.build)
    world = _build(_Order((asked.env, repr(own), maker, *source), kind, asked))
    return _with_step_limit(world, asked.max_steps)


def make_env(config: Config, render_mode: str | None = None) -> gymnasium.Env[Any, Any]:
    """The world as a Gymnasium environment, with its step limit."""
    world = build_world(config)
    return gymnasium.wrappers.TimeLimit(world.recipe.make(render_mode), world.max_steps)


def retirement_note(request: Config) -> list[str]:
    kind = built_in_kind(request.env)
    is_retired = kind and request.env in kind.retired
    return (
        [f"Gymnasium has retired {request.env}; using {kind.name}."] if kind and is_retired else []
    )


@dataclass(frozen=True)
class _Order:
    identity: tuple[object, ...]
    kind: Kind = field(compare=False)
    asked: WorldSettings = field(compare=False)


@lru_cache(maxsize=4)
def _build(order: _Order) -> World:
    kind = order.kind
    try:
        world = kind.build(order.asked)
        _check_sizes(world)
    except (LakeError, MemoryError) as error:
        if isinstance(error.__cause__, NameNotFound) and not gym_world.definition(kind.name):
            raise InputError(_no_such_world(kind.name)) from error
        raise
    except Exception as error:  # It can be the user's own code, which can raise anything.
        cause = error if isinstance(error, Unfaithful) else f"{type(error).__name__}: {error}"
        raise InputError(f"Cannot build {kind.name}: {cause}.") from error
    return replace(world, takes=kind.takes, implied=kind.implied, recipes=kind.recipes)


def _no_such_world(name: str) -> str:
    listed = [kind.name for kind in built_in_kinds().values() if kind.about]
    known = {_unversioned(each).lower(): each for each in (*gymnasium.registry, *listed)}
    typed = _unversioned(name).lower()
    like = [each for each in listed if typed in each.lower()]
    like = like or [known[each] for each in get_close_matches(typed, known, n=1)]
    hint = f" Did you mean {' or '.join(like[:3])}?" if like else ""
    return f"There is no world {name}.{hint} `tui-lake worlds` lists the built-in ones."


def _check_sizes(world: World) -> None:
    """Compiled code checks no bounds, so the parts of a world have to agree."""
    n_states, n_actions = world.shape
    if n_states > MAX_STATES or n_states * n_actions > MAX_TABLE_CELLS:
        raise Unfaithful(
            f"it has {n_states:,} states and {n_actions:,} actions; the limit is "
            f"{MAX_STATES:,} states and {MAX_TABLE_CELLS:,} table cells"
        )
    if world.model and (shape := world.model.reward.shape[:2]) != world.shape:
        raise Unfaithful(f"its states and actions are {world.shape}, and its model's {shape}")
    if world.grid and world.grid.states.max() >= n_states:
        raise Unfaithful(f"its grid has more places than its {n_states:,} states")


@lru_cache(maxsize=8)
def _with_step_limit(world: World, max_steps: int | None) -> World:
    if max_steps is None or max_steps == world.max_steps:
        return world
    if world.model and world.own_limit and max_steps > world.own_limit:
        doubt = f"the environment cuts episodes short itself, at step {world.own_limit:,}"
        world = replace(world, model=None, doubt=doubt)
    return replace(world, max_steps=max_steps)


def _read(name: str | Path) -> WorldFile:
    path = Path(os.path.expanduser(name))  # noqa: PTH111
    limit = MAX_MAP_BYTES if path.suffix.lower() == ".toml" else array_file.MAX_FILE_BYTES
    return _shared(WorldFile(path.name, read_bytes(path, limit)))


@lru_cache(maxsize=16)
def _shared(file: WorldFile) -> WorldFile:
    """One copy in memory, however many variants of a sweep name the file."""
    return file
