"""What a function depends on. The compiler takes all of it in, as it is at that moment."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

_LIBRARIES = frozenset({*sys.stdlib_module_names, "numpy", "numba", "scipy"}) - {"__main__"}


def is_library(thing: ModuleType | FunctionType) -> bool:
    name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
    return name.partition(".")[0] in _LIBRARIES


def parts_of(whole: object) -> Iterator[Any]:
    """It and all that it refers to, short of what is inside libraries, in a repeatable order."""
    waiting, seen = [whole], dict[int, object]()
    while waiting:
        part = waiting.pop()
        inner = [] if id(part) in seen else _inside(part)
        if inner:
            seen[id(part)] = part
        waiting += inner
        yield part


def fingerprint(whole: object) -> str:
    """Changes with the code or any value that it reads, but not with comments or file names."""
    digest = sha256()
    for part in parts_of(whole):
        digest.update(repr(_essence(part)).encode())
    return digest.hexdigest()[:16]


def _inside(part: Any) -> list[Any]:
    if isinstance(part, FunctionType) and not is_library(part):
        names = _names_in(part.__code__)
        used = [part.__globals__[name] for name in names if name in part.__globals__]
        used += [cell.cell_contents for cell in part.__closure__ or ()]
        for each in used:  # It grows, so that `package.module.function` is followed too.
            if isinstance(each, ModuleType) or (isinstance(each, type) and each is not type):
                members = (vars(each)[name] for name in names if name in vars(each))
                used += [new for new in members if not any(new is old for old in used)]
        return [part.__code__, part.__defaults__, *used]
    if isinstance(part, CodeType):
        return list(part.co_consts)
    if isinstance(part, Mapping):
        return list(part.items())
    if is_dataclass(part) and not isinstance(part, type):
        return list(vars(part).values())
    return list(part) if isinstance(part, tuple | list) else []


def _names_in(code: CodeType) -> list[str]:
    nested = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in nested for name in _names_in(each))]


def _essence(part: Any) -> object:
    if isinstance(part, CodeType):
        return part.co_code, part.co_names
    if isinstance(part, str | bytes | int | float | complex | None):
        return part
    if isinstance(part, type | ModuleType) or callable(part):
        return getattr(part, "__name__", type(part)), getattr(part, "_fields", None)
    if hasattr(part, "tobytes"):
        return str(part.dtype), part.shape, sha256(part.tobytes()).digest()
    if isinstance(part, frozenset | set):
        return sorted(map(repr, part))
    return type(part).__name__, len(part) if isinstance(part, tuple | list) else None
