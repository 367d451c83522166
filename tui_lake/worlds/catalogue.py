"""From a request to its world: finding the kind that `env` names, and building it."""

import os
from dataclasses import dataclass, field, fields, replace
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import gymnasium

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
from tui_lake.config.world_file import SUFFIXES
from tui_lake.errors import InputError
from tui_lake.text import read_bytes
from tui_lake.worlds import array_file, gym_world
from tui_lake.worlds.grid_file import kind_of_grid
from tui_lake.worlds.lake_maps import is_named, lake_rows
from tui_lake.worlds.map_text import MAX_MAP_BYTES
from tui_lake.worlds.world import Kind, World

BUILT_IN = Path(__file__).parent / "built_in"


@cache
def built_in_kinds() -> dict[str, Kind]:
    kinds: list[Kind] = []
    for path in sorted(BUILT_IN.glob("[!_]*.py")):
        kinds += import_module(f"{__package__}.built_in.{path.stem}").KINDS
    kinds += [kind_of_grid(_read(path)) for path in sorted(BUILT_IN.glob("*.toml"))]
    return {kind.name: kind for kind in sorted(kinds, key=lambda kind: kind.rank)}


def built_in_kind(env: str | WorldFile) -> Kind | None:
    """By its name in any case, without its version, or by an id that it once had."""
    return _spellings().get(env.lower().replace("_", "-")) if isinstance(env, str) else None


@cache
def _spellings() -> dict[str, Kind]:
    return {
        name.lower(): kind
        for kind in built_in_kinds().values()
        for name in (kind.name, kind.name.partition("-v")[0], *kind.retired)
    }


def is_file(env: str | WorldFile) -> bool:
    return str(env).lower().endswith(SUFFIXES)


def kind_of(env: str | WorldFile) -> Kind:
    """This reads a world's file, or imports its module."""
    if is_file(env):
        file = env if isinstance(env, WorldFile) else _read(Path(os.path.expanduser(env)))  # noqa: PTH111
        is_grid = file.name.lower().endswith(".toml")
        return kind_of_grid(file) if is_grid else array_file.kind_of_arrays(file)
    if kind := built_in_kind(env):
        return kind._replace(implied={**kind.implied, "env": kind.name})
    module, _, name = str(env).rpartition(":")
    own = getattr(gym_world.imported(module), "KINDS", ()) if module else ()
    found = (each for each in own if isinstance(each, Kind) and each.name == name)
    return next(found, None) or gym_world.kind_of_id(str(env))


def made_whole(request: Config) -> Config:
    """The same request, holding the content of any file that it names, as files change or go."""
    if isinstance(request.env, str) and is_file(request.env):
        file = _read(Path(os.path.expanduser(request.env)))  # noqa: PTH111
        request = Config(**{**request, "env": file})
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
    return world_settings(request, kind.takes, kind.implied)


def preview(request: Config) -> Settings:
    """Right in which settings apply, without the time that building the world can take."""
    kind = kind_of(request.env)
    return resolve(request, SMALL_LAKE._replace(takes=kind.takes, implied=kind.implied))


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
    return replace(
        order.kind.build(order.asked), takes=order.kind.takes, implied=order.kind.implied
    )


@lru_cache(maxsize=8)
def _with_step_limit(world: World, max_steps: int | None) -> World:
    if max_steps is None or max_steps == world.max_steps:
        return world
    if world.model and world.own_limit and max_steps > world.own_limit:
        doubt = f"the environment cuts episodes short itself, at step {world.own_limit:,}"
        world = replace(world, model=None, doubt=doubt)
    return replace(world, max_steps=max_steps)


def _read(path: Path) -> WorldFile:
    limit = MAX_MAP_BYTES if path.suffix.lower() == ".toml" else array_file.MAX_FILE_BYTES
    return _shared(WorldFile(path.name, read_bytes(path, limit)))


@lru_cache(maxsize=16)
def _shared(file: WorldFile) -> WorldFile:
    """One copy in memory, however many variants of a sweep name the file."""
    return file
