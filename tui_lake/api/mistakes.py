"""Answering Python's callers in Python's terms."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar

from tui_lake.config import SETTINGS
from tui_lake.config.usual_names import meant_by
from tui_lake.errors import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_FLAG = re.compile(r"(?<!\S)--(map|env|actions|bins)\b(?: (\d+))?")


def takes_a_config(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A setting given as a keyword is pointed to `Config`. Type checkers still see the mistake."""
    known = signature(function).parameters

    @wraps(function)
    def checked(*args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        for name in keywords:
            if name not in known:
                setting = name if name in SETTINGS else meant_by(name, SETTINGS)
                hint = f" A setting goes in config, as Config({setting}=...)." if setting else ""
                raise InputError(f"{function.__name__} takes {', '.join(known)}; not {name}.{hint}")
        return function(*args, **keywords)

    return checked


def without_flags(message: str) -> str:
    """A message about a table, with `evaluate`'s arguments in place of the command line's flags."""

    def argument(flag: re.Match[str]) -> str:
        name = flag[1]
        return f"{name}=" if name in ("env", "actions") else f"Config({name}={flag[2] or '...'})"

    return _FLAG.sub(argument, message)
