"""What an action is called, and how it is drawn."""

from typing import NamedTuple


class Action(NamedTuple):
    name: str
    arrow: str
    offset: tuple[int, int] | None = None
    """Rows down and columns right, for an action that moves on the grid."""
    effect: str = ""
    """For a player, where the name is not enough."""

    @property
    def label(self) -> str:
        return f"{self.arrow} {self.name}" if self.arrow in "←↓→↑" else self.name


LEFT, RIGHT = Action("left", "←", (0, -1)), Action("right", "→", (0, 1))
UP, DOWN = Action("up", "↑", (-1, 0)), Action("down", "↓", (1, 0))


def numbered_actions(numbers: range) -> tuple[Action, ...]:
    return tuple(Action(f"action {number}", str(number)) for number in numbers)
