"""Compiled code on disk. Whatever happens to the files, the only cost is compiling again.

Numba trusts its files: a cut-off one raises, and a changed byte is run as machine code.
These classes extend private ones of Numba's, which is one reason why its version is capped.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

OWN = "own"
"""How the variant of a user's code begins."""
_OWN_FILES = 40
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class CodeCache(FunctionCache):  # type: ignore[misc]
    """Raises RuntimeError if there is nowhere to write."""

    def __init__(self, function: Callable[..., Any], variant: str) -> None:
        # Numba names the files after the function and notices edits to that function's file alone.
        # With a digest of all kernel sources in the name, stale code is never found.
        function.__qualname__ = f"{function.__name__}_{variant}_{_digest()}"
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, None)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba would add a pickle of the closure, which the variant has made needless.
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(ImportError):  # The same code of a user's, from a file of another name.
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):  # A full disk, say.
            _prune(Path(self.cache_path))
            super().save_overload(signature, code)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """An index and its data files, each of which counts as absent unless its checksum is right."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (key, data))

    def load(self, key: Any) -> Any:
        # Two processes that add to one index at once can give their code the same file.
        saved_key, data = super().load(key) or (None, None)
        return data if saved_key == key else None

    def _save_index(self, overloads: dict[Any, str]) -> None:
        self._save_data(self._index_name, overloads)

    def _load_index(self) -> dict[Any, str]:
        return self._load_data(self._index_name) or {}

    def _save_data(self, name: str, data: Any) -> None:
        content = self._dump(data)
        with self._open_for_write(self._data_path(name)) as file:
            file.write(content + _checksum(name, content))

    def _load_data(self, name: str) -> Any:
        try:
            whole = Path(self._data_path(name)).read_bytes()
        except OSError:
            return None
        content, checksum = whole[:-_CHECKSUM_BYTES], whole[-_CHECKSUM_BYTES:]
        return pickle.loads(content) if checksum == _checksum(name, content) else None


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def _prune(folder: Path) -> None:
    """Delete what other sources compiled to before ours were installed or last edited.

    Anything later is from another installation that shares the folder and is still in use.
    """
    stats = [source.stat() for source in (*_sources(), Path(numba.__file__))]
    installed = max(max(stat.st_mtime, stat.st_ctime) for stat in stats)
    for path in folder.glob("*.nb[ic]*"):
        with suppress(OSError):  # Another process got there first.
            if _digest() not in path.name and path.stat().st_mtime <= installed:
                path.unlink()
    with suppress(OSError):  # Each edit of a user's learner leaves two more files.
        own = sorted(folder.glob(f"*_{OWN}_*.nb[ic]"), key=lambda path: path.stat().st_mtime)
        for path in own[:-_OWN_FILES]:
            path.unlink()


def _sources() -> list[Path]:
    package = Path(__file__).parent
    folders = ("worlds", "rule", "learners", "analysis", "training")
    kernels = [source for folder in folders for source in sorted((package / folder).rglob("*.py"))]
    return [package / "compiling.py", package / "casts.py", Path(__file__), *kernels]


@cache
def _digest() -> str:
    content = b"".join(source.read_bytes() for source in _sources())
    return hashlib.sha256(numba.__version__.encode() + content).hexdigest()[:12]
