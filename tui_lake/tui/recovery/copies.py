"""Which file holds each of the app's runs, and writing one among the recent runs if none does."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from tui_lake.storage import recent

if TYPE_CHECKING:
    from tui_lake.training.run import Run


class _Copy(NamedTuple):
    path: Path
    steps: int
    is_checkpoint: bool
    """Whether the run's next file takes this one's place."""


class Copies:
    def __init__(self) -> None:
        self._of: WeakKeyDictionary[Run, _Copy] = WeakKeyDictionary()
        self._outdated: set[Path] = set()

    def path_of(self, run: "Run | None") -> Path | None:
        return self._of[run].path if run and run in self._of else None

    def lacks(self, run: "Run") -> bool:
        """Whether there is something in the run that no file holds."""
        if not run.steps and run.source == "trained":
            return False
        copy = self._of.get(run)
        return not (copy and copy.steps == run.steps and os.path.exists(copy.path))  # noqa: PTH110

    def note(self, run: "Run", path: Path, *, is_checkpoint: bool = False) -> None:
        is_being_taught = run.steps == run.origin.position.steps
        under_way = run.steps > 0 and (is_being_taught or not run.finished)
        self._of[run] = _Copy(path.absolute(), run.steps, is_checkpoint and under_way)

    def share(self, run: "Run", other: "Run") -> None:
        if run in self._of:
            self._of[other] = self._of[run]

    def forget(self, path: Path) -> None:
        for run, copy in list(self._of.items()):
            if copy.path == path.absolute():
                del self._of[run]

    def write(self, run: "Run") -> None:
        from tui_lake.storage.run_file import write_run  # It loads Numba.

        if not self.lacks(run):
            return
        earlier, path = self._of.get(run), recent.run_path(run)
        is_new = not os.path.exists(path)  # noqa: PTH110
        write_run(run, path)
        self.note(run, path, is_checkpoint=is_new)
        if earlier and earlier.is_checkpoint:
            self._outdated.add(earlier.path)

    def delete_outdated(self, in_use: set[Path]) -> None:
        for path in self._outdated - in_use:
            with suppress(OSError):
                path.unlink()
        self._outdated.clear()
