"""Settings as TOML, and the rules on which environments and learners a file may name."""

import os
import re
import sys
import tomllib
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import tomli_w

from tui_lake.config import Config, WorldFile
from tui_lake.config.own_learners import names_code, was_named
from tui_lake.errors import InputError
from tui_lake.storage.atomic import write_text, writing
from tui_lake.text import decode, read_bytes

MAX_SETTINGS_BYTES = 2**20


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file, with names as flags spell them accepted and files found beside it."""
    text = decode(read_bytes(path, MAX_SETTINGS_BYTES), path)
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        _refuse_other_language(text, path)
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    outside_worlds = {
        name: value for name, value in table.items() if name != "env" or type(value) is str
    }
    if "\ufffd" in str(outside_worlds):  # In a comment it does no harm.
        raise InputError(f"{path} has a value that is not UTF-8 text. Save it as UTF-8.")
    return as_written(table, path)


def as_written(table: Mapping[str, Any], path: Path) -> dict[str, Any]:
    values = {name.lower().replace("-", "_"): value for name, value in table.items()}
    if len(values) < len(table):
        raise InputError(f"{path} gives a setting twice, under two spellings.")
    for name in values.keys() & {"map", "env", "policy"}:
        values[name] = beside(path, values[name])
    return values


def _refuse_other_language(text: str, path: Path) -> None:
    if text.lstrip().startswith("{"):
        language, reader = "JSON", "json.load"
    elif re.match(r"(?:\s*+#.*+)*+\s*+(---|[\w-]+:\s)", text):
        language, reader = "YAML", "yaml.safe_load"
    else:
        return
    raise InputError(
        f"{path} is {language}, and settings are read from TOML, with lines such as alpha = 0.1. "
        f'Convert it: tomli_w.dump({reader}(open(FILE)), open("settings.toml", "wb")).'
    )


def beside(path: Path, lake: Any) -> Any:
    """A map, a world or a policy named in a settings file is looked for next to that file first."""
    is_there = isinstance(lake, str) and os.path.isfile(path.parent / lake)  # noqa: PTH113
    return str(path.parent / lake) if is_there else lake


def read_settings(path: Path, named_env: str | None = None) -> Config:
    return settings_from(read_toml(path), path, named_env)


def settings_from(values: Mapping[str, Any], path: Path, named_env: str | None) -> Config:
    try:
        config = Config(**values)
        if named_env is None:  # Otherwise the user's own choice replaces it.
            safe_env(config.env, None)
        check_learner(config)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return config


def write_settings(config: Config, path: Path) -> None:
    """Write what the user chose. A world's file is copied in; the rest is the preset's."""
    from tui_lake.worlds.catalogue import with_its_file

    config = with_its_file(config)
    given = {name: value for name, value in config.as_json().items() if value is not None}
    if isinstance(file := config.env, WorldFile) and len(file.content) > MAX_SETTINGS_BYTES // 4:
        # Named by its content, so that the copy never takes the place of another file.
        given["env"] = f"{sha256(file.content).hexdigest()[:8]}-{Path(file.name).name}"
        with writing(path.with_name(given["env"])) as copy:
            copy.write(file.content)
    try:
        text = tomli_w.dumps(
            {"preset": config.get("preset", "default")} | given, multiline_strings=True
        )
    except TypeError as error:
        raise InputError("TOML has no way to write a null in env_args.") from error
    write_text(path, text)


def check_learner(config: Config) -> None:
    """Loading a user's learner runs its code, so a file alone may not ask for one."""
    name = config.get("algorithm")
    if isinstance(name, str) and names_code(name) and not was_named(name):
        raise InputError(
            f"it names the learner {name}, and loading that would run code. "
            f"If you trust it, name it yourself with --algorithm {name}."
        )


def safe_env(env: str | WorldFile, named_env: str | None) -> str | WorldFile:
    """The id to use for one found in a file, where the user may have named one too.

    Making an environment can import a module, so a file alone may not ask for just any.
    """
    from tui_lake.worlds.catalogue import built_in_kind, is_file

    if not isinstance(env, str) or is_file(env) or built_in_kind(env):
        return env
    if named_env is not None and named_env.rpartition(":")[2] == env.rpartition(":")[2]:
        return named_env
    if _is_loaded(env):
        return env
    raise InputError(
        f"it names the environment {env}, and making that would import code. "
        f"If you trust it, name it yourself with --env {env}."
    )


def _is_loaded(env: str) -> bool:
    from gymnasium import registry

    from tui_lake.worlds.catalogue import kinds_in

    module, _, name = env.rpartition(":")
    if name in kinds_in(sys.modules.get(module)):
        return True
    if name not in registry or (module and module not in sys.modules):
        return False
    entry = registry[name].entry_point
    return not isinstance(entry, str) or entry.partition(":")[0] in sys.modules
