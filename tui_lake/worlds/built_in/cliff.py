"""Gymnasium's cliff walk: Sutton and Barto's Example 6.6."""

import json
from dataclasses import replace

import numpy as np

from tui_lake.config import WorldSettings
from tui_lake.worlds.actions import DOWN, LEFT, RIGHT, UP
from tui_lake.worlds.environment import Recipe
from tui_lake.worlds.grid import FLOOR, GOAL, START, Grid, Tile
from tui_lake.worlds.gym_world import gym_world
from tui_lake.worlds.world import Kind, World

_CLIFF = Tile("C", "danger", "CLIFF", "the cliff", "fell off the cliff", reward=-100, to=(3, 0))
_GRID = Grid.drawn(
    ["F" * 12] * 3 + ["S" + "C" * 10 + "G"],
    {
        "F": FLOOR._replace(material="grass"),
        "S": START._replace(material="grass"),
        "C": _CLIFF,
        "G": GOAL._replace(reward=None),
    },
)


def build(settings: WorldSettings) -> World:
    arguments = json.dumps({"is_slippery": settings.slippery} | settings.env_args)
    world = gym_world(Recipe(str(settings.env), arguments, can_pose=True))
    model, goals = world.exact_model, _GRID.where(["goal"]).ravel()
    fell = model.reward == _CLIFF.reward
    slip = " A move slips sideways 2 times in 3." if settings.slippery else ""
    return replace(
        world,
        title=f"CliffWalking · {'slippery' if settings.slippery else 'not slippery'}",
        task=f"Reach G. A step costs 1, and a fall costs 100 and leads back to S.{slip}",
        actions=(UP, RIGHT, DOWN, LEFT),
        model=model.with_goals(goals, _GRID.stood_on(world.n_states)),
        goals=goals,
        has_ice=True,
        grid=_GRID,
        arrivals=np.where(fell, _GRID.palette.index(_CLIFF), _GRID.kinds.flat[model.next_state]),
    )


_FIRM = Kind(
    "CliffWalking-v1",
    "The short way runs along a cliff. Q-learning takes it, and SARSA keeps away.",
    build,
    frozenset({"slippery", "env_args"}),
    {"slippery": False},
    {"is_slippery": "slippery"},
)
KINDS = (
    _FIRM._replace(retired=("CliffWalking-v0",), tables={(48, 4): {}}, rank=1),
    _FIRM._replace(name="CliffWalkingSlippery-v1", about="", implied={"slippery": True}),
)
