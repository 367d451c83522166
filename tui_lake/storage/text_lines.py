"""Splitting a text into cells, and finding the lines that are a table's rows."""

import csv
import re
from collections.abc import Callable
from statistics import median_low
from typing import NamedTuple

from tui_lake.config.limits import MAX_STATES
from tui_lake.errors import InputError
from tui_lake.storage.action_names import actions_in, is_count
from tui_lake.text import count

NUMBER = re.compile(
    r"[+-]?((\d+([.,]\d*)?|[.,]\d+|\d{1,3}([.,]\d{3})+([.,]\d*)?)(e[+-]?\d+)?|nan|inf(inity)?)",
    re.IGNORECASE,
)
STATE_LABEL = re.compile(r"[^\W\d]*[ _]?(\d{1,9})(?:[.,]0+)?:?")
_SEPARATORS = (";", "\t", "|", ",", " ")
_MAX_LINES = 8 * MAX_STATES
_MAX_LINE_LENGTH = 25_000
_LONG_LINE = f"it has a line of over {_MAX_LINE_LENGTH:,} characters."
_QUICKLY_READ = 2**20


class Line(NamedTuple):
    number: int
    text: str
    cells: list[str]

    @property
    def numbers(self) -> list[str]:
        return list(filter(NUMBER.fullmatch, self.cells))

    @property
    def is_data(self) -> bool:
        n_numbers = len(self.numbers)
        return n_numbers >= 2 and 2 * n_numbers >= sum(map(bool, self.cells))


class Page(NamedTuple):
    above: list[Line]
    body: list[Line]
    below: list[Line]
    separator: str


def refuse_oversized(text: str, largest: Callable[[], tuple[int, int]]) -> None:
    """Judge a long text by a sample: splitting it all takes forty times its size in memory.

    `largest` gives the most states and actions that its table could have.
    """
    if len(text) < _QUICKLY_READ:
        return
    ending = max("\n\r", key=text.count)
    middle = len(text) // 2
    sample = text[middle : middle + 3 * _MAX_LINE_LENGTH].split(ending)[1:-1][:200]
    if not sample:
        raise InputError(_LONG_LINE)
    lines = _split(sample, _separator(sample)) if "".join(sample).strip() else []
    if not lines:
        return
    height = text.count(ending) * len(lines) // len(sample)
    width = median_low(len(line.numbers) for line in lines)
    states, actions = largest()
    # Generous, for labels and remarks. A table may also lie on its side, or have a line a value.
    room = [(states, actions), (actions, states)]
    columns = list(zip(*(line.cells for line in lines), strict=False))
    if width <= 3 and any(len(set(column)) <= len(lines) // 2 for column in columns[:2]):
        room.append((states * actions, 3))
    if not any(height <= 2 * down + 1000 and width <= across + 10 for down, across in room):
        raise InputError(
            f"it has about {height:,} lines of {count(width, 'number')}, far more than a table of "
            f"{states:,} states and {actions} actions. If it is a larger world's table, name that "
            "with --map or --env."
        )


def read_page(text: str) -> Page:
    """A line that could be a row goes in the body, where it is either read or refused."""
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise InputError(f"it has over {_MAX_LINES:,} lines; the limit is {MAX_STATES:,} states.")
    raw = text.replace("−", "-").replace("\xa0", " ").splitlines()
    if max(map(len, raw), default=0) > _MAX_LINE_LENGTH:
        raise InputError(_LONG_LINE)
    separator = _separator(raw)
    lines = _split(raw, separator)
    data = [line for line in lines if line.is_data and not line.text.startswith("#")]
    if not data:
        raise InputError("it holds no table of numbers.")
    numbered = data.pop(0) if len(data) > 1 and _numbers_columns(data[0], data[1:]) else None
    start = lines.index(numbered) + 1 if numbered else 0
    first, last = lines.index(data[0]), lines.index(data[-1])
    first = next((at for at in range(start, first) if _could_be_row(lines[at], data[0])), first)
    last = max(
        [last] + [at for at in range(last, len(lines)) if _could_be_row(lines[at], data[-1])]
    )

    header = lines[first - 1].cells if first else []
    body = [
        line
        for line in lines[first : last + 1]
        if line.cells != header and (not line.text.startswith("#") or _could_be_row(line, data[0]))
    ]
    return Page(lines[:first], body, lines[last + 1 :], separator)


def _separator(raw: list[str]) -> str:
    """The one that turns most of the lines into nothing but numbers."""
    sample = [line for line in raw if line.strip()][:200]

    def merit(separator: str) -> int:
        return sum(line.is_data for line in _split(sample, separator))

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    # "0,5;0,25" splits at commas too, so a comma must be clearly better to be believed.
    return next(key for key, found in merits.items() if found >= 0.8 * max(merits.values()))


def _split(raw: list[str], separator: str) -> list[Line]:
    lines = []
    for number, text in enumerate(raw, 1):
        line = re.sub(r"^.*array\(|[\[\]]\)?", "", text).lstrip("#")
        try:
            cells = (
                line.split() if separator == " " else next(csv.reader([line], delimiter=separator))
            )
        except csv.Error as error:
            raise InputError(f"line {number} cannot be read: {error}.") from error
        cells = [cell.strip().strip('"') for cell in cells]
        if any(cell.strip("-=+: ") for cell in cells):
            lines.append(Line(number, text.strip(), cells))
    return lines


def _numbers_columns(line: Line, rest: list[Line]) -> bool:
    """Whether the first line of numbers is a header such as pandas writes: 0,1,2,3."""
    if not all(cell.isdecimal() and len(cell) < 9 for cell in line.numbers):
        return False
    numbers = [int(cell) for cell in line.numbers]
    labels = [each.cells[0] for each in (line, *rest)]
    if len(line.cells) != len(rest[0].cells) or len(numbers) < len(rest[0].numbers):
        return is_count(numbers) or len(set(numbers)) == len(numbers) > len(rest)
    if all(map(STATE_LABEL.fullmatch, labels)) and len(set(labels)) == len(labels):
        return False  # It has a state's number of its own.
    has_fractions = not all(cell.lstrip("-").isdecimal() for each in rest for cell in each.numbers)
    return is_count(numbers) and (has_fractions or numbers == list(range(len(numbers))))


def _could_be_row(line: Line, neighbour: Line) -> bool:
    """As opposed to a title, a header or a footnote. It may be cut short or full of mistakes."""
    words = re.findall(r"[^\s;|\"\[\]#]+", re.sub(r",(?!\d+[;\t])", " ", line.text))
    numbers = [word for word in words if NUMBER.fullmatch(word)]
    if not words or len(actions_in(line.text)) > 1:
        return False
    if line.text.startswith("#"):
        is_header = numbers == [str(at) for at in range(len(numbers))]
        return len(words) == len(numbers) == len(neighbour.numbers) and not is_header
    ours, theirs = (STATE_LABEL.fullmatch(text) for text in (words[0], neighbour.cells[0]))
    step = 1 if line.number > neighbour.number else -1
    if ours and theirs and int(ours[1]) == int(theirs[1]) + step:
        return True
    if not NUMBER.fullmatch(words[0]):
        return len(numbers) >= len(neighbour.numbers) - 1 > len(words) - len(numbers)
    fills_the_columns = len(line.cells) == len(neighbour.cells) and all(line.cells)
    return fills_the_columns or len(numbers) >= max(2, len(neighbour.numbers) - 1)
