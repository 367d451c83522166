"""How this package uses Numba: inlined kernels, and entry points with a safe disk cache."""

from collections import namedtuple
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast
from weakref import WeakSet

import numba
import numpy as np
from numba.core.targetconfig import ConfigStack
from numba.extending import overload

from tui_lake.casts import as_bits, as_int
from tui_lake.code_cache import CodeCache
from tui_lake.reading_code import is_library, parts_of

Function = TypeVar("Function", bound=Callable[..., Any])

# Our compiled code never allocates, so it can do without Numba's reference counting (`_nrt`),
# which would cost more than the learning itself.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

_kernels: WeakSet[Callable[..., Any]] = WeakSet()


def kernel(function: Function) -> Function:
    """Let compiled code call this function, and those defined so far that it calls in turn.

    They are inlined there, and stay plain Python here.
    """
    for part in parts_of(function):
        if isinstance(part, FunctionType) and not is_library(part) and part not in _kernels:
            _inline_as(part, part)
    return function


def _inline_as(function: Callable[..., Any], body: Callable[..., Any]) -> None:
    """Once with bounds checks and once without, since Numba does not pass that choice down."""
    _kernels.add(function)

    def register(checked: bool) -> None:
        def choose(*arguments: Any, **keywords: Any) -> Callable[..., Any] | None:
            return body if bool(ConfigStack().top().boundscheck) == checked else None

        options = {"forceinline": True, "boundscheck": checked, **_OPTIONS}
        options["_nrt"] = not body.__module__.startswith("tui_lake.")  # A user's code may allocate.
        overload(function, jit_options=options, strict=False)(choose)

    register(False)
    register(True)


_inline_as(as_int, lambda number: np.int64(number))
_inline_as(as_bits, lambda number: np.uint64(number))


def compiled(function: Function, variant: str = "", *, checked: bool = False) -> Function:
    """Compile a function on its first call, to run without the GIL, and keep it on disk.

    Closures of one function each need a `variant`, which gives them files of their own.
    If it is `checked`, an index out of range raises IndexError.
    """
    if numba.config.DISABLE_JIT:
        return interpreted(function)
    options = {"nogil": True, "no_cfunc_wrapper": True, "boundscheck": checked, **_OPTIONS}
    dispatcher = numba.njit(**options)(kernel(function))
    with suppress(RuntimeError):  # Nowhere to write: compile in each process instead.
        dispatcher._cache = CodeCache(function, variant)
    return cast(Function, dispatcher)


def for_types_of(function: Function, *arguments: Any) -> Function:
    """A `compiled` function, for arguments of exactly the types that these have.

    Numba looks at the types in every call, which for an `Agent` takes twenty times as long as a
    learner's step. This skips that, so other types are not noticed: the caller must rule them out.
    """
    if not isinstance(function, numba.core.dispatcher.Dispatcher):
        return function
    return cast(Function, function.compile(tuple(map(numba.typeof, arguments))))


def record(**values: Any) -> Any:
    """Values that compiled code can read by name."""
    values = values or {"nothing": 0}  # Numba has no empty named tuple.
    return _record_type(*values)(**values)


@cache
def _record_type(*names: str) -> Any:
    # The disk cache refers to a type by its module and name, and must find this same one there.
    kind = namedtuple(f"Record_{'__'.join(names)}", names, module=__name__)  # type: ignore[misc]
    globals()[kind.__name__] = kind
    return kind


def interpreted(function: Function) -> Function:
    """For a debugger. As in compiled code, integers wrap silently and results are Python's own."""

    def call(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return _plain(function(*arguments))

    return cast(Function, call)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value
