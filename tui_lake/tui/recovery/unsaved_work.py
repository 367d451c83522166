"""The runs, lakes and settings in the app, and keeping them in the state folder as they change."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

from tui_lake.config import Config
from tui_lake.errors import InputError, LakeError
from tui_lake.storage import recent
from tui_lake.storage.atomic import write_text
from tui_lake.storage.places import fresh_path
from tui_lake.storage.recovery import Checkpointer, Desk, Recovery
from tui_lake.tui.recovery.copies import Copies

if TYPE_CHECKING:
    from tui_lake.render.run_view import RunView
    from tui_lake.training.run import Run
    from tui_lake.worlds.drawing import DrawnFile

MAX_PINNED = 6


class UnsavedWork:
    """The app's thread sets the draft and the lake; the worker does the rest.

    Quitting cannot wait for the worker, so `close` may be called from any thread. That is why
    whoever advances a run holds `lock`.
    """

    def __init__(self, draft: Config) -> None:
        self.draft = draft
        self.run: Run | None = None
        """The present run, once there is anything in it."""
        self.replaced: Run | None = None
        self.pinned: dict[Run, RunView] = {}
        self.lock = RLock()
        self.notices: deque[str] = deque()
        self.trouble = ""
        """Why the latest attempt to keep the work failed."""
        self.copies = Copies()
        self._runs_to_keep: deque[Run] = deque(maxlen=recent.RUNS.max_files)
        self._lake: DrawnFile | None = None
        self._lakes_to_keep: deque[DrawnFile] = deque()
        self._lake_checkpoint: Path | None = None
        self._recovery, self._desk = Recovery(), Desk(draft.as_json())
        self._checkpointer = Checkpointer(self.keep)
        self._is_closed = False

    # What there is

    def take_run(self, run: "Run | None", *, carries_on: bool = False) -> None:
        """A run that `carries_on` from the present one takes over its place among the recent."""
        with self.lock:
            if self.run and self.run is not run:
                if carries_on and run:
                    self.copies.share(self.run, run)
                else:
                    self.replaced = self.run
                    self._runs_to_keep.append(self.run)
            self.run = run

    def pin(self, run: "Run") -> None:
        from tui_lake.render.run_view import RunView
        from tui_lake.training.starting import continued

        if any(_is_same(run, other) for other in self.pinned):
            return
        if len(self.pinned) >= MAX_PINNED:
            raise InputError(f"At most {MAX_PINNED} runs can be pinned. Unpin one first.")
        copy = continued(run)
        run_view = RunView.of(copy)
        with self.lock:
            self.pinned[copy] = run_view
            self.copies.share(run, copy)

    def unpin(self) -> None:
        if not self.pinned:
            raise InputError("No run is pinned.")
        with self.lock:
            self.replaced = self.pinned.popitem()[0]
            self._runs_to_keep.append(self.replaced)

    def other_pinned(self) -> "dict[Run, RunView]":
        pins = self.pinned.items()
        return {run: each for run, each in pins if not (self.run and _is_same(run, self.run))}

    def draw(self, lake: "DrawnFile | None") -> None:
        """The lake or grid in the editor, or None while it is as it was opened."""
        self._lake = lake

    def close_editor(self) -> None:
        if self._lake:
            self._lakes_to_keep.append(self._lake)
        self._lake = None

    @property
    def has_kept_some(self) -> bool:
        kept = (recent.RUNS.path, recent.LAKES.path)
        return any(path.parent in kept for path in self._in_use()) and not self.trouble

    def take_notices(self) -> list[str]:
        return [self.notices.popleft() for _ in range(len(self.notices))]

    def take_over(self, recovery: Recovery, draft: Config) -> None:
        """Its runs are this app's by now. It is deleted only once they are kept again."""
        self.draft = draft
        recovery.keep_own_lake()
        self.keep()
        if self.trouble:
            recovery.release()
        else:
            recovery.delete()

    # Keeping it

    def keep(self) -> None:
        """Bring the recent runs and lakes up to date, and what the next launch would offer."""
        with self.lock:
            if self._is_closed:
                return
            try:
                self._write()
                self._trim()
            except LakeError as error:
                if not self.trouble:  # Once is enough to say so.
                    self.notices.append(f"{error} Work that you do not save will not be kept.")
                self.trouble = str(error)
            else:
                self.trouble = ""

    def keep_in_passing(self, *, changing: bool) -> None:
        """In case of `kill -9`: at once if the run is at rest, and otherwise now and then."""
        if self.trouble or (changing and not self._runs_to_keep):
            self._checkpointer.save_if_due()
        else:
            self.keep()

    def close(self, *, on_purpose: bool) -> list[str]:
        """Keep everything for the last time. Returns what to tell the user."""
        with self.lock:
            if self._is_closed:
                return []
            self._is_closed = True
            try:
                self._write()
            except LakeError as error:
                try:
                    return [str(error), *(f"Saved {path}" for path in self.save_all())]
                except LakeError as second:
                    return [str(error), str(second)]
            finally:
                self._recovery.release()
            if not on_purpose:  # Nothing is dropped with no one there to be told.
                return []
            self._trim()
            self._recovery.delete()
            return self.take_notices()

    def _write(self) -> None:
        for run in self._runs():
            self.copies.write(run)
        self._runs_to_keep.clear()
        lake = self._write_lakes()
        pinned = tuple(filter(None, map(self.copies.path_of, self.pinned)))
        desk = Desk(self.draft.as_json(), self.copies.path_of(self.run), pinned, lake)
        if desk != self._desk:
            self._recovery.write(desk)
            self._desk = desk
        self.copies.delete_outdated(self._in_use())  # Last, so that a kill finds one or the other.

    def _write_lakes(self) -> Path | None:
        """Each visit to the editor leaves one file. Returns that of the present visit."""
        lake, closed = self._lake, list(self._lakes_to_keep)
        paths = {
            file: recent.lake_path(file.text, file.name.suffix) for file in (*closed, lake) if file
        }
        outdated = self._lake_checkpoint if self._lake_checkpoint not in paths.values() else None
        for file, path in paths.items():
            is_new = not os.path.exists(path)  # noqa: PTH110
            if file in closed:
                write_text(path, file.text)
                self._lake_checkpoint = None
            elif is_new:
                write_text(path, file.text)
                self._lake_checkpoint = path
        for _ in closed:
            self._lakes_to_keep.popleft()
        if outdated:
            with suppress(OSError):
                outdated.unlink()
        return paths[lake] if lake else None

    def _trim(self) -> None:
        for folder in (recent.RUNS, recent.LAKES):
            self.notices += folder.trim(self._in_use())

    def _in_use(self) -> set[Path]:
        paths = map(self.copies.path_of, (self.run, self.replaced, *self.pinned))
        return set(filter(None, (*paths, self._desk.lake)))

    def _runs(self) -> "list[Run]":
        return [run for run in (*self._runs_to_keep, *self.pinned, self.run) if run]

    # When the state folder cannot be written

    @property
    def is_at_risk(self) -> bool:
        has_lakes = self._lake or self._lakes_to_keep
        return bool(self.trouble and (has_lakes or any(map(self.copies.lacks, self._runs()))))

    def save(self, run: "Run", path: Path) -> None:
        from tui_lake.storage.run_file import write_run  # It loads Numba.

        write_run(run, path)
        with self.lock:
            self.copies.forget(path)
            if self.trouble:
                self.copies.note(run, path)

    def save_all(self) -> list[Path]:
        paths = []
        with self.lock:
            for run in filter(self.copies.lacks, self._runs()):
                paths.append(fresh_path(f"{run.world.title} {run.method}", ".npz"))
                self.save(run, paths[-1])
            for lake in filter(None, (*self._lakes_to_keep, self._lake)):
                paths.append(fresh_path(lake.name.stem, lake.name.suffix))
                write_text(paths[-1], lake.text)
        return paths

    def give_up(self) -> None:
        """Keep nothing more."""
        self._is_closed = True
        self._recovery.delete()


def _is_same(run: "Run", other: "Run") -> bool:
    return run.origin is other.origin and run.steps == other.steps
