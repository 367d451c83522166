"""Reading a policy as people print it: a grid of arrows, letters or numbers, or a line a state."""

import csv
import re
from collections.abc import Collection
from itertools import islice

from tui_lake.config.limits import MAX_STATES
from tui_lake.errors import InputError
from tui_lake.storage.action_names import ARROWS, is_action_set, is_action_word, listed_actions
from tui_lake.storage.foreign_policy import WHOLE, ForeignPolicy, policy_key
from tui_lake.storage.foreign_table import indices, numbers_columns
from tui_lake.storage.policy_cells import is_mark

_MAX_LENGTH = 64 * MAX_STATES
_MAX_LINES = MAX_STATES + 1000
_COLOURS = re.compile(r"\x1b\[[\d;]*m|\ufe0f")
_PYTHON = re.compile(r"\barray\(|, ?dtype=.*|(?<=\])\)|[\[\]{}']")
_RULE = re.compile(r"[-=+_|: ]+|[─-╿ ]+")
_RUN = re.compile(rf"[{ARROWS}v\dLDRUNSEWHGFX.#*·■█]{{2,}}|[ldruhg.]{{2,}}")
_ENTRY = re.compile(
    r"(?:state|s)?[ _]?(\d{1,9}|\([^()]{1,99}\))( ?(?:[:=,;\t|]|->|→(?= ?\w)) ?| )"
    r"(?:action[ :=]+(?=\S+$))?([^,;:|\t]{0,9999})[,;]*",
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"(?=\D*\d)[-+\d., e]+", re.IGNORECASE)

Lines = dict[int, str]
"""By their numbers in the file."""


def parse_policy(text: str) -> ForeignPolicy | None:
    """None if the text cannot be a policy."""
    if len(text) > _MAX_LENGTH or max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        return None
    lines = _lines(text)
    found = _headed(lines) or _listed(lines) or _drawn(lines)
    if found is None:
        return None
    policy, used = found
    remarks = {number: line for number, line in lines.items() if number not in used}
    if any(_holds_values(_split(line)) for line in remarks.values() if line[0] != "#"):
        return None  # What looked like a policy is a table's legend.
    first, last = min(used), max(used)
    for number, line in remarks.items():
        if first < number < last and not line.startswith("#"):
            if any(map(WHOLE.fullmatch, policy.cells)):
                return None
            raise InputError(f"line {number}, {line[:40]!r}, is not a row of actions.")
    texts = [*remarks.values(), "\n".join(remarks.values())]
    policy.action_names = max(map(listed_actions, texts), key=len)
    if policy.under_header:
        policy.under_header.action_names = policy.action_names
    if policy.could_be_table and any(is_action_set(_split(t)[-2:]) for t in texts if "=" not in t):
        return None  # Actions head its columns.
    return policy


def _lines(text: str) -> Lines:
    """Without colours, rules and Python's punctuation, and with a row or an entry to a line."""
    text = _COLOURS.sub("", text).replace("\xa0", " ").replace("−", "-")
    text = re.sub(r"np\.\w+\((.*?)\)|np\.(True|False)_", r"\1\2", text)
    if text.lstrip().startswith("{"):
        text = re.sub(r",(?= ?(\d+|\([^()]{1,99}\)):)", "\n", text)
    elif text.count("[") == 1:  # NumPy wraps a long vector.
        text = re.sub(r"\[[^\]]*", lambda vector: " ".join(vector[0].split()), text)
    text = re.sub(r"\], ?\[", "]\n[", text)
    cleaned = (re.sub("[│┃║]", "|", _PYTHON.sub("", line)) for line in text.splitlines())
    return {
        number: line.strip(" ")
        for number, line in enumerate(cleaned, 1)
        if line.strip(",; \t")
        and not (_RULE.fullmatch(line) and re.search(r"--|==|__|[─━═]", line))
    }


def _headed(lines: Lines) -> tuple[ForeignPolicy, Collection[int]] | None:
    """Columns called state and action, perhaps beside a frame's index and each state's value."""
    heads = ((number, _split(line.lower())) for number, line in islice(lines.items(), 20))
    start, header = next((head for head in heads if "state" in head[1]), (0, []))
    key = policy_key(header)
    if key is None or len(set(header) - {""}) > 3:
        return None
    rows = {number: _split(line) for number, line in lines.items() if number > start}
    rows = {number: row for number, row in rows.items() if len(row) == len(header)}
    states = [indices(row[header.index("state")]) for row in rows.values()]
    if len(rows) < 2 or len(set(states)) < len(states):
        return None  # A table may have a line for each state and action.
    cells = [row[header.index(key)] for row in rows.values()]
    return ForeignPolicy([cells], (len(cells),), states), rows.keys()


def _listed(lines: Lines) -> tuple[ForeignPolicy, Collection[int]] | None:
    """A state and its action on each line, as in `3: left` or a CSV of two columns."""
    entries = {
        number: entry
        for number, line in lines.items()
        if (entry := _ENTRY.fullmatch(re.sub(" +", " ", line.replace('"', ""))))
    }
    cells = [_plain(entry[3]) for entry in entries.values()]
    if len(cells) < 2 or any(_is_more_than_an_action(cell) for cell in cells):
        return None
    states = [indices(entry[1]) for entry in entries.values()]
    is_plain = len(states) > 4 or all(":" in entry[2] for entry in entries.values())
    if not is_plain and (len(lines) == len(entries) or states != sorted(set(states))):
        return None  # It may be a grid that is two tiles wide.
    if len(set(states)) < len(states) and all(map(WHOLE.fullmatch, cells)):
        return None
    return ForeignPolicy([cells], (len(cells),), states), entries.keys()


def _is_more_than_an_action(cell: str) -> bool:
    if _NUMERIC.fullmatch(cell):
        return not WHOLE.fullmatch(cell)
    words = cell.split()
    return bool(re.search(r"\d\.\d", cell)) or (len(words) > 1 and not cell[:2].isalpha())


def _drawn(lines: Lines) -> tuple[ForeignPolicy, Collection[int]] | None:
    """A grid, or all of the states in one row or one column."""
    found = {}
    for number, line in lines.items():
        row = _split(line)
        if all(map(_is_cell, row)) and not re.match(r"#+ ?\w\w", line):
            found[number] = row
        elif _holds_values(row):
            return None
    if not found:
        return None
    rows = _without_labels(_unpacked(list(found.values())))
    cells = [cell for row in rows for cell in row]
    has_numbers = any(map(WHOLE.fullmatch, cells))
    if not cells or (has_numbers and any(map(is_action_word, cells))):
        return None
    policy = _of_rows(rows)
    if len(rows) > 1 and numbers_columns(rows[0]):
        policy.under_header = _of_rows(rows[1:])
    return policy, found.keys()


def _of_rows(rows: list[list[str]]) -> ForeignPolicy:
    cells = [cell for row in rows for cell in row]
    height, width = len(rows), max(map(len, rows))
    if 1 in (height, width):
        return ForeignPolicy([cells], (len(cells),))
    could_be_table = any(map(WHOLE.fullmatch, cells)) and not {"H", "G"} & set(cells)
    return ForeignPolicy(rows, (height, width), could_be_table=could_be_table)


def _split(line: str) -> list[str]:
    separator = next((each for each in "|;\t," if each in line), None)
    if separator is None:
        return [_plain(cell) for cell in line.split()]
    if separator == "|" and line[0] == line[-1] == "|":
        line = line[1:-1]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]
    return [_plain(cell) for cell in cells]


def _plain(cell: str) -> str:
    """`savetxt` writes 3 as 3.000e+00."""
    cell = cell.strip(' "\t')
    if re.fullmatch(r"-?\d+(\.\d*)?(e[+-]?\d{1,2})?", cell, re.IGNORECASE) and not cell.isdecimal():
        return str(int(float(cell))) if float(cell).is_integer() else cell
    return cell


def _holds_values(row: list[str]) -> bool:
    numbers = [cell for cell in row if _NUMERIC.fullmatch(cell)]
    is_a_count = numbers == [str(at) for at in range(len(numbers))]
    return len(numbers) > max(1, len(row) / 2) and not is_a_count


def _is_cell(cell: str) -> bool:
    if _NUMERIC.fullmatch(cell) and not WHOLE.fullmatch(cell):
        return cell.isdecimal()
    is_short = len(cell) < 2 or WHOLE.fullmatch(cell) or _RUN.fullmatch(cell)
    return bool(is_short or is_mark(cell) or all(map(is_action_word, cell.split("/"))))


def _unpacked(rows: list[list[str]]) -> list[list[str]]:
    """Rows written without spaces, as `←↑↑↑` is, with a character to a cell."""
    runs = [row[0] for row in rows if len(row) == 1 and _RUN.fullmatch(row[0])]
    are_numbers = all(WHOLE.fullmatch(cell) for row in rows for cell in row)
    if not runs or (are_numbers and (len(runs) < len(rows) or len(set(map(len, runs))) > 1)):
        return rows
    return [list("".join(row)) for row in rows]


def _without_labels(rows: list[list[str]]) -> list[list[str]]:
    """Without a data frame's row and column numbers, or a separator at the end of every line."""
    while len(rows) > 1 and all(row[-1:] == [""] for row in rows[:-1]):
        rows = [row[:-1] if row[-1:] == [""] else row for row in rows]
    header, body = [cell for cell in rows[0] if cell], rows[1:]
    if not body or (header and not numbers_columns(header)):
        return rows
    if all(row[:1] == [str(at)] and len(row) == len(header) + 1 for at, row in enumerate(body)):
        return [row[1:] for row in body]
    return rows if any(WHOLE.fullmatch(cell) for row in body for cell in row) else body
