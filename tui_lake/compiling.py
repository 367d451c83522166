"""How this package uses Numba: inlined kernels, and entry points with a safe disk cache."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from tui_lake.code_cache import CodeCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Compiled code never allocates, so it can do without Numba's reference counting (`_nrt`),
# which would cost more than the learning itself.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Let compiled code call this function. It is inlined there and stays plain Python here."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


@kernel
def power(base: float, exponent: int) -> float:
    """By squaring, as Numba does `**`. Python's own rounds differently in the last bit."""
    result = 1.0
    while exponent:
        if exponent & 1:
            result *= base
        base, exponent = base * base, exponent >> 1
    return result


def compiled(function: Function, variant: str = "") -> Function:
    """Compile a function on its first call, to run without the GIL, and keep it on disk.

    Closures of one function each need a `variant`, which gives them files of their own.
    """
    if numba.config.DISABLE_JIT:
        return _interpreted(function)
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # Nowhere to write: compile in each process instead.
        dispatcher._cache = CodeCache(function, variant)
    return cast(Function, dispatcher)


def _interpreted(function: Function) -> Function:
    """For a debugger. As in compiled code, integers wrap silently and results are Python's own."""

    def call(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return _plain(function(*arguments))

    return cast(Function, call)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value
