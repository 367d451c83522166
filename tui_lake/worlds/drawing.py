"""A lake being drawn: painting, resizing and undoing."""

from tui_lake.worlds.map_text import Rows, check_size

_MAX_UNDO = 500


class Drawing:
    def __init__(self, rows: Rows) -> None:
        self.rows = self.original = rows
        self._earlier: list[Rows] = []

    @property
    def size(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def replace(self, rows: Rows) -> None:
        if rows != self.rows:
            self._earlier = [*self._earlier[-_MAX_UNDO:], self.rows]
            self.rows = rows

    def paint(self, row: int, column: int, tile: str) -> None:
        line = self.rows[row][:column] + tile + self.rows[row][column + 1 :]
        self.replace((*self.rows[:row], line, *self.rows[row + 1 :]))

    def resize(self, height: int, width: int) -> None:
        """Grow with ice or shrink, at the right and the bottom. A goal in the corner stays so."""
        if min(height, width) < 1 or height * width < 2:
            return
        check_size(height, width)
        rows, cornered = list(self.rows), self.rows[-1].endswith("G")
        if cornered:
            rows[-1] = rows[-1][:-1] + "F"
        rows = [row[:width].ljust(width, "F") for row in [*rows, *[""] * height][:height]]
        if cornered:
            rows[-1] = rows[-1][:-1] + "G"
        self.replace(tuple(rows))

    def undo(self) -> None:
        if self._earlier:
            self.rows = self._earlier.pop()
