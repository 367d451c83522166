"""Reading a pickle without running anything in it, and writing one that any NumPy reads.

The few names that a pickled table needs are answered with inert stand-ins, so not even NumPy's own
rebuilding functions get to see the file's arguments. Any other name is refused.
"""

import io
import pickle
import pickletools
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_lake.errors import InputError
from tui_lake.storage.other_formats import PICKLED_FRAME


class _Dtype:
    def __init__(self, code: str, *_: Any) -> None:
        if not re.fullmatch(r"[biufU]\d{1,2}", code):
            kind = "Python objects (object dtype)" if code.startswith("O") else f"type {code[:20]}"
            raise InputError(
                f"it holds an array of {kind}; only arrays of numbers or text are read. Pickle "
                "its .tolist() instead."
            )
        self.dtype = np.dtype(code)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[1] in ("<", ">"):
            self.dtype = self.dtype.newbyteorder(state[1])


class PickledArray:
    """Stands where an array did. `numpy.asarray` gives the array."""

    def __init__(self, *_: Any) -> None:
        self.array: NDArray[Any] = np.zeros(0)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        shape, dtype, fortran, data = state[-4:]
        self.array = _from_buffer(data, dtype, shape, "F" if fortran else "C")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.array, dtype)


def _from_buffer(data: Any, dtype: _Dtype, shape: Any, order: Any) -> NDArray[Any]:
    array: NDArray[Any] = np.frombuffer(_bytes(data), dtype.dtype).reshape(shape, order=order)
    return array


def _scalar(dtype: _Dtype, data: Any) -> Any:
    return _from_buffer(data, dtype, (), "C").item()


def _bytes(data: Any = b"", *_: Any) -> bytes:
    return data.encode("latin-1") if isinstance(data, str) else bytes(memoryview(data))


def _nothing(*_: Any) -> None:
    """For a `defaultdict`'s factory, which is named but never needed."""


_STAND_INS: dict[str, Callable[..., Any]] = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": _nothing,
    "numpy.core.multiarray._reconstruct": PickledArray,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _from_buffer,
    "_codecs.encode": _bytes,
    "builtins.bytes": _bytes,
    "builtins.bytearray": _bytes,
    "collections.defaultdict": lambda *_: {},
    "collections.OrderedDict": lambda: {},
    **{
        f"builtins.{name}": _nothing
        for name in ("int", "long", "float", "list", "dict", "set", "frozenset", "range", "xrange")
    },
}


class _TableUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        module = module.replace("numpy._core", "numpy.core").replace("__builtin__", "builtins")
        if module.partition(".")[0] == "pandas":
            raise InputError(PICKLED_FRAME)
        if f"{module}.{name}" not in _STAND_INS:
            raise InputError(
                f"it asks for {module[:60]}.{name[:60]}, and loading that could run code. "
                "Only arrays, numbers, lists and dicts are read from a pickle."
            )
        return partial(_STAND_INS[f"{module}.{name}"])  # A copy, as a pickle can set attributes.


def unpickle(content: bytes) -> Any:
    # A first pass finds a cut-off file, and lengths and indices that would claim gigabytes.
    for opcode, argument, _ in pickletools.genops(content):
        if opcode.name.endswith("PUT") and (argument or 0) > len(content):
            raise ValueError("an index is out of range")
    try:
        return _TableUnpickler(io.BytesIO(content), encoding="latin-1").load()
    except (pickle.UnpicklingError, AttributeError) as error:
        raise ValueError(str(error)) from error


def portable_pickle(content: Any) -> bytes:
    """NumPy 2 still answers to `numpy.core` in a pickle, but NumPy 1.24 has no `numpy._core`.

    Protocol 3 is the last to spell a name as plain lines, with no length to keep in step.
    """
    name = b"cnumpy%s.multiarray\n_reconstruct\n"
    return pickle.dumps(content, 3).replace(name % b"._core", name % b".core", 1)
