"""What the user could lose: which of it is saved, and keeping the rest safe."""

from pathlib import Path

from tui_lake.config import Config
from tui_lake.errors import InputError, LakeError
from tui_lake.render.portrait import Portrait
from tui_lake.storage.atomic import write_text
from tui_lake.storage.opening import load
from tui_lake.storage.places import fresh_path
from tui_lake.storage.recovery import Checkpointer, Shelf
from tui_lake.training.engine import Snapshot
from tui_lake.training.run import Run
from tui_lake.training.starting import continued
from tui_lake.worlds.map_text import Rows, write_out

MAX_PINNED = 6


class Holdings:
    def __init__(self) -> None:
        self.run: Run | None = None
        """The present run, once there is anything in it."""
        self.replaced: Run | None = None
        self.pinned: dict[Run, Portrait] = {}
        self.drawing: Rows | None = None
        """A lake from the editor that is in no file yet."""
        self.draft: Config | None = None
        self._edited = False
        self._saved: list[tuple[Snapshot, int]] = []
        self._shelf = Shelf()
        self._shelved: tuple[object, ...] = ()
        self._checkpointer = Checkpointer(self.keep)
        self._can_keep = True

    def take_draft(self, draft: Config) -> None:
        self._edited |= self.draft is not None and draft != self.draft
        self.draft = draft

    def take_run(self, run: Run | None) -> None:
        if self.run and run and self.run.origin is not run.origin:
            self.replaced = self.run
        self.run = run

    def pin(self, run: Run) -> None:
        if any(_is_same(run, other) for other in self.pinned):
            return
        if len(self.pinned) >= MAX_PINNED:
            raise InputError(f"At most {MAX_PINNED} runs can be pinned. Unpin one first.")
        copy = continued(run)
        self.pinned[copy] = Portrait.of(copy)

    def unpin(self) -> None:
        if not self.pinned:
            raise InputError("No run is pinned.")
        self.replaced = self.pinned.popitem()[0]

    def other_pinned(self) -> dict[Run, Portrait]:
        pins = self.pinned.items()
        return {run: each for run, each in pins if not (self.run and _is_same(run, self.run))}

    def save(self, run: Run, path: Path) -> None:
        run.save(path)
        self.note_saved(run)

    def note_saved(self, run: Run) -> None:
        self._saved.append((run.origin, run.steps))
        if run.world.recipe.rows == self.drawing:
            self.drawing = None

    def unsaved_runs(self) -> list[Run]:
        return [
            run
            for run in (*self.other_pinned(), self.run)
            if run and not any(o is run.origin and steps == run.steps for o, steps in self._saved)
        ]

    def save_all(self) -> list[Path]:
        paths = []
        for run in self.unsaved_runs():
            paths.append(fresh_path(f"{run.world.title} {run.method}", ".npz"))
            self.save(run, paths[-1])
        if self.drawing:
            paths.append(fresh_path("lake", ".txt"))
            write_text(paths[-1], write_out(self.drawing))
        return paths

    def keep(self) -> None:
        """Put the run, the pinned runs and the form where the next launch will find them."""
        state = (self.draft, self.run, self.run and self.run.steps, tuple(self.pinned))
        worth_it = self.run or self.pinned or self._edited
        if self.draft is not None and worth_it and state != self._shelved:
            run = None if state[1:3] == self._shelved[1:3] else self.run
            pinned = None if state[3:] == self._shelved[3:] else list(self.pinned)
            self._shelf.keep(self.draft, run, pinned)
            self._shelved = state

    def keep_in_passing(self, *, changing: bool) -> None:
        """In case of `kill -9`: at once if the run is at rest, and otherwise now and then."""
        if not self._can_keep or not (self.unsaved_runs() or self.drawing):
            return
        try:
            if changing:
                self._checkpointer.save_if_due()
            else:
                self.keep()
        except LakeError:
            self._can_keep = False  # Once is enough to say so.
            raise

    def take_over(self, shelf: Shelf, named_env: str | None) -> tuple[Config, Run | None]:
        """What an app that died left behind."""
        draft = shelf.draft(named_env)
        named = {"env": named_env} if named_env == draft.env else {}
        run = load(shelf.run_path, **named) if shelf.run_path.exists() else None
        for path in shelf.pinned_paths:
            self.pin(load(path, **named))
        self._shelf.clear()
        self._shelf, self._shelved = shelf, ()
        return draft, run

    def discard(self) -> None:
        """The user has quit on purpose."""
        self.draft = None
        self._shelf.clear()

    def close(self) -> None:
        try:
            self.keep()
        finally:
            self._shelf.release()


def _is_same(run: Run, other: Run) -> bool:
    return run.origin is other.origin and run.steps == other.steps
