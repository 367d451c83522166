"""Reading a lake as people write it, and naming what is wrong with one."""

import re
from collections import Counter
from pathlib import Path

from tui_lake.config.environments import MAX_STATES
from tui_lake.errors import InputError
from tui_lake.text import decode, read_bytes

Rows = tuple[str, ...]

MAX_MAP_BYTES = 2**20
_TILES = set("SFHG")
_PUNCTUATION = re.compile(r"""[\s,;|"'\[\]()]""")
_QUOTED = re.compile(r"""["']([^"']*)["']""")


def read_map(path: Path) -> Rows:
    text = decode(read_bytes(path, MAX_MAP_BYTES), path)
    try:
        return parse_map(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_out(rows: Rows) -> str:
    return "".join(f"{row}\n" for row in rows)


def parse_map(text: str) -> Rows:
    """Take one row a line, or a Python list; in any case, with any separator, under a title."""
    lines = [line.partition("#")[0] for line in text.splitlines()]
    rows = [row for line in lines for row in _rows_on(line) if row]
    while rows and _is_prose(rows[0], rows[-1]):
        del rows[0]
    while rows and _is_prose(rows[-1], rows[0]):
        del rows[-1]
    return check_rows(tuple(rows))


def _rows_on(line: str) -> list[str]:
    rows: list[str] = []
    for piece in line.rpartition("=")[2].split("]"):
        words = _QUOTED.findall(piece)
        # ["SFF", "FFG"] holds a row in each string; ["S", "F", "F"] holds one row in all.
        rows += words if len(words) > 1 and all(len(word) > 1 for word in words) else [piece]
    return [_PUNCTUATION.sub("", row).upper() for row in rows]


def _is_prose(line: str, other_end: str) -> bool:
    """A title or a footnote, as opposed to a row with a slip of the finger in it."""
    strays = [char for char in line if char not in _TILES]
    if len(line) != len(other_end):
        return len(strays) >= min(2, len(line))
    return len(strays) > len(line) / 2 and len(set(strays)) > 1


def check_size(height: int, width: int) -> None:
    if height * width > MAX_STATES:
        raise InputError(
            f"A {height}x{width} lake has {height * width:,} states; the limit is {MAX_STATES:,}."
        )


def check_rows(rows: Rows) -> Rows:
    if not any(rows):
        raise InputError("There is no map here: expected rows of S, F, H and G.")
    usual_width = Counter(map(len, rows)).most_common(1)[0][0]
    check_size(len(rows), usual_width)
    for number, row in enumerate(rows, 1):
        if stray := re.search("[^SFHG]", row):
            raise InputError(
                f"{stray[0]} at row {number}, column {stray.start() + 1} is not a tile. "
                "Use S (start), F (frozen), H (hole) and G (goal)."
            )
        if len(row) != usual_width:
            raise InputError(f"row {number} has {len(row)} tiles, the others {usual_width}.")
    for tile, meaning in (("S", "start"), ("G", "goal")):
        if not any(tile in row for row in rows):
            raise InputError(f"There is no {tile}: the lake needs a {meaning}.")
    return rows
