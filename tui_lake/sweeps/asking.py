"""What to vary, as it is typed, written in a TOML file or passed in Python."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from reprlib import repr as short_repr
from typing import Any

import numpy as np

from tui_lake.config import Config
from tui_lake.errors import InputError
from tui_lake.storage.settings_file import beside, read_toml, settings_from

DEFAULT_SEEDS = 10

Vary = dict[str, list[Any]]


def parse_vary(items: Iterable[str]) -> Vary:
    """From texts such as `alpha=0.1,0.5`."""
    vary: Vary = {}
    for item in items:
        name, equals, values = item.partition("=")
        if not equals or not values.strip(", "):
            raise InputError(f"Cannot vary {item!r}: expected NAME=A,B,C.")
        listed = [value.strip() for value in values.split(",") if value.strip()]
        vary.setdefault(_spelled(name), []).extend(listed)
    return vary


def as_vary(table: object) -> Vary:
    """From a mapping of names to lists, ranges or arrays."""
    if not isinstance(table, Mapping):
        raise InputError(
            f"vary must give each setting a list, as alpha: [0.1, 0.5], not {short_repr(table)}."
        )
    vary: Vary = {}
    for name, values in table.items():
        listed = values.tolist() if isinstance(values, np.ndarray) else values
        if isinstance(listed, str | bytes | Mapping) or not isinstance(listed, Iterable):
            raise InputError(f"vary must give {name} a list of values, not {short_repr(values)}.")
        vary[_spelled(str(name))] = [x.item() if isinstance(x, np.generic) else x for x in listed]
    return vary


def read_sweep_file(path: Path, named_env: str | None) -> tuple[Config, Vary, Any]:
    """The settings of a TOML file, its `[vary]` table and its number of `seeds`."""
    values = read_toml(path)
    table, seeds = values.pop("vary", {}), values.pop("seeds", DEFAULT_SEEDS)
    return settings_from(values, path, named_env), vary_from(table, path, named_env), seeds


def vary_from(table: object, path: Path, named_env: str | None) -> Vary:
    """A file's `[vary]` table, held to the same rules as its settings."""
    try:
        vary = as_vary(table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for name in vary.keys() & {"map", "env", "policy"}:
        vary[name] = [beside(path, value) for value in vary[name]]
    for name in ("env", "algorithm"):
        for value in vary.get(name, ()):
            settings_from({name: value}, path, named_env)
    return vary


def _spelled(name: str) -> str:
    return name.strip().lower().replace("-", "_")
