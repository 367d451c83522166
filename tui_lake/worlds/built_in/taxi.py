"""Gymnasium's taxi (Dietterich, 2000)."""

import json
from dataclasses import replace

import numpy as np
from gymnasium.envs.toy_text.taxi import MAP

from tui_lake.config import WorldSettings
from tui_lake.worlds.actions import DOWN, LEFT, RIGHT, UP, Action
from tui_lake.worlds.environment import Recipe
from tui_lake.worlds.grid import Axis, Grid, Sight, Tile
from tui_lake.worlds.gym_world import gym_world
from tui_lake.worlds.world import Kind, World

_ACTIONS = (
    DOWN._replace(name="south"),
    UP._replace(name="north"),
    RIGHT._replace(name="east"),
    LEFT._replace(name="west"),
    Action("pick up", "P"),
    Action("drop off", "D"),
)
_COLOURS = {"R": "#e5484d", "G": "#46a758", "Y": "#ffd60a", "B": "#4c8dff"}


def _grid() -> Grid:
    """Gymnasium numbers a state by its row, column, passenger and destination."""
    side = Axis("", tuple("01234"))
    passenger = Axis(
        "passenger", (*(f"passenger at {stop}" for stop in "RGYB"), "passenger aboard")
    )
    destination = Axis("destination", tuple(f"going to {stop}" for stop in "RGYB"))
    places = [(row, column) for row in range(5) for column in range(5)]
    stops = {MAP[1 + r][1 + 2 * c]: (r, c) for r, c in places}
    grid = Grid.sliced([side, side, passenger, destination], 0, 1)
    for kind, stop in enumerate(_COLOURS, 1):
        grid.kinds[:, *stops[stop]] = kind
    road = Tile("F", material="road")
    return replace(
        grid,
        palette=(road, *(road._replace(symbol=stop, colour=_COLOURS[stop]) for stop in _COLOURS)),
        sights=tuple(
            (Sight("☺", stops.get(waiting)), Sight("⚑", stops[going]))
            for waiting in (*"RGYB", "aboard")
            for going in "RGYB"
        ),
        axes=None,
        landmarks={(r, c): MAP[1 + r][1 + 2 * c].strip() for r, c in places},
        fences=frozenset((r, c) for r, c in places if c < 4 and MAP[1 + r][2 + 2 * c] == "|"),
        usual_layer=4 * 4 + 1,
    )


def build(settings: WorldSettings) -> World:
    arguments = {"is_rainy": settings.slippery} | settings.env_args
    is_fickle = bool(arguments.get("fickle_passenger"))  # Which `P` leaves out.
    recipe = Recipe(str(settings.env), json.dumps(arguments), can_pose=True)
    world = gym_world(recipe, read_p=not is_fickle)
    everywhere = np.ones(world.n_states, np.bool_)
    slips = "slippery" if arguments["is_rainy"] else "not slippery"
    return replace(
        world,
        title=f"Taxi · {slips}{' · fickle passenger' * is_fickle}",
        task="Pick the passenger up and drop them off, for 20. A step costs 1, a wrong stop 10.",
        actions=_ACTIONS,
        model=world.model and world.model.with_goals(everywhere, everywhere),
        goals=everywhere,
        won="delivered the passenger",
        grid=_grid(),
    )


KINDS = (
    Kind(
        "Taxi-v4",
        "Fetch a passenger from one of four stops, and take them to another.",
        build,
        frozenset({"slippery", "env_args"}),
        {"slippery": False},
        {"is_rainy": "slippery"},
        retired=("Taxi-v2", "Taxi-v3"),
        tables={(500, 6): {}},
        recipes={"course": {"max_steps": 99, "episodes": 25_000, "epsilon_rate": 0.005}},
        rank=2,
    ),
)
