"""What a learner keeps beside its table. It declares arrays; a run makes, saves and checks them."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from tui_lake.rule.arrays import Floats

Memory = Any
"""The declared arrays, as attributes."""


class Sizes(NamedTuple):
    """What a learner may know in order to set memory aside."""

    states: int
    actions: int
    max_steps: int
    max_outcomes: int
    """The most outcomes that one action has."""
    table: Floats
    """The values that it starts from."""
    largest_return: float = 0.0
    """What the world's rewards could add up to, or 0 if that is more or they are not known."""


class Array(NamedTuple):
    shape: tuple[int, ...]
    dtype: Literal["float64", "int64", "bool"]
    fill: Any = 0
    limit: Literal["states", "actions"] | int | None = None
    """What an index stays below. A stored run that breaks this is refused as damaged."""
    per_episode: bool = False
    """Whether it is zeroed when an episode is broken off, as by a change of settings."""


Layout = Mapping[str, Array]


def numbers(*shape: int, fill: float | Floats = 0.0) -> Array:
    return Array(shape, "float64", fill)


def flags(*shape: int) -> Array:
    return Array(shape, "bool")


def counts(*shape: int, up_to: int | None = None, per_episode: bool = False) -> Array:
    """Whole numbers from 0. Give `up_to` for one that is used as an index or a length."""
    return Array(shape, "int64", 0, None if up_to is None else up_to + 1, per_episode)


def states(*shape: int) -> Array:
    return Array(shape, "int64", 0, "states")


def actions(*shape: int) -> Array:
    return Array(shape, "int64", 0, "actions")
