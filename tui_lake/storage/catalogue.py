"""The runs, tables and sweeps in a folder, described without opening their worlds."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tui_lake.config import SETTINGS
from tui_lake.config.setting import as_text
from tui_lake.storage.places import MAX_PLAN_BYTES, SAVED_TABLES, SWEEP_PLAN, is_sweep
from tui_lake.storage.run_file import About, is_run_path, read_about
from tui_lake.text import count, number, percent, read_bytes

_TABLE_SUFFIXES = (".npz", ".npy", ".pkl", ".pickle", ".csv", ".json", ".txt", ".tsv")
_MOST = 500


class Entry(NamedTuple):
    path: Path
    description: str
    score: str = ""
    is_folder: bool = False


def list_entries(folder: Path) -> list[Entry]:
    """Newest first, with plain folders last."""
    dated = []
    with suppress(OSError):
        for path in folder.iterdir():
            if not path.name.startswith("."):
                with suppress(OSError):
                    if path.is_dir() or (path.is_file() and path.suffix.lower() in _TABLE_SUFFIXES):
                        dated.append((-path.stat().st_mtime, path))
        if folder == SAVED_TABLES:  # A run saved under a bare name is one level up.
            dated += [(-path.stat().st_mtime, path) for path in Path().glob("*.npz")]
    entries = [_describe(path) for _, path in sorted(dated)[:_MOST]]
    return sorted(entries, key=lambda entry: entry.is_folder)


def _describe(path: Path) -> Entry:
    try:
        if path.is_dir():
            return (
                Entry(path, _describe_sweep(path))
                if is_sweep(path)
                else Entry(path, "a folder", "", True)
            )
        if not is_run_path(path):
            return Entry(path, "perhaps a table from another program")
        about = read_about(path)
    except (ValueError, OSError, LookupError, TypeError):
        return Entry(path, "cannot be read")
    score = percent(about.success) if about.success is not None else number(about.mean_return or 0)
    return Entry(path, " · ".join(_facts(about)), score)


def _describe_sweep(folder: Path) -> str:
    plan = json.loads(read_bytes(folder / SWEEP_PLAN, MAX_PLAN_BYTES))
    varied = " and ".join(plan["variants"][0][0]) or "one set of settings"
    return f"a sweep of {varied}, over {count(plan['seeds'], 'seed')}"


def _facts(about: About) -> list[str]:
    chosen = [
        f"{SETTINGS[name].label} {as_text(value)}"
        for name, value in about.request.items()
        if name in SETTINGS and name not in ("env", "map", "slippery", "algorithm", "episodes")
    ]
    length = [count(about.position.episodes, "episode")] if about.position.episodes else []
    return [about.world.removeprefix("FrozenLake "), about.method, *length, *chosen]
