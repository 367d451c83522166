"""Gymnasium's CartPole, cut into bins: Sutton and Barto's Example 3.4."""

from dataclasses import replace
from typing import Any

from tui_lake.config import WorldSettings
from tui_lake.worlds import gym_world
from tui_lake.worlds.actions import LEFT, RIGHT
from tui_lake.worlds.world import Kind, World

_PARTS = ("position", "velocity", "angle", "angular velocity")


def _put_in(cart: Any, observation: list[float]) -> None:
    cart.state, cart.steps_beyond_terminated = observation, None


def build(settings: WorldSettings) -> World:
    return replace(
        gym_world.build(settings, _PARTS, "CartPole"),
        task="Keep the pole up and the cart on its track for as long as you can.",
        actions=(LEFT, RIGHT),
        put_in=_put_in,
        hints={
            "steps": 1_000_000,
            "alpha": 0.5,
            "alpha_span": 1000,
            "initial_value": 100.0,  # What a pole that never falls is worth at gamma 0.99.
            "close_call": 0.0,  # One push changes so little that nearly every call is close.
        },
    )


KINDS = (
    Kind(
        "CartPole-v1",
        "Balance a pole on a cart. The four numbers that describe them are cut into bins.",
        build,
        gym_world.TAKES,
        implied={
            "bins": (3, 3, 6, 16),
            "bounds": ((-2.4, 2.4), (-1.5, 1.5), (-0.24, 0.24), (-1.5, 1.5)),
        },
        rank=201,
    ),
)
