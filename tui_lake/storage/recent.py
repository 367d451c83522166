"""What is kept in the state folder without being asked for: recent runs, lakes, rescued runs.

Each is an ordinary file, written in one step and named after its content. So the same run is never
there twice, and any number of apps can share the folders without a lock.
"""

import hashlib
import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from zipfile import ZipFile

from tui_lake.config import WorldFile
from tui_lake.config.fixed_policy import FixedPolicy
from tui_lake.errors import InputError
from tui_lake.storage.places import state_folder
from tui_lake.storage.settings_file import read_toml
from tui_lake.text import count, decode, read_bytes
from tui_lake.worlds.map_text import MAX_MAP_BYTES, Rows

if TYPE_CHECKING:
    from tui_lake.training.run import Run
    from tui_lake.worlds.grid_file import GridFile

_ABOUT_BYTES = 2**22


class Kept(NamedTuple):
    path: Path
    time: float
    size: int


class BoundedFolder(NamedTuple):
    name: str
    noun: str
    suffixes: tuple[str, ...]
    max_files: int
    max_bytes: int

    @property
    def path(self) -> Path:
        return state_folder() / self.name

    def files(self) -> list[Kept]:
        """Newest first."""
        found = []
        with suppress(OSError):
            for path in (each for each in self.path.iterdir() if each.suffix in self.suffixes):
                with suppress(OSError):  # Another app has just dropped it.
                    status = path.stat()
                    found.append(Kept(path, status.st_mtime, status.st_size))
        return sorted(found, key=lambda file: -file.time)

    def trim(self, in_use: Collection[Path]) -> list[str]:
        """Drop the oldest until the rest are within bounds. Returns what to tell the user."""
        files, dropped = self.files(), []
        left, size = len(files), sum(file.size for file in files)
        for file in reversed(files):
            if (left > self.max_files or size > self.max_bytes) and file.path not in in_use:
                name = f"{title_of(file.path)}, {date_of(file.time)}"
                left, size = left - 1, size - file.size
                with suppress(OSError):
                    file.path.unlink()
                    dropped.append(name)
        if not dropped:
            return []
        others = f", and {len(dropped) - 1} more" if len(dropped) > 1 else ""
        bound = f"{count(self.max_files, self.noun)} or {self.max_bytes // 2**20} MB"
        return [f"Dropped the oldest {self.noun} ({dropped[0]}{others}). The limit is {bound}."]

    def path_for(self, content: bytes, suffix: str) -> Path:
        return self.path / f"{hashlib.sha256(content).hexdigest()[:16]}{suffix}"


RUNS = BoundedFolder("recent", "recent run", (".npz",), 50, 500 * 2**20)
LAKES = BoundedFolder("lakes", "drawn lake", (".txt", ".toml"), 50, 5 * 2**20)
RESCUED = BoundedFolder("rescued", "rescued run", (".npz",), 20, 500 * 2**20)


def run_path(run: "Run") -> Path:
    story = json.dumps([run.config.values(), run.source, run.steps], default=_digest)
    return RUNS.path_for(story.encode() + run.q_table.tobytes(), ".npz")


def _digest(file: WorldFile | FixedPolicy) -> str:
    return hashlib.sha256(file.content if isinstance(file, WorldFile) else file.taken).hexdigest()


def lake_path(text: str, suffix: str) -> Path:
    return LAKES.path_for(text.encode(), suffix.lower())


def read_drawing(path: Path) -> "Rows | GridFile":
    """A lake or a grid as it was left in the editor, where it may still lack a start."""
    if path.suffix != ".toml":
        return read_lake(path)
    from tui_lake.worlds.grid_file import GridFile

    try:
        described = GridFile.model_validate(read_toml(path))
    except ValueError as error:
        raise InputError(f"The map kept in {path} is damaged.") from error
    _check(tuple(described.rows), described.palette(), path)
    return described


def read_lake(path: Path) -> Rows:
    return _check(tuple(decode(read_bytes(path, MAX_MAP_BYTES), path).split()), "SFHG#", path)


def _check(rows: Rows, tiles: Iterable[str], path: Path) -> Rows:
    if len(set(map(len, rows))) != 1 or not rows[0] or not set("".join(rows)) <= set(tiles):
        raise InputError(f"The map kept in {path} is damaged.")
    return rows


def title_of(path: Path) -> str:
    """What a kept file holds. The offer to carry on asks at launch, so this imports no Numba."""
    from tui_lake.numpy_files import read_member, reading

    try:
        if path.suffix in LAKES.suffixes:
            found = read_drawing(path)
            rows, noun = (found, "lake") if isinstance(found, tuple) else (found.rows, "grid")
            return f"your {len(rows)}x{len(rows[0])} {noun}"
        with reading(path), ZipFile(path) as archive:
            about = json.loads(str(read_member(archive, "about", _ABOUT_BYTES)))
            return f"{about['world']} · {about['method']}"
    except InputError:
        return "a file that cannot be read"


def date_of(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M}"
