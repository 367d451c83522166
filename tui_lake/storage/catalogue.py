"""The runs, tables and sweeps in a folder, described without opening their worlds."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tui_lake.config import SETTINGS
from tui_lake.config.setting import as_text
from tui_lake.errors import InputError
from tui_lake.storage.places import is_sweep
from tui_lake.storage.run_file import About, is_run_path, read_about
from tui_lake.text import count, number, percent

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
    entries = [_describe(path) for _, path in sorted(dated)[:_MOST]]
    return sorted(entries, key=lambda entry: entry.is_folder)


def _describe(path: Path) -> Entry:
    try:
        if path.is_dir():
            return Entry(path, "a sweep") if is_sweep(path) else Entry(path, "a folder", "", True)
        if not is_run_path(path):
            return Entry(path, "perhaps a table from another program")
        about = read_about(path)
    except (InputError, OSError):
        return Entry(path, "cannot be read")
    score = percent(about.success) if about.success is not None else number(about.mean_return or 0)
    return Entry(path, " · ".join(_facts(about)), score)


def _facts(about: About) -> list[str]:
    chosen = [
        f"{SETTINGS[name].label} {as_text(about.settings.get(name))}"
        for name in about.given
        if name in SETTINGS and name not in ("env", "map", "slippery", "algorithm", "episodes")
    ]
    length = [count(about.position.episodes, "episode")] if about.position.episodes else []
    return [about.world.removeprefix("FrozenLake "), about.method, *length, *chosen]
