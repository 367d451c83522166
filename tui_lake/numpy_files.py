"""Reading NumPy's formats with a look at each array's size before making room for it."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from numpy.lib import format as npy
from numpy.typing import NDArray

from tui_lake.errors import InputError

_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, TypeError, LookupError, OverflowError, SyntaxError, TokenError),
)


def read_array(file: IO[bytes], max_bytes: int) -> NDArray[Any]:
    old_style = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old_style else npy.read_array_header_2_0)(file)
    if dtype.hasobject:
        raise InputError("it holds Python objects, not numbers, and loading those could run code.")
    if prod(shape) * dtype.itemsize > max_bytes:
        raise InputError(f"it holds an array of shape {shape}, which is past the size limit.")
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)


def read_member(archive: ZipFile, name: str, max_bytes: int) -> NDArray[Any]:
    if f"{name}.npy" not in archive.namelist():
        raise InputError(f"it is damaged: {name} is missing.")
    with archive.open(f"{name}.npy") as file:
        return read_array(file, max_bytes)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in any complaint about it, and call damage damage."""
    try:
        yield
    except InputError as error:
        if str(path) in str(error):
            raise
        raise InputError(f"Cannot open {path}: {error}") from error
    except _DAMAGE as error:
        raise InputError(
            f"Cannot open {path}: the file is incomplete or damaged ({str(error)[:80]})."
        ) from error
