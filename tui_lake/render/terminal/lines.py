"""Arranging lines of text: wrapped, side by side, or in the middle of a space."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

_MEASURER = Console()
_LABEL = re.compile(r" +|\S+  +")
_NOTHING = Text()


def wrapped(lines: Iterable[Text], width: int) -> list[Text]:
    """Break long lines between words. What follows an indent or a label stays in line with it."""
    result: list[Text] = []
    for line in lines:
        if line.cell_len <= width and "\n" not in line.plain:
            result.append(line)
            continue
        label = _LABEL.match(line.plain)
        margin = min(label.end() if label else 0, width // 2)
        first, *rest = line[margin:].wrap(_MEASURER, max(width - margin, 1), overflow="fold")
        result += [line[:margin] + first, *(Text(" " * margin) + piece for piece in rest)]
    return result


def beside(left: Sequence[Text], width: int, right: Sequence[Text]) -> list[Text]:
    """Two columns, the first padded to a width."""
    return [
        _joined(_Same(a), width, _Same(b)) for a, b in zip_longest(left, right, fillvalue=_NOTHING)
    ]


def padded(lines: Sequence[Text], height: int) -> list[Text]:
    return [*lines[: max(height, 0)], *[_NOTHING] * (height - len(lines))]


def centred(lines: Sequence[Text], width: int, height: int = 0) -> list[Text]:
    """As one block. With a `height`, exactly so many lines."""
    margin = (width - max((line.cell_len for line in lines), default=0)) // 2
    moved = beside([], margin, lines) if margin > 0 else list(lines)
    return padded([_NOTHING] * ((height - len(lines)) // 2) + moved, height) if height else moved


def first_that_fits(width: int, *choices: Text) -> Text:
    """Or else the last, cut short."""
    line = next((each for each in choices if each.cell_len <= width), choices[-1]).copy()
    line.truncate(max(width, 1), overflow="ellipsis")
    return line


class _Same:
    """A line that is known by its identity, so that unchanged lines stay the same objects."""

    def __init__(self, line: Text) -> None:
        self.line = line

    def __hash__(self) -> int:
        return id(self.line)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.line is self.line


@lru_cache(maxsize=1024)
def _joined(left: _Same, width: int, right: _Same) -> Text:
    first = left.line.copy()
    first.truncate(max(width, 0))
    return Text.assemble(first, " " * (width - first.cell_len), right.line)
