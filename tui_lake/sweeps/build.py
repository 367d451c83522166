"""Telling apart any two installations that could give different results."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import gymnasium

from tui_lake.errors import LakeError
from tui_lake.worlds.catalogue import is_file
from tui_lake.worlds.gym_world import imported

Build = dict[str, str]
"""The version of each library, and the digest of each source file, by name."""
Answer = TypeVar("Answer")

_FRONT_ENDS = ("cli", "tui", "render")
_VERSIONED = {
    "tui-lake": "tui_lake",
    "Gymnasium": "gymnasium",
    "NumPy": "numpy",
    "Numba": "numba",
    "SciPy": "scipy",
}
_LISTED = 4


def build(env_ids: Iterable[str]) -> Build:
    """Of this process, for runs in these environments."""
    found = {name: import_module(module).__version__ for name, module in _VERSIONED.items()}
    found |= _own_sources()
    for env_id in env_ids:
        found |= _sources_of(env_id)
    return found


def require_same(ours: Build, theirs: Build, who: str) -> None:
    """Raises LakeError, naming the differences. Versions come first, as they explain the rest."""
    names = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
    versions = [name for name in names if name in _VERSIONED]
    found = [f"{name} version {theirs.get(name)} (here {ours[name]})" for name in versions] or [
        f"{'another' if name in ours else 'an extra'} {name}" if name in theirs else f"no {name}"
        for name in names
    ]
    if found:
        more = f" and {len(found) - _LISTED} more differences" if found[_LISTED:] else ""
        raise LakeError(
            f"{who} has {', '.join(found[:_LISTED])}{more}, so it could give other results. "
            "Install the same there as here, and restart it."
        )


def call_if_same(
    expected: Build, env_ids: list[str], function: Callable[..., Answer], *arguments: Any
) -> Answer:
    """For a worker to do with each task, since workers can join at any time."""
    require_same(expected, build(env_ids), "A worker")
    return function(*arguments)


@cache
def _own_sources() -> Build:
    package = Path(__file__).parents[1]
    return {
        path.relative_to(package.parent).as_posix(): _digest(path)
        for path in sorted([*package.rglob("*.py"), *package.rglob("*.toml")])
        if path.relative_to(package).parts[0] not in _FRONT_ENDS
    }


def _sources_of(env_id: str) -> Build:
    """For a `module:Name` id, the modules that register the environment and that define it."""
    module, _, name = ("" if is_file(env_id) else env_id).rpartition(":")
    try:
        modules = _module_digest(module) if module else {}
        for spec in list(gymnasium.registry.values()) if module else ():
            if name in (spec.id, spec.id.rpartition("-v")[0]):
                entry = spec.entry_point
                home = entry.partition(":")[0] if isinstance(entry, str) else entry.__module__
                modules = modules | _module_digest(home)
    except Exception:  # The user's code can raise anything. Its runs will report it.
        return {}
    return modules


@cache  # Like the import itself, this ignores later edits.
def _module_digest(module: str) -> Build:
    return {f"module {module}": _digest(Path(str(imported(module).__file__)))}


def _digest(source: Path) -> str:
    """The same whichever line ends a checkout has."""
    return hashlib.sha256(b"\n".join(source.read_bytes().splitlines())).hexdigest()[:12]
