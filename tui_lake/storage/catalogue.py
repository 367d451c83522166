"""Recent work, and a folder's runs, tables and sweeps, described without opening their worlds."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tui_lake.config import SETTINGS
from tui_lake.config.algorithms import PLANNERS
from tui_lake.config.setting import as_text
from tui_lake.storage import recent
from tui_lake.storage.places import MAX_PLAN_BYTES, SAVED_TABLES, SWEEP_PLAN, is_sweep
from tui_lake.storage.run_file import About, is_run_path, read_about
from tui_lake.text import count, number, percent, read_bytes

_TABLE_SUFFIXES = (".npz", ".npy", ".pkl", ".pickle", ".csv", ".json", ".txt", ".tsv")
_MOST = 500


class Entry(NamedTuple):
    path: Path
    time: float
    description: str
    score: str = ""
    is_folder: bool = False
    title: str = ""
    """For what is kept unasked, whose file name means nothing."""


def list_entries(folder: Path) -> list[Entry]:
    """Newest first, with plain folders last."""
    dated = []
    with suppress(OSError):
        for path in folder.iterdir():
            if not path.name.startswith("."):
                with suppress(OSError):
                    if path.is_dir() or (path.is_file() and path.suffix.lower() in _TABLE_SUFFIXES):
                        dated.append((path.stat().st_mtime, path))
        if folder == SAVED_TABLES:  # A run saved under a bare name is one level up.
            dated += [(path.stat().st_mtime, path) for path in Path().glob("*.npz")]
    return in_order(_describe(path, time) for time, path in sorted(dated, reverse=True)[:_MOST])


def list_recent() -> list[Entry]:
    entries = []
    for folder in (recent.RUNS, recent.RESCUED, recent.LAKES):
        for path, time, _ in folder.files():
            title = recent.title_of(path)
            if folder is recent.LAKES:
                entry = Entry(path, time, "opens in the map editor")
            else:
                entry = _describe(path, time, kept_as=folder.name)
            entries.append(entry._replace(title=title))
    return entries


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.is_folder, -entry.time))


def _describe(path: Path, time: float, kept_as: str = "") -> Entry:
    try:
        if is_sweep(path):
            return Entry(path, time, _describe_sweep(path))
        if path.is_dir():
            return Entry(path, time, "a folder", is_folder=True)
        if not is_run_path(path):
            return Entry(path, time, "perhaps a table from another program")
        about = read_about(path)
    except (ValueError, OSError, LookupError, TypeError):
        return Entry(path, time, "cannot be read")
    score = percent(about.success) if about.success is not None else number(about.mean_return or 0)
    lead = [kept_as] if kept_as else [about.world.removeprefix("FrozenLake "), about.method]
    return Entry(path, time, " · ".join([*lead, *_facts(about)]), score)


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
    episodes = about.position.episodes * (about.settings.get("algorithm") not in PLANNERS)
    length = [count(episodes, "episode")] if episodes else []
    return length + chosen
