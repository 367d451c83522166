"""Writing a file so that it is either whole or as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from time import time
from typing import BinaryIO

from tui_lake.errors import InputError, LakeError

_ABANDONED_SECONDS = 600


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))  # Write through a link, not over it.
    draft = target.with_name(f".{token_hex(6)}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device.")
        target.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned_drafts(target.parent)
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise LakeError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _clear_abandoned_drafts(folder: Path) -> None:
    """A process that is killed as it writes leaves its draft behind."""
    for draft in folder.glob(f".{'[0-9a-f]' * 12}.part"):
        with suppress(OSError):
            if time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def write_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())
