"""Gymnasium's spaces as plain values, for the kinds that a table has rows for."""

from collections.abc import Iterator
from itertools import islice
from math import prod
from typing import Any

import numpy as np
from gymnasium import spaces


def as_plain(space: spaces.Space[Any]) -> list[Any]:
    match space:
        case spaces.Discrete():
            return ["Discrete", int(space.n), int(space.start)]
        case spaces.MultiDiscrete():
            return ["MultiDiscrete", space.nvec.tolist(), space.start.tolist()]
        case spaces.MultiBinary():
            return ["MultiBinary", [int(size) for size in space.shape]]
        case spaces.Box():
            return ["Box", space.low.tolist(), space.high.tolist(), space.dtype.name]
        case spaces.Tuple():
            return ["Tuple", *map(as_plain, space.spaces)]
        case spaces.Dict():
            return ["Dict", *([key, as_plain(inner)] for key, inner in space.spaces.items())]
    raise ValueError(f"a table has no rows for {type(space).__name__} observations")


def from_plain(plain: list[Any]) -> spaces.Space[Any]:
    match plain:
        case ["Discrete", count, start]:
            return spaces.Discrete(count, start=start)
        case ["MultiDiscrete", counts, starts]:
            return spaces.MultiDiscrete(counts, start=starts)
        case ["MultiBinary", shape]:
            return spaces.MultiBinary(shape)
        case ["Box", low, high, dtype]:
            return spaces.Box(np.array(low, dtype), np.array(high, dtype), dtype=dtype)
        case ["Tuple", *inner]:
            return spaces.Tuple(map(from_plain, inner))
        case ["Dict", *pairs]:
            return spaces.Dict([(key, from_plain(inner)) for key, inner in pairs])
    raise ValueError("its observations are of no known kind")


def observation_from(space: spaces.Space[Any], parts: Iterator[int]) -> Any:
    """The observation that consists of these numbers."""
    if isinstance(space, spaces.Dict):
        return {key: observation_from(inner, parts) for key, inner in space.spaces.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(observation_from(inner, parts) for inner in space.spaces)
    if not (shape := space.shape):
        return next(parts)
    return np.array(list(islice(parts, prod(shape))), space.dtype).reshape(shape)
