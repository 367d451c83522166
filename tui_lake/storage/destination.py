"""Where a command's result goes, so that it never takes the place of other work unasked."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING

from tui_lake.errors import InputError

if TYPE_CHECKING:
    from tui_lake.training.run import Run

_OTHER_FORMATS = (
    *(".npy", ".csv", ".tsv", ".txt", ".json", ".toml", ".yaml", ".xlsx", ".pkl", ".pickle"),
    *(".png", ".jpg", ".jpeg", ".svg", ".gif", ".pdf"),
)


def check_run_name(path: Path) -> None:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(
            f"A run is saved as .npz, not {path.suffix}. For a table or a figure, save the run "
            "and use `tui-lake export`."
        )


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Keep other commands from writing to this path meanwhile."""
    from filelock import FileLock, Timeout
    from platformdirs import user_state_path

    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]
    lock = user_state_path("tui-lake") / "claims" / name
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(lock, blocking=False))
            held.callback(_remove, lock)
        except Timeout as error:
            raise InputError(f"Another command is writing {path}. Choose another name.") from error
        except OSError:
            pass  # With no state folder, `Destination` still steps aside for a file that appears.
        yield


class Destination:
    """The file for a run in training, which is saved there again and again.

    An unfinished run goes beside a file that holds another run, and takes its place only on
    finishing. If someone else writes to the path meanwhile, the run stays beside it for good.
    """

    def __init__(self, path: Path, *, holds_this_run: bool = False) -> None:
        self.wanted = self.path = path
        """`path` is where the run went last."""
        self._beside = path.with_stem(f"{path.stem[:100]}-{token_hex(3)}")
        self._found = _identity(path)
        self._holds_another = self._found is not None and not holds_this_run

    def save(self, run: "Run") -> None:
        from tui_lake.storage.run_file import write_run  # It loads Numba.

        is_taken = _identity(self.wanted) not in (self._found, None)
        if is_taken or (self._holds_another and not run.finished):
            write_run(run, self._beside)
            self.path = self._beside
            return
        write_run(run, self.wanted)
        if self.path == self._beside:
            _remove(self._beside)
        self.path, self._found, self._holds_another = self.wanted, _identity(self.wanted), False


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns
    return None


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
