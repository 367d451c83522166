"""From the arguments that Python's callers give to one request."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from reprlib import repr as short_repr
from typing import Any

import gymnasium

from tui_lake.config import SETTINGS, Config, Settings, WorldFile
from tui_lake.errors import InputError
from tui_lake.worlds.array_file import file_of_arrays
from tui_lake.worlds.environment import time_limit
from tui_lake.worlds.instances import settings_for

Env = gymnasium.Env[Any, Any] | tuple[Any, Any] | Mapping[str, Any] | str | PathLike[str]
"""A Gymnasium instance; `(P, R)`, or a mapping as in an `.npz`; or what `--env` takes."""

_OF_THE_WORLD = [name for name in SETTINGS if SETTINGS[name].group == "World"]
_FOR_ANY_WORLD = ("env", "max_steps", "bins", "bounds", "shaping")


def request_for(
    config: Config | Settings | None, env: Env | None = None, earlier: Mapping[str, Any] = {}
) -> Config:
    """The request for these settings in this world, if one is given.

    A faithful instance, like arrays, is copied into the request. Any other is held by it, and
    `as_json` then gives values that work only in this process and its forks, while it lives.
    `earlier` are the settings of a table, whose bins an instance is to keep.
    """
    request = _as_request(config)
    if env is None:
        return request
    if isinstance(config, Settings):  # Another run's settings, in place of that run's world.
        request, earlier = request.without(*_OF_THE_WORLD), config.values()
    if not is_made(env):
        return request.merge(env=env)
    for name in _OF_THE_WORLD:
        if name in request and name not in _FOR_ANY_WORLD:
            raise InputError(f"env is a world that is already made, so leave out {name}.")
    if isinstance(env, gymnasium.Env):
        return _in_instance(request, env, earlier)
    return Config(**request.without("env"), env=_of_arrays(env))


def is_made(env: Env | None) -> bool:
    """Whether it is a world itself, and not the name of one that settings can still alter."""
    return not (env is None or isinstance(env, str | PathLike | WorldFile))


def foreign_to(request: Config, other: Config) -> list[str]:
    """The settings in another request that would alter this one's world."""
    altering = [name for name in _OF_THE_WORLD if name not in ("bins", "bounds", "shaping")]
    return [name for name in altering if name in other and name not in request]


def as_path(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"path must be a file's name, not {_described(path)}.")
    return Path(path)


def _as_request(config: object) -> Config:
    if config is None or isinstance(config, Config):
        return config or Config()
    if isinstance(config, Settings):
        return config.pinned_request
    hint = " Write Config(**settings)." if isinstance(config, Mapping) else ""
    hint = " Give it as env=." if isinstance(config, gymnasium.Env | tuple | str) else hint
    raise InputError(f"config must be a Config, not {_described(config)}.{hint}")


def _in_instance(
    request: Config, env: gymnasium.Env[Any, Any], earlier: Mapping[str, Any]
) -> Config:
    for space in ("observation_space", "action_space"):
        if not hasattr(env, space):
            raise InputError(f"env has no {space}.")
    limit, asked = time_limit(env), request.get("max_steps")
    if limit and asked and asked > limit:
        raise InputError(f"max_steps is {asked:,}, but the TimeLimit of env is {limit:,}.")
    is_discrete = isinstance(env.observation_space, gymnasium.spaces.Discrete)
    given = {**({} if is_discrete else earlier), **request}
    binning = Config(**{name: given[name] for name in ("bins", "bounds") if given.get(name)})
    chosen = request.without("env", "bins", "bounds", *["max_steps"] * (not asked))
    return Config(**{**settings_for(env, binning), **chosen})


def _of_arrays(env: object) -> WorldFile:
    arrays = dict(zip("PR", env, strict=True)) if isinstance(env, tuple) and len(env) == 2 else env
    if not isinstance(arrays, Mapping):
        raise InputError(
            "env must be one Gymnasium environment, a tuple (P, R) of arrays, or a world's name; "
            f"not {_described(env)}."
        )
    try:
        return file_of_arrays(arrays)
    except InputError as error:
        raise InputError(f"env: {error}") from None


def _described(value: object) -> str:
    return f"the {type(value).__name__} {short_repr(value)}"
