"""All that the Python file of a world needs, in one place. See docs/adding-a-world.md."""

from tui_lake.config import WorldSettings
from tui_lake.errors import InputError
from tui_lake.worlds.actions import DOWN, LEFT, RIGHT, UP, Action
from tui_lake.worlds.grid import FLOOR, GOAL, HOLE, START, WALL, Grid, Tile
from tui_lake.worlds.model import Outcome, model_from
from tui_lake.worlds.world import Kind, World, parameters

__all__ = [
    "DOWN", "FLOOR", "GOAL", "HOLE", "LEFT", "RIGHT", "START", "UP", "WALL",
    "Action", "Grid", "InputError", "Kind", "Outcome", "Tile", "World", "WorldSettings",
    "model_from", "parameters",
]  # fmt: skip
