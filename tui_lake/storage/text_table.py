"""Reading a table from CSV, `numpy.savetxt` output or a printed array."""

import csv
import re
from typing import NamedTuple

import numpy as np

from tui_lake.config.environments import MAX_STATES
from tui_lake.errors import InputError
from tui_lake.storage.foreign_table import ForeignTable, table_of_cells

_NUMBER = re.compile(r"[+-]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
_STATE_LABEL = re.compile(r"[^\W\d]*[ _]?(\d{1,9})(?:[.,]0+)?:?")
_SEPARATORS = (";", "\t", "|", ",", " ")
_MAX_LINES = 8 * MAX_STATES
_MAX_LINE_LENGTH = 25_000


class _Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def n_numbers(self) -> int:
        return sum(bool(_NUMBER.fullmatch(cell)) for cell in self.cells)

    @property
    def is_data(self) -> bool:
        return self.n_numbers >= 2 and 2 * self.n_numbers >= sum(map(bool, self.cells))


def parse_table(text: str) -> ForeignTable:
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise InputError(f"it has over {_MAX_LINES:,} lines; the limit is {MAX_STATES:,} states.")
    raw = text.replace("−", "-").replace("\xa0", " ").splitlines()
    if max(map(len, raw), default=0) > _MAX_LINE_LENGTH:
        raise InputError(f"it has a line of over {_MAX_LINE_LENGTH:,} characters.")
    lines = _split(raw, _separator(raw))
    data_at = [at for at, line in enumerate(lines) if line.is_data]
    if not data_at:
        raise InputError("it holds no table of numbers.")
    first, last = data_at[0], data_at[-1]
    if _counts_actions(lines[first]) and first < last:
        first += 1
    header = lines[first - 1].cells if first else []
    body = [line for line in lines[first : last + 1] if line.cells != header]
    return _read_body(body, header)


def _separator(raw: list[str]) -> str:
    """The one that turns most of the lines into nothing but numbers."""
    sample = [line for line in raw if line.strip()][:200]

    def merit(separator: str) -> int:
        return sum(line.is_data for line in _split(sample, separator))

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    # "0,5;0,25" splits at commas too, so a comma must be clearly better to be believed.
    return next(key for key, found in merits.items() if found >= 0.8 * max(merits.values()))


def _split(raw: list[str], separator: str) -> list[_Line]:
    lines = []
    for number, line in enumerate(raw, 1):
        line = re.sub(r"^.*array\(|[\[\]]\)?", "", line).lstrip("#")
        try:
            cells = (
                line.split() if separator == " " else next(csv.reader([line], delimiter=separator))
            )
        except csv.Error as error:
            raise InputError(f"line {number} cannot be read: {error}.") from error
        cells = [cell.strip().strip('"') for cell in cells]
        if any(cell.strip("-: ") for cell in cells):
            lines.append(_Line(number, cells))
    return lines


def _counts_actions(line: _Line) -> bool:
    """A header such as pandas writes: 0,1,2,3."""
    numbers = [cell for cell in line.cells if _NUMBER.fullmatch(cell)]
    return numbers == [str(action) for action in range(len(numbers))]


def _read_body(body: list[_Line], header: list[str]) -> ForeignTable:
    width = max(len(line.cells) for line in body)
    if width > 1000:
        raise InputError(f"it has a line of {width:,} values, which fits no world.")
    columns = {
        at: cells
        for at in range(width)
        if any(cells := [line.cells[at] if at < len(line.cells) else "" for line in body])
    }
    # The state column comes first, unless another one plainly counts the rows.
    counting = [
        at for at in columns if sorted(_state_column(columns[at]) or []) == list(range(len(body)))
    ]
    label_at = min(counting or columns)
    states = _state_column(columns[label_at])
    if states is not None and len(set(states)) < len(states):
        if table := _as_cells(states, list(columns.values()), body):
            return table
        states = None
    if states is not None:
        del columns[label_at]
    # A column of words, such as the best action's name, is not part of the table.
    columns = {at: cells for at, cells in columns.items() if any(map(_NUMBER.fullmatch, cells))}
    if not columns:
        raise InputError("it holds no table of numbers.")
    rows = np.array([_values(cells, body) for cells in columns.values()]).T
    shift = len(header) - width if len(header) == len(columns) < width else 0
    names = [header[at + shift] for at in columns if 0 <= at + shift < len(header)]
    return ForeignTable(rows, None if states is None else [(state,) for state in states], names)


def _state_column(cells: list[str]) -> list[int] | None:
    labels = [_STATE_LABEL.fullmatch(cell) for cell in cells]
    if all(labels):
        return [int(label[1]) for label in labels if label]
    counting = [float(cell.replace(",", ".")) for cell in cells if _NUMBER.fullmatch(cell)]
    return list(range(len(cells))) if counting == list(range(len(cells))) else None


def _as_cells(
    states: list[int], columns: list[list[str]], body: list[_Line]
) -> ForeignTable | None:
    """The long form: state, action and value on each line."""
    actions = _state_column(columns[1]) if len(columns) == 3 else None
    if actions is None or len(set(zip(states, actions, strict=True))) < len(states):
        return None
    cells = zip(states, actions, _values(columns[2], body), strict=True)
    return table_of_cells([((state,), action, value) for state, action, value in cells])


def _values(cells: list[str], body: list[_Line]) -> list[float]:
    dotted = any("." in cell for cell in cells)
    for cell, line in zip(cells, body, strict=True):
        if not cell:
            raise InputError(f"line {line.number} is missing a value; the file may be incomplete.")
        if not _NUMBER.fullmatch(cell):
            raise InputError(f"{cell[:40]!r} on line {line.number} is not a number.")
        if dotted and "," in cell:
            raise InputError(
                f"{cell!r} on line {line.number} has a comma where other numbers have a point. "
                "Use one decimal mark, and no thousands separator."
            )
    return [float(cell.replace(",", ".")) for cell in cells]
