"""How each world looks: its grid, its actions' names and arrows, and what a move did."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from gymnasium.envs.toy_text import taxi

from tui_lake.worlds.map_text import Rows


class Action(NamedTuple):
    name: str
    arrow: str
    offset: tuple[int, int] | None = None
    """Rows down and columns right, for an action that moves."""

    @property
    def label(self) -> str:
        return f"{self.arrow} {self.name}" if self.offset else self.name


LEFT, RIGHT = Action("left", "←", (0, -1)), Action("right", "→", (0, 1))
UP, DOWN = Action("up", "↑", (-1, 0)), Action("down", "↓", (1, 0))

LAKE_ACTIONS = (LEFT, DOWN, RIGHT, UP)
CLIFF_ACTIONS = (UP, RIGHT, DOWN, LEFT)
TAXI_ACTIONS = (
    DOWN._replace(name="south"),
    UP._replace(name="north"),
    RIGHT._replace(name="east"),
    LEFT._replace(name="west"),
    Action("pick up", "P"),
    Action("drop off", "D"),
)
BLACKJACK_ACTIONS = (Action("stick", "S"), Action("hit", "H"))

CLIFF_ROWS = ("F" * 12,) * 3 + ("S" + "C" * 10 + "G",)


@dataclass(frozen=True)
class Grid:
    """A world with one state a tile: S start, F free, H hole, C cliff, G goal.

    A larger world shows one `layer` of its states at a time.
    """

    rows: Rows
    has_walls: ClassVar[bool] = False

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def state_at(self, row: int, column: int, layer: int = 0) -> int:
        return row * self.width + column

    def locate(self, state: int) -> tuple[int, int, int]:
        """The row, column and layer of a state."""
        return *divmod(state, self.width), 0

    def tile(self, state: int) -> str:
        row, column, _ = self.locate(state)
        return self.rows[row][column]

    def landmark(self, row: int, column: int, layer: int) -> str:
        """The letter written on a tile where the agent can stand, if any."""
        return "S" if self.rows[row][column] == "S" else ""

    def wall_on_right(self, row: int, column: int) -> bool:
        return False

    def describe_layer(self, layer: int) -> str:
        return ""

    def turn_layer(self, layer: int, passengers: int, destinations: int) -> int:
        return layer


class TaxiGrid(Grid):
    """Gymnasium numbers a state as ((row x 5 + column) x 5 + passenger) x 4 + destination."""

    has_walls = True
    STANDS = "RGYB"
    ABOARD = 4
    LAYERS = 20

    def __init__(self) -> None:
        super().__init__(("F" * 5,) * 5)

    def state_at(self, row: int, column: int, layer: int = 0) -> int:
        return (row * self.width + column) * self.LAYERS + layer

    def locate(self, state: int) -> tuple[int, int, int]:
        square, layer = divmod(state, self.LAYERS)
        return *divmod(square, self.width), layer

    def landmark(self, row: int, column: int, layer: int) -> str:
        return taxi.MAP[1 + row][1 + 2 * column].strip()

    def wall_on_right(self, row: int, column: int) -> bool:
        return column < self.width - 1 and taxi.MAP[1 + row][2 + 2 * column] == "|"

    def describe_layer(self, layer: int) -> str:
        passenger, destination = divmod(layer, len(self.STANDS))
        place = "aboard" if passenger == self.ABOARD else f"at {self.STANDS[passenger]}"
        return f"passenger {place}, going to {self.STANDS[destination]}"

    def turn_layer(self, layer: int, passengers: int, destinations: int) -> int:
        passenger, destination = divmod(layer, len(self.STANDS))
        passenger = (passenger + passengers) % (self.ABOARD + 1)
        return passenger * len(self.STANDS) + (destination + destinations) % len(self.STANDS)
