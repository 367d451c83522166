"""Reading a table from CSV, `numpy.savetxt` output or a printed array."""

import re
from itertools import chain, cycle

import numpy as np

from tui_lake.errors import InputError
from tui_lake.storage.action_names import actions_in, is_action_set, listed_actions
from tui_lake.storage.foreign_table import ForeignTable, State, indices, table_of_cells
from tui_lake.storage.text_lines import NUMBER, STATE_LABEL, Line, Page, read_page
from tui_lake.worlds.model import Floats

_MAX_COLUMNS = 1000


def parse_table(text: str) -> ForeignTable:
    page = read_page(text)
    body = page.body
    width = max(len(line.cells) for line in body)
    if width > _MAX_COLUMNS:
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
    labels, numbers = columns[label_at], _state_column(columns[label_at])
    states: list[State] | None = None if numbers is None else [(number,) for number in numbers]
    if all(re.fullmatch(r"\(\s*\d.*\)", label) for label in labels):
        states = [indices(label) for label in labels]
    if states is not None and len(set(states)) < len(states):
        if table := _long_form(states, list(columns.values()), page):
            return table
        states = None
    if states is not None:
        del columns[label_at]
    # A column of words, such as the best action's name, is not part of the table.
    columns = {at: cells for at, cells in columns.items() if any(map(NUMBER.fullmatch, cells))}
    if not columns:
        raise InputError("it holds no table of numbers.")
    rows = _values(list(columns.values()), page).T
    names = _column_names(page, list(columns), width)
    return ForeignTable(rows, states, names, [] if label_at in columns else labels)


def _column_names(page: Page, places: list[int], width: int) -> list[str]:
    """From a header, or else from a remark that lists the actions."""
    headers = [
        names
        for line in page.above[::-1]
        if "=" not in line.text or not line.text.startswith("#")
        if (names := _aligned(line, places, width))
    ]
    remarks = [line.text for line in (*page.above[::-1], *page.below)]
    lists = [re.findall(r"[^\s,;|#]+", remark)[-len(places) :] for remark in remarks]
    for names in (*headers[:1], *map(listed_actions, remarks), *headers, *lists, _legend(page)):
        if len(names) == len(places) and is_action_set(names):
            return names
    return headers[0] if headers else []


def _legend(page: Page) -> list[str]:
    """The actions, where remarks name one a line."""
    texts = [line.text for line in (*page.above, *page.below)]
    return listed_actions("\n".join(text for text in texts if actions_in(text)))


def _aligned(line: Line, places: list[int], width: int) -> list[str]:
    """The cells above these columns, if there is one for each."""
    if len(line.cells) == len(places):  # It has no name for the state column.
        return line.cells if all(line.cells) else []
    names = [line.cells[at] for at in places if at < len(line.cells) and line.cells[at]]
    return names if len(names) == len(places) and not any(line.cells[width:]) else []


def _state_column(cells: list[str]) -> list[int] | None:
    labels = [STATE_LABEL.fullmatch(cell) for cell in cells]
    if all(labels):
        return [int(label[1]) for label in labels if label]
    try:
        counting = [float(cell.replace(",", ".")) for cell in cells]
    except ValueError:
        return None
    return list(range(len(cells))) if counting == list(range(len(cells))) else None


def _long_form(states: list[State], columns: list[list[str]], page: Page) -> ForeignTable | None:
    """State, action and value on each line."""
    if len(columns) != 3:
        return None
    actions = _state_column(columns[1]) or columns[1]
    if actions is columns[1] and any(map(NUMBER.fullmatch, columns[1])):
        return None
    if len(set(zip(states, actions, strict=True))) < len(states):
        return None
    return table_of_cells(list(zip(states, actions, _values(columns[2:], page)[0], strict=True)))


def _values(columns: list[list[str]], page: Page) -> Floats:
    cells = list(chain.from_iterable(columns))
    dotted = "." in "".join(cells)
    for cell, line in zip(cells, cycle(page.body)):
        if not cell:
            raise InputError(f"line {line.number} is missing a value; the file may be incomplete.")
        if not NUMBER.fullmatch(cell):
            raise InputError(f"{cell[:40]!r} on line {line.number} is not a number.")
        if (dotted and "," in cell) or cell.count("." if dotted else ",") > 1:
            raise InputError(
                f"{cell[:40]!r} on line {line.number} has a mark that is not the table's decimal "
                "mark. Use one decimal mark, and no thousands separator."
            )
    _check_thousands(cells, "." if dotted else ",", page)
    return np.reshape([float(cell.replace(",", ".")) for cell in cells], (len(columns), -1))


def _check_thousands(cells: list[str], mark: str, page: Page) -> None:
    """1,084 is near one or near a thousand. One number such as 0,5 settles it for them all."""
    marked = [cell for cell in cells if mark in cell]
    if not marked or not all(re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", cell) for cell in marked):
        return
    if page.separator == ";":  # Either mark is usual here, but not 1,084 beside a bare 687.
        is_doubtful = any(re.fullmatch(r"[+-]?\d{3}", cell) for cell in cells)
    else:
        is_doubtful = mark == ","
    if is_doubtful:
        line = page.body[cells.index(marked[0]) % len(page.body)]
        raise InputError(
            f"the {'comma' if mark == ',' else 'point'} in {marked[0]!r} on line {line.number} may "
            "be a decimal mark or a thousands mark. Save the table with no thousands separator, "
            "or with more decimals."
        )
