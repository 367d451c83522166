"""Arithmetic that means the same in compiled code as in Python. `compiling.py` has the rest."""

from typing import Any


def as_int(number: Any) -> int:
    """A signed 64-bit integer. Compiled, two unsigned ones would wrap or turn into a float."""
    return int(number)


def as_bits(number: Any) -> Any:
    """An unsigned 64-bit integer, whose arithmetic wraps around."""
    from numpy import uint64  # Learners are read for `--help` too, which does without NumPy.

    return uint64(number)


def power(base: float, exponent: int) -> float:
    """By squaring, as Numba does `**`. Python's own rounds differently in the last bit."""
    result = 1.0
    while exponent:
        if exponent & 1:
            result *= base
        base, exponent = base * base, exponent >> 1
    return result
