"""How a world is laid out for drawing: which state is where, and on what kind of tile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from tui_lake.worlds.model import Counts, Flags

Look = Literal["floor", "wall", "danger", "goal", "special", "void"]


class Tile(NamedTuple):
    """What a kind of tile does to whoever arrives on it, and what it is called."""

    symbol: str
    look: Look = "floor"
    label: str = ""
    """Written on it where there is room, as HOLE."""
    noun: str = ""
    """As in "leads into a hole"."""
    arrival: str = ""
    """As in "fell into a hole"."""
    reward: float | None = None
    """Paid in place of the step reward."""
    ends: bool = False
    start: bool = False
    to: tuple[int, int] | None = None
    """The row and column to which it sends the agent."""
    material: Literal["", "water", "grass", "road"] = ""
    """What it looks like, if not ice for a floor and rock for a danger."""
    colour: str = ""

    @property
    def is_stood_on(self) -> bool:
        return not (self.ends or self.to or self.look in ("wall", "void"))


FLOOR, START = Tile("F"), Tile("S", start=True)
WALL = Tile("#", "wall", noun="a wall")
HOLE = Tile("H", "danger", "HOLE", "a hole", "fell into a hole", ends=True, material="water")
GOAL = Tile("G", "goal", "GOAL", "the goal", "reached the goal", reward=1.0, ends=True)
VOID = Tile(" ", "void", noun="never occurs")


NO_STATE = -1


class Sight(NamedTuple):
    """Something to be seen in one layer, such as a waiting passenger."""

    symbol: str
    place: tuple[int, int] | None = None
    """None if the agent carries it."""


class Axis(NamedTuple):
    """One part of an observation, as a side of the grid or as a choice of layer."""

    name: str
    labels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Grid:
    """A world with more than two dimensions shows one layer of its states at a time."""

    states: Counts
    """By layer, row and column. A void tile may have `NO_STATE`."""
    kinds: Counts
    """In the same shape: each place's tile, as an index into `palette`."""
    palette: tuple[Tile, ...] = (FLOOR,)
    dials: tuple[Axis, ...] = ()
    """What tells layers apart. Their labels describe a layer, as in "passenger aboard"."""
    axes: tuple[Axis, Axis] | None = None
    """Down and across, where the grid is a chart and not a place."""
    landmarks: Mapping[tuple[int, int], str] | None = None
    fences: frozenset[tuple[int, int]] = frozenset()
    """The places that have a thin wall on their right."""
    wind: tuple[int, ...] = ()
    """For each column, the rows that it pushes up."""
    usual_layer: int = 0
    sights: tuple[tuple[Sight, ...], ...] = ()
    """By layer."""

    @classmethod
    def drawn(
        cls, rows: Sequence[str], tiles: Mapping[str, Tile], wind: Sequence[int] = ()
    ) -> Self:
        """One state a character, numbered row by row."""
        codes = np.frombuffer("".join(rows).encode("utf-32-le"), np.uint32)
        used, kinds = np.unique(codes, return_inverse=True)
        shape, palette = (1, len(rows), -1), tuple(tiles[chr(code)] for code in used)
        states = np.arange(len(codes)).reshape(shape)
        return cls(states, kinds.reshape(shape), palette, wind=tuple(wind) if any(wind) else ())

    @classmethod
    def sliced(cls, parts: Sequence[Axis], down: int, across: int) -> Self:
        """For states numbered as the digits of these parts. The other parts choose the layer."""
        numbered = np.arange(np.prod(sizes := [len(part.labels) for part in parts])).reshape(sizes)
        states = np.moveaxis(numbered, (down, across), (-2, -1))
        states = states.reshape(-1, *states.shape[-2:])
        dials = tuple(part for at, part in enumerate(parts) if at not in (down, across))
        return cls(states, np.zeros_like(states), dials=dials, axes=(parts[down], parts[across]))

    @classmethod
    def wrapped(cls, tiles: Sequence[Tile], name: str) -> Self:
        """For states that are just a count of something: ten to a row, or more if they are many."""
        width = min(len(tiles), 10 * max(1, round(len(tiles) ** 0.5 / 10)))
        filled = [*tiles, *[VOID] * (-len(tiles) % width)]
        palette = tuple(dict.fromkeys(filled))
        kinds = np.array([palette.index(tile) for tile in filled]).reshape(1, -1, width)
        states = np.arange(kinds.size).reshape(kinds.shape)
        firsts = tuple(map(str, range(0, len(filled), width)))
        down = Axis(name, firsts if len(firsts) > 1 else (name,))
        across = Axis("", tuple(f"{'+' * (len(firsts) > 1)}{column}" for column in range(width)))
        return cls(
            np.where(states < len(tiles), states, NO_STATE), kinds, palette, (), (down, across)
        )

    def on_grass(self) -> Self:
        tiles = (t._replace(material="grass") if t.look == "floor" else t for t in self.palette)
        return replace(self, palette=tuple(tiles))

    @property
    def n_layers(self) -> int:
        return len(self.states)

    @property
    def height(self) -> int:
        return int(self.states.shape[1])

    @property
    def width(self) -> int:
        return int(self.states.shape[2])

    @property
    def is_a_place(self) -> bool:
        """Whether the agent moves about on it, as opposed to its being a chart."""
        return self.axes is None

    def is_like(self, other: "Grid | None") -> bool:
        return (
            other is not None
            and np.array_equal(self.states, other.states)
            and np.array_equal(self.where(looks=("floor",)), other.where(looks=("floor",)))
        )

    def where(self, looks: Sequence[Look]) -> Flags:
        """By layer, row and column, whether the tile has one of these looks."""
        found: Flags = np.array([tile.look in looks for tile in self.palette])[self.kinds]
        return found

    def stood_on(self, n_states: int) -> Flags:
        stood_on = np.zeros(n_states, np.bool_)
        stood_on[self.states[np.array([t.is_stood_on for t in self.palette])[self.kinds]]] = True
        return stood_on

    def state_at(self, row: int, column: int, layer: int = 0) -> int:
        return int(self.states[layer, row, column])

    def shows(self, state: int) -> bool:
        return 0 <= state < len(self._places) and self._places[state] >= 0

    def locate(self, state: int) -> tuple[int, int, int]:
        """The row, column and layer of a state; the first corner, if the grid leaves it out."""
        rest, column = divmod(self._places[state] if self.shows(state) else 0, self.width)
        layer, row = divmod(rest, self.height)
        return row, column, layer

    def tile(self, state: int) -> Tile:
        return self.palette[self.kinds.flat[self._places[state]]] if self.shows(state) else VOID

    def landmark(self, state: int) -> str:
        """The letter written on a tile where the agent can stand, if any."""
        if self.landmarks is not None:
            return self.landmarks.get(self.locate(state)[:2], "")
        tile = self.tile(state)
        return "S" if tile.start else tile.symbol if tile.look == "special" else ""

    def describe(self, state: int) -> str:
        row, column, layer = self.locate(state)
        if self.axes is None:
            return f"row {row + 1}, column {column + 1}"
        down, across = self.axes
        if not across.name:  # A count that is wrapped into rows.
            return f"{down.name} {state}"
        place = f"{down.name} {down.labels[row]}, {across.name} {across.labels[column]}"
        return ", ".join(filter(None, (place, self.describe_layer(layer))))

    def describe_layer(self, layer: int) -> str:
        turns = zip(self.dials, self._turns(layer), strict=True)
        return ", ".join(dial.labels[turn] for dial, turn in turns)

    def turn_layer(self, layer: int, dial: int) -> int:
        """The next layer by the first dial, or with `dial` 1 by all the others in turn."""
        if len(self.dials) < 2:
            return (layer + 1) % self.n_layers
        stride = self.n_layers // len(self.dials[0].labels)
        if dial == 0:
            return (layer + stride) % self.n_layers
        return layer - layer % stride + (layer + 1) % stride

    def _turns(self, layer: int) -> tuple[int, ...]:
        return tuple(map(int, np.unravel_index(layer, [len(dial.labels) for dial in self.dials])))

    @cached_property
    def _places(self) -> list[int]:
        """A list, as it is read one state at a time."""
        places = np.full(self.states.max() + 1, -1)
        shown = np.flatnonzero(self.states != NO_STATE)
        places[self.states.flat[shown]] = shown
        return list(places.tolist())
