"""A user's own learner: running its file, and standing in for it where the file is not to hand."""

import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module, invalidate_caches
from numbers import Real
from pathlib import Path
from threading import Lock
from traceback import extract_tb
from types import ModuleType
from typing import Any, NamedTuple

from tui_lake.errors import InputError
from tui_lake.reading_code import fingerprint
from tui_lake.rule.learner import Counted, Learner
from tui_lake.text import one_line, read_bytes

_MAX_BYTES = 2**24
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_PACKAGE = str(Path(__file__).parents[1]) + os.sep
_KINDS: dict[type, str] = {
    str: "text",
    Mapping: "a dict",
    tuple: "a tuple",
    Real: "a number or a flag",
}
_CALLED_FROM_PYTHON: dict[str, Callable[[Any], Any]] = {
    "length": int,
    "backups": int,
    "highlight": lambda states: [*map(int, states)],
    "counted": Counted._make,
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OwnLearner(Learner):
    name: str
    """What the user called it by."""
    fingerprint: str
    is_absent: bool = False
    """If so it is only a description, from a stored run, and cannot learn."""

    def __str__(self) -> str:
        return self.name

    def absence(self) -> InputError:
        return InputError(
            "Opening a run never runs code. To train or rewind it, name its learner again: with "
            f"--algorithm {self}, or by typing that in the app's algorithm row."
        )

    def __reduce__(self) -> Any:
        """Another process gets its description. Its code may be nowhere to be found there."""
        plain = {name: value for name, value in vars(self).items() if not callable(value)}
        plain.update(learn=never, is_absent=True)
        return partial(OwnLearner, **plain), ()


def never(*arguments: Any) -> None:
    raise AssertionError("An absent learner's engine takes no steps.")


class _Loaded(NamedTuple):
    learner: OwnLearner
    sources: dict[str, tuple[Path, bytes]]
    """The user's modules that it brought in, by name."""


_loaded: dict[tuple[str, Path], _Loaded] = {}
_lock = Lock()


def names_code(name: str) -> bool:
    return name.lower().endswith(".py") or ":" in name


def was_named(name: str) -> bool:
    """Whether the user has had this process run that code already."""
    return (name, Path.cwd()) in _loaded


def adopt(learner: Learner, name: str = "") -> OwnLearner:
    if isinstance(learner, OwnLearner):
        return learner
    if not isinstance(learner.title, str) or not callable(learner.learn):
        raise InputError('A Learner takes a title and a function: Learner("My rule", learn).')
    parts: dict[str, Any] = vars(learner) | {"title": one_line(learner.title)}
    name = name or parts["title"]
    for part, usual in vars(Learner("", learner.learn)).items():
        kind = next((each for each in _KINDS if isinstance(usual, each)), object)
        if not isinstance(parts[part], kind):
            raise InputError(f"In {name}, {part} must be {_KINDS[kind]}.")
    for part, taken_as in _CALLED_FROM_PYTHON.items():
        parts[part] = parts[part] and _blaming(parts[part], taken_as, f"In {name}, {part} failed.")
    return OwnLearner(**parts, name=name, fingerprint=fingerprint(learner))


def _blaming(function: Any, taken_as: Callable[[Any], Any], words: str) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            return taken_as(function(*arguments))
        except Exception as error:  # It is the user's own code, which can raise anything.
            raise InputError(f"{words} {blame(error)}") from error

    return call


def load_learner(name: str) -> OwnLearner:
    """From `FILE.py` or `module:NAME`. It is run again if it, or what it imports, has changed."""
    with _lock:
        key = name, Path.cwd()
        last = _loaded.get(key)
        if last and all(_content(path) == content for path, content in last.sources.values()):
            return last.learner
        for each in _loaded.values():  # Two learners may share a module, or only its name.
            for module in each.sources:
                sys.modules.pop(module, None)
        before = set(sys.modules)
        try:
            learner = _run(name)
        except BaseException:
            for module in _own_modules(before):
                del sys.modules[module]
            raise
        _loaded[key] = _Loaded(adopt(learner, name), _own_modules(before))
        return _loaded[key].learner


def blame(error: BaseException) -> str:
    """An exception from a user's code, with the last line of theirs that it came through."""
    if isinstance(error, SyntaxError):
        return at_line(error.filename or "", error.lineno or 1, f"{error.msg}.")
    reason = f"{type(error).__name__}: {error}"
    theirs = [frame for frame in extract_tb(error.__traceback__) if is_users(frame.filename)]
    return at_line(theirs[-1].filename, theirs[-1].lineno or 1, reason) if theirs else reason


def at_line(file: str, number: int, reason: str) -> str:
    lines = _content(Path(file)).decode(errors="replace").splitlines()[number - 1 : number]
    code = "".join(f" ({one_line(line)})" for line in lines)
    return f"{Path(file).name}, line {number}{code}: {reason}"


def is_users(file: str) -> bool:
    return not file.startswith((*_INSTALLED, _PACKAGE, "<frozen"))


def _run(name: str) -> Learner:
    is_file = name.lower().endswith(".py")
    path = Path(name).expanduser().resolve()
    source = read_bytes(Path(name).expanduser(), _MAX_BYTES) if is_file else b""
    module_name, _, wanted = (f"_learner_{path.stem}:LEARNER" if is_file else name).rpartition(":")
    try:
        with _importing_from(path.parent if is_file else Path.cwd()):
            if is_file:
                module = sys.modules[module_name] = ModuleType(module_name)
                module.__file__ = str(path)
                exec(compile(source, path, "exec"), vars(module))
            else:
                module = import_module(module_name)
    except (Exception, SystemExit) as error:  # It is the user's own code, which can raise anything.
        raise InputError(f"Cannot load {name}. {blame(error)}") from error
    learner = getattr(module, wanted, None)
    if not isinstance(learner, Learner):
        raise InputError(
            f'{name} has no learner. End it with {wanted} = Learner("My rule", learn).'
        )
    return learner


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """With no bytecode files, which can miss an edit made within the same second."""
    was, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.append(str(folder))
    invalidate_caches()
    try:
        with redirect_stdout(sys.stderr):  # Its prints must not spoil `--json`.
            yield
    finally:
        sys.dont_write_bytecode = was
        sys.path.remove(str(folder))


def _own_modules(before: set[str]) -> dict[str, tuple[Path, bytes]]:
    files = {n: getattr(sys.modules[n], "__file__", None) for n in sys.modules.keys() - before}
    paths = {name: Path(file) for name, file in files.items() if file and is_users(file)}
    return {name: (path, _content(path)) for name, path in paths.items()}


def _content(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""
