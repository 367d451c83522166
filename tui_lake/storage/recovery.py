"""Keeping work safe from a dropped link, a kill or a full disk, in the user's state folder."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from time import monotonic
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_state_path

from tui_lake.config import Config
from tui_lake.errors import LakeError
from tui_lake.storage.atomic import write_text
from tui_lake.storage.places import fresh_path
from tui_lake.storage.settings_file import MAX_SETTINGS_BYTES, settings_from
from tui_lake.text import read_bytes

if TYPE_CHECKING:
    from tui_lake.training.run import Run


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
    path = fresh_path(run.world.title, ".npz", user_state_path("tui-lake") / "rescued")
    try:
        run.save(path)
    except LakeError:
        return "The run could not be kept anywhere else either."
    return f"The run is kept in {path}."


class Shelf:
    """One app's unsaved work. It is locked while that app lives, and left behind if it dies."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or user_state_path("tui-lake") / "unsaved" / token_hex(6)
        self._lock = FileLock(self.folder / "lock", thread_local=False)

    @classmethod
    def claim_abandoned(cls) -> "Shelf | None":
        """The latest shelf whose app is gone, now locked by this one."""
        found: list[Path] = []
        with suppress(OSError):
            found += (user_state_path("tui-lake") / "unsaved").glob("*/settings.json")
            found.sort(key=lambda path: -path.stat().st_mtime)
        for settings in found:
            shelf = cls(settings.parent)
            with suppress(OSError):  # Held by a living app.
                shelf._lock.acquire(blocking=False)
                return shelf
        return None

    @property
    def run_path(self) -> Path:
        return self.folder / "run.npz"

    @property
    def pinned_paths(self) -> list[Path]:
        return sorted(self.folder.glob("pinned-*.npz"))

    def keep(self, draft: Config, run: "Run | None", pinned: "list[Run] | None" = None) -> None:
        """`pinned` runs are left as they were unless given."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire(blocking=False)
        except OSError as error:
            raise LakeError(
                f"Cannot keep unsaved work in {self.folder}: {error.strerror}."
            ) from error
        if run is not None:
            run.save(self.run_path)
        write_text(self.folder / "settings.json", json.dumps(dict(draft)))
        if pinned is not None:
            paths = [self.folder / f"pinned-{at}.npz" for at in range(len(pinned))]
            for each, path in zip(pinned, paths, strict=True):
                each.save(path)
            for stale in set(self.pinned_paths) - set(paths):
                stale.unlink()

    def draft(self, named_env: str | None) -> Config:
        path = self.folder / "settings.json"
        try:
            given = dict(json.loads(read_bytes(path, MAX_SETTINGS_BYTES)))
        except (ValueError, TypeError) as error:
            raise LakeError(f"The settings kept in {path} are damaged.") from error
        return settings_from(given, path, named_env if named_env == given.get("env") else None)

    def release(self) -> None:
        self._lock.release(force=True)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()
