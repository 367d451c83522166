"""Gymnasium's MountainCar, cut into bins: Sutton and Barto's Example 10.1."""

from dataclasses import replace
from typing import Any

from tui_lake.config import WorldSettings
from tui_lake.worlds import gym_world
from tui_lake.worlds.actions import LEFT, RIGHT, Action
from tui_lake.worlds.world import Kind, World


def _put_in(car: Any, observation: list[float]) -> None:
    car.state = observation


def build(settings: WorldSettings) -> World:
    return replace(
        gym_world.build(settings, ("position", "velocity"), "MountainCar"),
        task="Reach the flag on the right in few steps. The car is too weak to drive straight up.",
        actions=(LEFT, Action("coast", "o"), RIGHT),
        put_in=_put_in,
        # Every step costs, so zeros are optimistic, and the car explores until it finds the flag.
        hints={"steps": 2_000_000, "alpha": 1.0, "alpha_span": 100, "initial_value": 0.0},
    )


KINDS = (
    Kind(
        "MountainCar-v0",
        "Rock a weak car out of a valley. Its position and velocity are cut into bins.",
        build,
        gym_world.TAKES,
        implied={"bins": (48, 48), "bounds": ((-1.2, 0.6), (-0.07, 0.07))},
        rank=200,
    ),
)
