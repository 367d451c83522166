"""Numba's account of why a user's learner does not compile, cut down to the line and the reason."""

import dis
import os
import re
from collections.abc import Iterator
from types import CodeType

from tui_lake.config.own_learners import at_line, is_users
from tui_lake.reading_code import parts_of
from tui_lake.text import clipped

_PLACE = re.compile(r'File "([^"\n]+)", line (\d+)|during: [^\n]*? at ([^\n]+?) \((\d+)\)', re.I)
_REASONS = {
    r"NameError: name '(\w+)' is not defined": "{0} is not defined.",
    r"Untyped global name '(\w+)'": "{0} is not a number, an array or a plain function.",
    r"Unknown attribute 'next_value'": "learn must return what move_toward gives, or nothing.",
    r"Unknown attribute '(\w+)' of type Record": "{0} is not among what the learner declares.",
    r"Unknown attribute '(\w+)' of type (\w+)": "{1} has no {0}.",
    r"Cannot modify readonly|setitem\(readonly": (
        "That array is read-only. Change the table with set_value(agent, state, action, value), "
        "and keep other arrays in the learner's memory."
    ),
    r"[gs]etitem\([^\n]*?C\), (?:\w*Tuple\((?:int64, |Literal\S+ )*)?float": (
        "An index must be a whole number."
    ),
    r"setitem\([^\n]*, array\(float64, 1d, C\)\)": (
        "That is an array, not a number. For alpha, call learning_rate(agent, s, a)."
    ),
    r">>> and_\([^\n]*4294967295": "choose must return an action, which is a whole number.",
    r"missing a required argument: '(\w+)'": "A call lacks its argument {0}.",
    r"too many positional arguments": "A call has too many arguments.",
    r"Can't unify return type": "It returns different kinds of thing in different places.",
    r"Cannot unify [^\n]* for '(\w+)": "{0} holds different kinds of thing in different places.",
    r">>> (\w+)\((?!Agent)([^\n]{0,80})\)\n": "Numba cannot compile {0}({1}).",
}


def explain(error: Exception, code: object) -> str:
    text = re.sub(r"\x1b\[[\d;]*m", "", f"{type(error).__name__}: {error}")
    # The innermost failure, which is the cause, is told first.
    places = ((os.path.realpath(a or c), b or d) for a, b, c, d in _PLACE.findall(text))
    theirs = next(((file, int(line)) for file, line in places if is_users(file)), None)
    if undefined := re.search(r"name '(\w+)' is not defined", text):  # For this it gives no place.
        theirs = next(_uses_of(undefined[1], code), None)
    matches = ((re.search(pattern, text), words) for pattern, words in _REASONS.items())
    reason = next((words.format(*found.groups()) for found, words in matches if found), "")
    return at_line(*theirs, reason or _gist(text)) if theirs else reason or _gist(text)


def _uses_of(name: str, code: object) -> Iterator[tuple[str, int]]:
    for part in parts_of(code):
        for each in dis.get_instructions(part) if isinstance(part, CodeType) else ():
            if (each.opname, each.argval) == ("LOAD_GLOBAL", name) and each.positions:
                yield part.co_filename, each.positions.lineno or 1


def _gist(text: str) -> str:
    said = re.findall(r"(?:Error: |frontend\)\n)\s*(?!Failed in|No implementation)(\S[^\n]*)", text)
    return clipped(f"Numba says: {said[-1] if said else text.splitlines()[0]}", 200)
