"""Gymnasium's Frozen Lake, on any map. Walls are our own addition."""

import json
from dataclasses import replace

from tui_lake.config import WorldSettings
from tui_lake.config.defaults import LAKE_SETTINGS
from tui_lake.worlds.environment import Recipe
from tui_lake.worlds.grid import FLOOR, GOAL, HOLE, START, WALL, Grid
from tui_lake.worlds.grid_world import grid_world
from tui_lake.worlds.lake_maps import lake_rows
from tui_lake.worlds.world import Kind, World


def build(settings: WorldSettings) -> World:
    rows, rate = lake_rows(settings), settings.success_rate if settings.slippery else 1.0
    goal, hole = (
        GOAL._replace(reward=settings.goal_reward),
        HOLE._replace(reward=settings.hole_reward),
    )
    grid = Grid.drawn(rows, {"S": START, "F": FLOOR, "#": WALL, "G": goal, "H": hole})
    odds = "" if rate == 1 / 3 else f" ({rate:.3g})"
    ice = f"slippery{odds}" if settings.slippery else "not slippery"
    title = f"FrozenLake {grid.height}x{grid.width} · {ice}"
    world = grid_world(title, grid, rate, settings.step_reward)
    recipe = world.recipe if WALL in grid.palette else _gymnasiums_own(rows, settings)
    return replace(world, recipe=recipe, headline="success", has_ice=True, map_rows=rows)


def _gymnasiums_own(rows: tuple[str, ...], settings: WorldSettings) -> Recipe:
    arguments = {
        "desc": [list(row) for row in rows],  # Strings fail at one column.
        "is_slippery": settings.slippery,
        "success_rate": settings.success_rate,
        "reward_schedule": (settings.goal_reward, settings.hole_reward, settings.step_reward),
    }
    return Recipe("FrozenLake-v1", json.dumps(arguments), can_pose=True)


_RECIPES = {"course": {"slippery": False, "max_steps": 99}}

KINDS = (
    Kind(
        "FrozenLake-v1",
        "Cross slippery ice to the goal, without falling into a hole. Any map.",
        build,
        LAKE_SETTINGS,
        retired=("FrozenLake-v0",),
        tables={(16, 4): {"map": "4x4"}, (64, 4): {"map": "8x8"}},
        recipes=_RECIPES,
        rank=0,
    ),
    Kind(
        "FrozenLake8x8-v1",
        "",
        build,
        LAKE_SETTINGS,
        {"map": "8x8"},
        retired=("FrozenLake8x8-v0",),
        recipes=_RECIPES,
    ),
)
