"""A grid being drawn. It comes out as a lake if it can, and otherwise as a grid file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import tomli_w

from tui_lake.config import SETTINGS, Config, WorldFile
from tui_lake.errors import InputError
from tui_lake.worlds.catalogue import asked_of_world, build_world, made_whole
from tui_lake.worlds.grid import Grid, Tile
from tui_lake.worlds.grid_file import USUAL_TILES, GridFile, TileRules, plain_symbols, read_grid
from tui_lake.worlds.grid_world import ACTIONS
from tui_lake.worlds.lake_maps import lake_rows
from tui_lake.worlds.map_text import Rows, check_rows, check_size, write_out
from tui_lake.worlds.world import World

_LAKE_TILES = frozenset("SFHG#")


def without_world(request: Config) -> Config:
    return request.without(*(name for name in SETTINGS if SETTINGS[name].group == "World"))


class DrawnFile(NamedTuple):
    name: Path
    text: str


@dataclass(frozen=True)
class Drawing:
    """It may be unfinished: one with no start, say, fails only when asked for its `request`."""

    described: GridFile
    base: Config
    """The settings that it is laid over. They have a world only if it began as a lake."""
    name: str = "my-grid.toml"
    began_as_lake: bool = False

    @classmethod
    def of_lake(cls, request: Config, rows: Rows | None = None) -> Self:
        """The lake in use, or other rows on its ice. For any other world, the standard lake."""
        if "map" not in asked_of_world(request).takes:
            request = without_world(request)
        lake = asked_of_world(request)
        described = GridFile(
            rows=list(rows or lake_rows(lake)),
            success_rate=lake.success_rate if lake.slippery else 1,
            step_reward=lake.step_reward,
            max_steps=lake.max_steps,
        )
        return cls(described, request.without("hole_density", "map_seed"), began_as_lake=True)

    @classmethod
    def of_grid(cls, described: GridFile, request: Config, name: str = "my-grid.toml") -> Self:
        # One spelling for each of the usual tiles, unless the file has its own use for it.
        usual = {key: tile.symbol for key, tile in described.palette().items()}
        own = {plain_symbols(key): rules for key, rules in described.tiles.items()}
        spelling = {key: to for key, to in usual.items() if key not in own and to not in own}
        packed = (row if " " in own else "".join(row.split()) for row in described.rows)
        rows = [plain_symbols(row).translate(str.maketrans(spelling)) for row in packed if row]
        return cls(described, _for_a_grid(request), name)._with(rows=rows, tiles=own)

    @classmethod
    def of_world(cls, request: Config) -> Self | None:
        """None for a world that is more than a walk on a grid."""
        request = made_whole(request)
        asked = asked_of_world(request)
        if "map" in asked.takes:
            return cls.of_lake(request)
        world = build_world(request)
        grid = world.grid
        if (
            not grid
            or grid.n_layers > 1
            or world.arrivals is None
            or {*world.actions} != {*ACTIONS}
        ):
            return None
        rules: dict[str, object] = {"success_rate": asked.success_rate if asked.slippery else 1}
        if isinstance(file := request.env, WorldFile):
            described, name = read_grid(file), file.name
            rules["step_reward"] = asked.step_reward
        else:
            described, name = _described(world, grid), "my-grid.toml"
        rules["max_steps"] = asked.max_steps or described.max_steps
        return cls.of_grid(described.model_copy(update=rules), request, name)

    @property
    def rows(self) -> Rows:
        return tuple(self.described.rows)

    @property
    def size(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def floor(self) -> str:
        return "." if "F" in self.described.tiles else "F"

    @property
    def own_tiles(self) -> dict[str, TileRules]:
        tiles = self.described.tiles
        return {symbol: tiles[symbol] for symbol in tiles if symbol not in USUAL_TILES}

    @property
    def grid(self) -> Grid:
        grid = Grid.drawn(self.rows, self.described.palette(), self.described.wind)
        return grid if self.began_as_lake and self.is_lake else self.described.with_floor(grid)

    @property
    def is_lake(self) -> bool:
        plain = _LAKE_TILES - self.described.tiles.keys()
        return not any(self.described.wind) and set("".join(self.rows)) <= plain

    # Strokes

    def with_rows(self, rows: Rows) -> Self:
        return self._with(rows=list(rows))

    def painted(self, row: int, column: int, symbol: str) -> Self:
        rows = list(self.rows)
        rows[row] = rows[row][:column] + symbol + rows[row][column + 1 :]
        return self._with(rows=rows)

    def with_tile(self, rules: TileRules) -> tuple[Self, str]:
        """Also returns the tile's symbol, which is a new one unless such a tile is known."""
        tiles, taken = self.own_tiles, self.described.palette()
        if known := next((symbol for symbol in tiles if tiles[symbol] == rules), None):
            return self, known
        liked = "-" if (rules.reward or 0) < 0 else "+"
        letters = filter(str.isalpha, map(chr, count(ord("A"))))
        symbol = next(each for each in chain(liked, letters) if each not in taken)
        return self._with(tiles=self.described.tiles | {symbol: rules}), symbol

    def resized(self, height: int, width: int) -> Self:
        """Grown with floor or shrunk, at the right and the bottom. A cornered goal stays so."""
        if min(height, width) < 1 or height * width < 2:
            return self
        check_size(height, width)
        rows, cornered = list(self.rows), self.rows[-1].endswith("G")
        if cornered:
            rows[-1] = rows[-1][:-1] + self.floor
        rows = [row[:width].ljust(width, self.floor) for row in [*rows, *[""] * height][:height]]
        if cornered:
            rows[-1] = rows[-1][:-1] + "G"
        wind = self.described.wind
        return self._with(rows=rows, wind=wind and [*wind, *[0] * width][:width])

    # What comes of it

    def request(self) -> Config:
        """Raises InputError if it is unfinished."""
        described = self.described
        if not self.is_lake:
            described.grid()
            return _for_a_grid(self.base).merge(env=WorldFile(self.name, self._toml().encode()))
        lake = self.base.merge(map=check_rows(self.rows))
        if self.began_as_lake:
            return lake
        rules: dict[str, object] = {"slippery": described.success_rate < 1}
        if described.success_rate < 1:
            rules["success_rate"] = described.success_rate
        if described.step_reward:  # In a grid, the step into a hole is paid like any other.
            rules |= dict.fromkeys(("step_reward", "hole_reward"), described.step_reward)
        if described.max_steps:
            rules["max_steps"] = described.max_steps
        return lake.merge(**rules)

    def as_file(self) -> DrawnFile:
        """All that the settings in Config would not bring back."""
        name = Path("lake.txt" if self.is_lake and self.began_as_lake else self.name)
        return DrawnFile(name, self.text_for(name))

    def text_for(self, path: Path) -> str:
        if path.suffix.lower() == ".toml":
            return self._toml()
        if not self.is_lake:
            raise InputError(f"{path} could hold only a lake. For this grid, end it in .toml.")
        return write_out(self.rows)

    def _toml(self) -> str:
        table = self.described.model_dump(exclude_defaults=True, exclude={"tiles"})
        # What a tile's rules leave unsaid can matter: a hole that only has a reward is a hole.
        for symbol, rules in {**self._lakes_own_tiles(), **self.described.tiles}.items():
            table.setdefault("tiles", {})[symbol] = rules.model_dump(exclude_unset=True)
        return tomli_w.dumps(table)

    def _with(self, **changes: object) -> Self:
        return replace(self, described=self.described.model_copy(update=changes))

    def _lakes_own_tiles(self) -> Mapping[str, TileRules]:
        """A lake's rewards are settings, where a grid's belong to its tiles."""
        if not self.began_as_lake:
            return {}
        lake, tiles = asked_of_world(self.base), {}
        if lake.goal_reward != 1:
            tiles["G"] = TileRules(reward=lake.goal_reward)
        if lake.hole_reward != lake.step_reward:
            tiles["H"] = TileRules(reward=lake.hole_reward)
        return tiles


def _for_a_grid(request: Config) -> Config:
    """Its file says all about the world, but for shaping."""
    shaping = {"shaping": request["shaping"]} if "shaping" in request else {}
    return without_world(request).merge(**shaping)


def _described(world: World, grid: Grid) -> GridFile:
    """For a built-in world, which may have no file."""
    symbols = [[grid.palette[kind].symbol for kind in row] for row in grid.kinds[0]]
    model, is_plain = world.exact_model, [tile.reward is None for tile in grid.palette]
    possible = (model.probability > 0) & world.playable[:, None, None]
    steps = model.reward[possible & np.array(is_plain)[world.arrivals]]
    usual = {tile._replace(material="") for tile in USUAL_TILES.values()}
    return GridFile(
        rows=["".join(row) for row in symbols],
        success_rate=1,
        step_reward=steps[0],
        max_steps=world.max_steps,
        wind=list(grid.wind),
        tiles={t.symbol: _rules(t) for t in grid.palette if t._replace(material="") not in usual},
    )


def _rules(tile: Tile) -> TileRules:
    roles = {"ends": tile.ends, "goal": tile.look == "goal", "start": tile.start, "to": tile.to}
    pay = {} if tile.reward is None else {"reward": tile.reward}
    return TileRules.model_validate(pay | {name: role for name, role in roles.items() if role})
