"""Reading a lake as people write it, and naming what is wrong with one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from tui_lake.config.limits import MAX_STATES
from tui_lake.errors import InputError
from tui_lake.text import count, decode, read_bytes

Rows = tuple[str, ...]

MAX_MAP_BYTES = 2**20
_DRAWN = "SFHG.#W"
"""What people draw rows with. It tells a row from a remark."""
_PLAIN = str.maketrans(".W", "F#")
_MOSTLY = 2 / 3

_WORD = re.compile(r"""[^\s,;|/"'\[\](){}]+""")
_ASSIGNMENT = re.compile(r"^[^#]*[=:]\s*(?=[\[(])|^\s*\w+\s*=")
_COMMENT = re.compile(r"""(?<=[\s,\]])#|(?<=[SFHGsfhg])#(?=\s*[^\W\dSFHGWsfhgw])""")
_ROW_BREAKS = (r"\]", "/", ";", r"\|", ",", r"""["']\s+["']""")


def read_map(path: Path) -> Rows:
    text = decode(read_bytes(path, MAX_MAP_BYTES), path)
    try:
        return parse_map(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_out(rows: Rows) -> str:
    return "".join(f"{row}\n" for row in rows)


def parse_map(text: str) -> Rows:
    """Take one row a line, or several; in any case, with any separator, under a title.

    A line that could be a row is never set aside: if it is not a sound one, it is refused.
    """
    lines = [_without_comment(_without_name(line).strip()) for line in text.splitlines()]
    drawn = [line for line in lines if _drawn_share(_tiles(line)) > _MOSTLY]
    alone = sum(not line.startswith("#") for line in drawn) == 1 or len(drawn) == 1
    plain = [row for line in drawn for row in _rows_on(line, alone) if row.strip("#")]
    width = _usual_width([row for row in plain if row[0] != "#"] or plain or [""])
    walled = any("#" in row for row in plain if len(row) == width)

    kept = {
        number: line
        for number, line in enumerate(lines, 1)
        if _tiles(line) and not _is_comment(line, width, walled)
    }
    likely = [number for number, line in kept.items() if _could_be_row(line, width)] or [0]
    found = [
        (number, row)
        for number, line in kept.items()
        if likely[0] <= number <= likely[-1]
        for row in _rows_on(line, alone)
    ]
    return check_rows(tuple(row for _, row in found), [number for number, _ in found])


def typed_rows(text: str) -> Rows | None:
    """The rows in something like `sfff/fxfh`, sound or not. None if it is more like a name."""
    if _drawn_share(_tiles(text)) <= _MOSTLY:
        return None
    return tuple(_rows_on(text, alone=True))


def _tiles(text: str) -> str:
    return "".join(_WORD.findall(text)).upper()


def _drawn_share(tiles: str) -> float:
    return sum(tile in _DRAWN for tile in tiles) / max(len(tiles), 1)


def _usual_width(rows: Sequence[str]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _rows_on(line: str, alone: bool) -> list[str]:
    """Separators part the rows in `SFF,FFG`, and the tiles of one row in `S,F,F`.

    Spaces part rows only if the line is `alone`: elsewhere they group the tiles of a wide row.
    """
    if line.isalpha():
        return [line.upper()]
    for mark in (*_ROW_BREAKS, r"\s\s+", r"\s") if alone else _ROW_BREAKS:
        rows = [row for piece in re.split(mark, line) if (row := _tiles(piece))]
        is_column = alone and mark in (r"\]", "/")
        if len(rows) > 1 and (is_column or max(map(len, rows)) > 1):
            return rows
    return [_tiles(line)]


def _without_name(line: str) -> str:
    """Cut off `desc =`, but not the row in `HFFG = the last`."""
    name = _ASSIGNMENT.match(line)
    if not name:
        return line
    rest, is_tiles = line[name.end() :], _drawn_share(_tiles(name[0].rstrip("=: \t"))) > _MOSTLY
    return line if is_tiles and not re.match(r"""\[\s*(["'\[#]|$)""", rest) else rest


def _without_comment(line: str) -> str:
    """Cut off what follows a row. In `S # G` and in `SFF, ##G`, a # is a wall."""
    if "#" not in line:
        return line
    walls = {
        word.start()
        for before, word in pairwise(_WORD.finditer(line))
        if len(word[0]) == len(before[0]) > 1 and _drawn_share(word[0].upper()) > _MOSTLY
    }
    cut = next(
        (mark.start() for mark in _COMMENT.finditer(line) if mark.start() not in walls), None
    )
    if cut is None:
        return line
    if all(len(word) == 1 for word in _WORD.findall(line[:cut])):
        return _without_spaced_comment(line)
    return line[:cut]


def _without_spaced_comment(line: str) -> str:
    """The comment begins at the # just before the first word that is not a tile."""
    spaced = list(_WORD.finditer(line))
    end = next((at for at, word in enumerate(spaced) if word[0].upper() not in _DRAWN), None)
    if end is None:
        return line
    start = spaced[end] if spaced[end][0].startswith("#") else spaced[end - 1]
    return line[: start.start()] if start[0].startswith("#") and start.start() else line


def _is_comment(line: str, width: int, walled: bool) -> bool:
    """Whether a line that begins with # is a comment, and not a row that begins with a wall."""
    if not line.startswith("#"):
        return False
    if _drawn_share(_tiles(line)) == 1 and len(_rows_on(line, alone=False)[0]) == width:
        return False
    first, *rest = line.split()
    if first == "#":  # Unless it begins a spaced-out row: "# . X #".
        return not (walled and len(rest) > 1 and all(len(word) == 1 for word in rest))
    if not first.strip("#"):  # A rule or a heading, unless it is about as long as a wall.
        return not ((walled or not rest) and abs(len(first) - width) <= 1 + walled)
    return not _could_be_row(first, width) or _drawn_share(_tiles(first).lstrip("#")) < 0.5


def _could_be_row(line: str, width: int) -> bool:
    """As opposed to a title or a footnote. It may have a slip of the finger or a remark in it."""
    tiles = _tiles(line)
    if _drawn_share(tiles) > _MOSTLY:
        return True
    if len(tiles) == width and (len(set(tiles)) == 1 or (line.isupper() and _drawn_share(tiles))):
        return True
    # Spaced-out tiles count as one word.
    words = re.sub(
        r"(?<!\S)([^\s=]) (?=[^\s=](?!\S))", r"\1", " ".join(_WORD.findall(line.upper()))
    )
    for start in (tiles, words.split()[0]):
        if (
            len(start) > 1
            and abs(len(start) - width) <= 1 + width // 4
            and _drawn_share(start) >= 0.5
        ):
            return True
    runs = re.findall(f"[{_DRAWN}]+", words)
    return any(len(run) >= width > 1 for run in runs if run.strip(".#"))


def check_size(height: int, width: int) -> None:
    if height * width > MAX_STATES:
        raise InputError(
            f"A {height}x{width} grid has {height * width:,} states; the limit is {MAX_STATES:,}."
        )


def check_rows(rows: Rows, lines: Sequence[int] = ()) -> Rows:
    """In S, F, H, G and #. `lines` says where each row was, if they come from a file."""
    rows = tuple(row.upper().translate(_PLAIN) for row in rows)
    if not any(rows):
        raise InputError("There is no map here: expected rows of S, F, H and G.")
    usual_width = _usual_width(rows)
    check_size(len(rows), usual_width)
    for number, row in enumerate(rows, 1):
        line = f"line {lines[number - 1]}: " if lines else ""
        if stray := re.search(f"[^{_DRAWN}]", row):
            remark = ' Put "# " before a title or a remark.' if lines else ""
            raise InputError(
                f"{line}{stray[0]} at row {number}, column {stray.start() + 1} is not a tile. "
                f"Use S (start), F or . (frozen), H (hole), G (goal) and # or W (wall).{remark}"
            )
        if len(row) != usual_width:
            raise InputError(
                f"{line}row {number} has {count(len(row), 'tile')}, the others {usual_width}."
            )
    for tile, meaning in (("S", "start"), ("G", "goal")):
        if not any(tile in row for row in rows):
            raise InputError(f"There is no {tile}: the lake needs a {meaning}.")
    return rows
