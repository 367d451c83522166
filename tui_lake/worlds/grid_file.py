"""A grid world as a TOML file. The format is described in docs/worlds.md."""

import tomllib
from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal
from unicodedata import normalize

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from tui_lake.config import WorldFile, WorldSettings
from tui_lake.config.limits import MAX_STEP_LIMIT
from tui_lake.errors import InputError
from tui_lake.text import count, decode, number, one_line
from tui_lake.worlds.grid import FLOOR, GOAL, HOLE, START, WALL, Grid, Tile
from tui_lake.worlds.grid_world import grid_world
from tui_lake.worlds.map_text import check_size
from tui_lake.worlds.world import Kind, World

USUAL_TILES = {"S": START, "F": FLOOR, ".": FLOOR, "#": WALL, "W": WALL, "H": HOLE, "G": GOAL}

Reward = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class TileRules(_Strict):
    reward: Reward | None = None
    ends: bool = False
    goal: bool = False
    wall: bool = False
    start: bool = False
    to: tuple[int, int] | None = None


class GridFile(_Strict):
    title: str = ""
    about: str = ""
    rows: list[str]
    success_rate: float = Field(1.0, ge=0, le=1)
    step_reward: Reward = 0.0
    max_steps: int | None = Field(None, ge=1, le=MAX_STEP_LIMIT)
    wind: list[Annotated[int, Field(ge=-1000, le=1000)]] = []
    floor: Literal["ice", "grass"] | None = None
    tiles: dict[str, TileRules] = {}

    @field_validator("rows", mode="before")
    @classmethod
    def _from_a_block_of_text(cls, rows: Any) -> Any:
        """One row a line. On a line that is alone, spaces part rows, unless they part tiles."""
        if not isinstance(rows, str):
            return rows
        is_one_line, words = len(rows.strip().splitlines()) == 1, rows.split()
        return words if is_one_line and max(map(len, words)) > 1 else rows.splitlines()

    def palette(self) -> dict[str, Tile]:
        tiles = USUAL_TILES | {
            plain_symbols(key): _tile(plain_symbols(key), each) for key, each in self.tiles.items()
        }
        return {symbol.lower(): tiles[symbol] for symbol in USUAL_TILES} | tiles

    def with_floor(self, grid: Grid) -> Grid:
        """Unless the file says which, the floor is ice only around holes of water."""
        has_water = any(tile.material == "water" for tile in grid.palette)
        if self.floor == "ice" or (self.floor is None and has_water):
            return grid
        return grid.on_grass()

    def grid(self) -> Grid:
        """Raises InputError, naming the place of any fault."""
        palette = self.palette()
        packed = (row if " " in palette else "".join(row.split()) for row in self.rows)
        rows = [plain_symbols(row) for row in packed if row]
        if "\ufffd" in "".join(rows):
            raise InputError("a tile is not UTF-8 text. Save the file as UTF-8.")
        width = Counter(map(len, rows or [""])).most_common(1)[0][0]
        check_size(len(rows), width)
        for at, row in enumerate(rows, 1):
            if stray := next((char for char in row if char not in palette), None):
                raise InputError(
                    f"{stray} at row {at}, column {row.index(stray) + 1} is not a tile. Use S, . "
                    "or F, #, H and G, or say under [tiles] what it does."
                )
            if len(row) != width:
                raise InputError(f"row {at} has {count(len(row), 'tile')}, the others {width}.")
        if not any(palette[char].start for char in {*"".join(rows)}):
            raise InputError("there is no start: put an S in rows.")
        if self.wind and len(self.wind) != width:
            raise InputError(
                f"wind has {count(len(self.wind), 'number')} for {count(width, 'column')}."
            )
        grid = self.with_floor(Grid.drawn(rows, palette, self.wind))
        for tile in grid.palette:
            if tile.to and not (
                tile.to[0] in range(len(rows))
                and tile.to[1] in range(width)
                and grid.tile(grid.state_at(*tile.to)).is_stood_on
            ):
                raise InputError(
                    f"tile {tile.symbol} leads to {list(tile.to)}, which is no place to stand. "
                    "Rows and columns count from 0 here."
                )
        many_starts = sum(palette[char].start for char in "".join(rows)) > grid.states.size / 2 > 1
        return replace(grid, landmarks={}) if many_starts else grid


@lru_cache(maxsize=16)
def read_grid(file: WorldFile) -> GridFile:
    try:
        table = tomllib.loads(decode(file.content, Path(file.name)))
        described = GridFile.model_validate(_lower_keys(table))
        described.grid()
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from error
    except ValidationError as error:
        raise InputError(f"{file}: {_explain(error)}") from None
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return described


def kind_of_grid(file: WorldFile) -> Kind:
    described = read_grid(file)
    implied: dict[str, Any] = {"step_reward": described.step_reward, "slippery": False}
    if described.success_rate < 1:
        implied |= {"slippery": True, "success_rate": described.success_rate}
    own = ("success_rate", "step_reward", "slippery")
    takes, arguments = frozenset({*own, "shaping"}), {name: name for name in own}
    return Kind(
        Path(file.name).stem, described.about, partial(_build, file), takes, implied, arguments
    )


def _build(file: WorldFile, settings: WorldSettings) -> World:
    described, rate = read_grid(file), settings.success_rate if settings.slippery else 1.0
    title = one_line(described.title or Path(file.name).stem)
    slip = f" · slippery ({rate:.3g})" if rate < 1 else ""
    world = grid_world(title + slip, described.grid(), rate, settings.step_reward)
    return replace(world, max_steps=described.max_steps or world.max_steps)


def plain_symbols(symbols: str) -> str:
    """One code point a tile, though an accent or the mark that makes an emoji is typed as two."""
    return normalize("NFC", symbols).replace("\ufe0f", "")


def _tile(symbol: str, rules: TileRules) -> Tile:
    if len(symbol) != 1 or not symbol.isprintable():
        raise InputError(f"the tile {symbol!r} must be named by one character.")
    if symbol in "SHG" and rules.model_fields_set == {
        "reward"
    }:  # A hole that costs is a hole still.
        return USUAL_TILES[symbol]._replace(reward=rules.reward)
    ends = rules.ends or rules.goal
    roles = {"wall": rules.wall, "start": rules.start, "ends": ends, "to": rules.to}
    if len(chosen := [role for role in roles if roles[role]]) > 1:
        raise InputError(f"tile {symbol} cannot have both {chosen[0]} and {chosen[1]}.")
    if rules.goal and not rules.ends and "ends" in rules.model_fields_set:
        raise InputError(f"tile {symbol} is a goal, so it ends the episode.")
    if rules.wall and rules.reward is not None:
        raise InputError(f"tile {symbol} is a wall, so no one arrives there to be paid its reward.")
    if rules.wall:
        return WALL
    plain = Tile(symbol, reward=rules.reward, ends=ends, start=rules.start, to=rules.to)
    pay = "" if rules.reward is None else f"{'+' * (rules.reward > 0)}{number(rules.reward)}"
    if rules.goal:
        label = GOAL.label if rules.reward is None else pay
        return plain._replace(look="goal", label=label, noun=GOAL.noun, arrival=GOAL.arrival)
    if not (ends or rules.to or rules.reward):
        return plain
    noun = f"the {pay or symbol} tile"
    verb = "ended on" if ends else "was sent away by" if rules.to else "stepped on"
    return plain._replace(
        look="danger" if (rules.reward or 0) < 0 and not plain.is_stood_on else "special",
        label=pay or symbol,
        noun=noun,
        arrival=f"{verb} {noun}",
    )


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    """All but the tiles' own names, in which case matters."""

    def lowered(inner: Any) -> Any:
        if not isinstance(inner, dict):
            return inner
        return {key.lower().replace("-", "_"): value for key, value in inner.items()}

    plain: dict[str, Any] = lowered(table)
    if isinstance(plain.get("tiles"), dict):
        plain["tiles"] = {symbol: lowered(rules) for symbol, rules in plain["tiles"].items()}
    return plain


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing" and where == "rows":
        return "there are no rows. If it is a file of settings, give it with --config."
    if problem["type"] == "extra_forbidden":
        keys = (TileRules if len(problem["loc"]) > 1 else GridFile).model_fields
        return f"there is no key {where}. Use {', '.join(keys)}."
    return f"{where}: {problem['msg'].removeprefix('Input ')}."
