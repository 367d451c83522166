"""Lake maps: the built-in ones, random ones, and the ways across them."""

import os
import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
from gymnasium.envs.toy_text.frozen_lake import MAPS

from tui_lake.config import WorldSettings
from tui_lake.errors import InputError
from tui_lake.text import clipped
from tui_lake.worlds.map_text import Rows, check_rows, check_size, read_map, typed_rows

_RANDOM_TRIES = 20


def lake_rows(config: WorldSettings) -> Rows:
    """The rows of the lake that the `map` setting names."""
    if not isinstance(config.map, str):
        return check_rows(config.map)
    if config.map.lower() in MAPS:
        return tuple(MAPS[config.map.lower()])
    if config.map.startswith("random:"):
        size = re.fullmatch(r"random:(\d{1,9})(?:x(\d{1,9}))?", config.map)
        if not size:
            raise InputError(f"{config.map} needs a size, as in random:12 or random:6x20.")
        height, width = int(size[1]), int(size[2] or size[1])
        return random_lake(height, width, config.hole_density, config.map_seed)
    # Unlike pathlib's, these two take any text, such as rows too long to be a file's name.
    path = os.path.expanduser(config.map)  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        if re.fullmatch(r"\d+x\d+", config.map):
            raise InputError(f"The built-in maps are 4x4 and 8x8. Try random:{config.map}.")
        if rows := typed_rows(config.map):
            try:
                return check_rows(rows)
            except InputError as error:
                name = clipped(config.map, 40)
                raise InputError(f"{name} is neither a file nor a sound map: {error}") from None
    return read_map(Path(path))


def is_named(lake: str | Rows) -> bool:
    """Whether the `map` setting means the same lake on any machine, without a file."""
    return isinstance(lake, str) and (lake in MAPS or lake.startswith("random:"))


@lru_cache(maxsize=8)
def random_lake(height: int, width: int, hole_density: float, seed: int) -> Rows:
    """A lake with a path from S to G.

    It draws as Gymnasium's `generate_random_map` does, so the same seed gives the same lake.
    Where that would go on drawing for ever, this freezes over as few holes as it must.
    """
    check_size(height, width)
    if height * width < 2:
        raise InputError("A lake needs at least two tiles: a start and a goal.")
    generator = np.random.default_rng(seed)
    for _ in range(_RANDOM_TRIES):
        tiles = generator.choice(["F", "H"], (height, width), p=[1 - hole_density, hole_density])
        tiles[0, 0], tiles[-1, -1] = "S", "G"
        rows = tuple("".join(row) for row in tiles.tolist())
        passable = with_path(rows)
        if passable == rows:
            break
    return passable


def with_path(rows: Rows) -> Rows:
    """The lake with the fewest holes and walls turned to ice that joins some S to some G."""
    width, tiles = len(rows[0]), list("".join(rows))
    came_from: dict[int, int | None] = {at: None for at, tile in enumerate(tiles) if tile == "S"}
    frontier = deque(came_from)
    # Breadth first, with ice ahead of holes in the queue.
    while tiles[here := frontier.popleft()] != "G":
        for there in _neighbours(here, width, len(tiles)):
            if there not in came_from:
                came_from[there] = here
                (frontier.append if tiles[there] in "H#" else frontier.appendleft)(there)
    step: int | None = here
    while step is not None:
        tiles[step] = tiles[step].replace("H", "F").replace("#", "F")
        step = came_from[step]
    return tuple("".join(tiles[start : start + width]) for start in range(0, len(tiles), width))


def _neighbours(at: int, width: int, size: int) -> Iterator[int]:
    if at >= width:
        yield at - width
    if at % width:
        yield at - 1
    if at + width < size:
        yield at + width
    if (at + 1) % width:
        yield at + 1
