"""How this package uses Numba: inlined kernels, and entry points with a safe disk cache."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Compiled code never allocates, so it can do without Numba's reference counting (`_nrt`),
# which would cost more than the learning itself.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Let compiled code call this function. It is inlined there and stays plain Python here."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def compiled(function: Function, variant: str = "") -> Function:
    """Compile a function on its first call, to run without the GIL, and keep it on disk.

    Numba names cache files after the function and notices edits to that function's file alone.
    Putting a digest of all kernel sources in the name means stale code is never found, and
    giving each `variant` its own name means two processes never fight over one index.
    """
    function.__qualname__ = f"{function.__name__}_{variant}_{source_digest()}"
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    try:
        dispatcher.enable_caching()
    except RuntimeError:  # Nowhere to write: compile in each process instead.
        return cast(Function, dispatcher)

    def call(*arguments: Any) -> Any:
        try:
            return dispatcher(*arguments)
        except OSError:  # The disk is full. The code is compiled by now; only saving it failed.
            return dispatcher(*arguments)

    return cast(Function, call)


@cache
def source_digest() -> str:
    package = Path(__file__).parent
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for folder in ("worlds", "agents", "analysis", "training"):
        for source in sorted((package / folder).rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:12]
