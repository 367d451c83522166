"""Recovering from a dropped link, a kill or a full disk."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple, Self

from filelock import FileLock
from pydantic import JsonValue, TypeAdapter

from tui_lake.config import Config
from tui_lake.errors import LakeError
from tui_lake.storage import recent
from tui_lake.storage.atomic import write_text
from tui_lake.storage.places import MAX_PLAN_BYTES, fresh_path, state_folder
from tui_lake.storage.settings_file import MAX_SETTINGS_BYTES, settings_from
from tui_lake.text import count, read_bytes
from tui_lake.worlds.map_text import write_out

if TYPE_CHECKING:
    from tui_lake.training.run import Run

MAX_ABANDONED = 5


class Checkpointer:
    """Saves every few seconds, or less often where saving would take over a tenth of the time."""

    SECONDS = 3.0

    def __init__(self, save: Callable[[], None]) -> None:
        self._save, self._due = save, monotonic() + self.SECONDS

    def save_if_due(self) -> None:
        if (began := monotonic()) >= self._due:
            try:
                self._save()
            finally:
                self._due = monotonic() + max(self.SECONDS, 9 * (monotonic() - began))


def rescue(run: "Run") -> str:
    """Put a run somewhere else, when it cannot go where it was meant to. Says how that went."""
    from tui_lake.storage.run_file import write_run  # It loads Numba.

    path = fresh_path(run.world.title, ".npz", recent.RESCUED.path)
    try:
        write_run(run, path)
    except LakeError:
        return "The run could not be kept anywhere else either."
    return " ".join([f"The run is kept in {path}.", *recent.RESCUED.trim([path])])


class Desk(NamedTuple):
    """What an app had open. The runs and the lake are files of their own, mostly recent ones."""

    settings: dict[str, JsonValue]
    run: Path | None = None
    pinned: tuple[Path, ...] = ()
    lake: Path | None = None
    """The lake in the editor, if that was open."""


class Recovery:
    """One app's folder in `unsaved/`: locked while that app lives, and left behind if it dies."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or state_folder() / "unsaved" / token_hex(6)
        self._lock = FileLock(self.folder / "lock", thread_local=False)

    @classmethod
    def claim_abandoned(cls) -> list[Self]:
        """Those whose apps are gone, newest first, each now locked by this one."""
        claimed = []
        for folder in {path.parent for path in _glob(state_folder() / "unsaved", "*/*")}:
            with suppress(OSError):  # Held by a living app.
                recovery = cls(folder)
                recovery._lock.acquire(blocking=False)
                if recovery.time:
                    claimed.append(recovery)
                else:
                    recovery.delete()
        return sorted(claimed, key=lambda recovery: -recovery.time)

    @property
    def time(self) -> float:
        """When work was last kept here, or 0 if there is none."""
        work = _glob(self.folder, "*.json") + _glob(self.folder, "*.npz")
        return max((path.stat().st_mtime for path in work), default=0)

    def write(self, desk: Desk) -> None:
        try:
            if not self._lock.is_locked:
                self.folder.mkdir(parents=True, exist_ok=True)
                self._lock.acquire(blocking=False)
        except OSError as error:
            raise LakeError(f"Cannot write {self.folder}: {error.strerror}.") from error
        write_text(self.folder / "desk.json", json.dumps(desk._asdict(), default=str))

    def read(self) -> Desk:
        path, settings, run = (
            self.folder / name for name in ("desk.json", "settings.json", "run.npz")
        )
        try:
            if path.exists():
                return TypeAdapter(Desk).validate_json(read_bytes(path, MAX_PLAN_BYTES))
            # Version 0.1 kept the runs themselves here, and wrote the settings after them.
            text = read_bytes(settings, MAX_SETTINGS_BYTES) if settings.exists() else b"{}"
            pinned = tuple(sorted(self.folder.glob("pinned-*.npz")))
            return Desk(dict(json.loads(text)), run if run.exists() else None, pinned)
        except (ValueError, TypeError) as error:
            raise LakeError(f"The unsaved work in {self.folder} is damaged.") from error

    def draft(self, named_env: str | None) -> Config:
        given = self.read().settings
        named = named_env if named_env == given.get("env") else None
        return settings_from(given, self.folder, named)

    def describe(self) -> str:
        """Its world and its date."""
        try:
            desk = self.read()
        except LakeError:
            return f"damaged work from {recent.date_of(self.time)}"
        files = [path for path in (desk.lake, desk.run, *desk.pinned) if path and path.exists()]
        lake = desk.settings.get("map")
        world = desk.settings.get("env") or f"FrozenLake {lake or '4x4'}"
        world = str(world["name"]) if isinstance(world, dict) else world
        world = "a lake of your own" if isinstance(lake, list) else world
        title = recent.title_of(files[0]) if files else f"settings for {world}"
        return f"{title}, from {recent.date_of(self.time)}"

    def keep_own_lake(self) -> None:
        """Version 0.1 kept a drawn lake nowhere but in the settings."""
        with suppress(LakeError):
            if isinstance(rows := self.read().settings.get("map"), list):
                text = write_out(tuple(map(str, rows)))
                write_text(recent.lake_path(text, ".txt"), text)

    def retire(self) -> None:
        """Delete it, but for its runs and its lake, which go among the recent ones."""
        self.keep_own_lake()
        try:
            for path in self.folder.glob("*.npz"):
                recent.RUNS.path.mkdir(exist_ok=True)
                path.replace(recent.RUNS.path / f"{self.folder.name}-{path.name}")
        except OSError as error:
            raise LakeError(f"Cannot write {recent.RUNS.path}: {error.strerror}.") from error
        self.delete()

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def release(self) -> None:
        self._lock.release(force=True)


def latest_abandoned() -> tuple[Recovery | None, list[str]]:
    """The work to offer, now locked, and what to tell the user about any that is past the bound."""
    abandoned, retired = Recovery.claim_abandoned(), []
    for recovery in abandoned[MAX_ABANDONED:]:
        with suppress(LakeError):
            recovery.retire()
            retired.append(recovery)
    for recovery in abandoned[1:]:
        recovery.release()
    notice = (
        f"Only the latest {MAX_ABANDONED} offers to carry on are kept. Dropped the settings of "
        f"{count(len(retired), 'older one')}; their runs and lakes are among the recent ones."
    )
    return next(iter(abandoned), None), [notice] if retired else []


def _glob(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError):
        return list(folder.glob(pattern))
    return []
