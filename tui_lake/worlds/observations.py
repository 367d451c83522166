"""Numbering an environment's observations, with continuous ones cut into bins."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import isfinite, prod
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from tui_lake.errors import InputError
from tui_lake.worlds.grid import Axis
from tui_lake.worlds.model import Counts, Floats

Bounds = tuple[tuple[float, float], ...]

_ENDLESS = 1e30
_MAX_PARTS = 30


class Part(NamedTuple):
    """One number of an observation."""

    name: str
    values: range
    bounds: tuple[float, float] | None = None
    """For a continuous part, the range that its bins cover. Beyond, the end bins take all."""

    def middles(self) -> list[float]:
        low, high = self.bounds or (self.values.start - 0.5, self.values.stop - 0.5)
        return [
            low + (high - low) * (at + 0.5) / len(self.values) for at in range(len(self.values))
        ]

    def as_axis(self, *, named: bool = False) -> Axis:
        prefix = f"{self.name} " if named else ""
        labels = (f"{round(x, 12) + 0:.3g}" if self.bounds else f"{x:.0f}" for x in self.middles())
        return Axis(self.name, tuple(prefix + label for label in labels))


def parts_of(
    space: spaces.Space[Any], bins: Sequence[int] | None, bounds: Bounds | None
) -> list[Part]:
    """Raises InputError, to be read after the environment's name, if it cannot be numbered."""
    found = _first_parts(space, as_continuous=bins is not None)
    if len(found) > _MAX_PARTS:
        raise InputError(f"has over {_MAX_PARTS} numbers to an observation: too many for a table.")
    parts = [part._replace(name=part.name or f"part {at + 1}") for at, part in enumerate(found)]
    continuous = [at for at, part in enumerate(parts) if part.bounds]
    if not continuous:
        if bins or bounds:
            raise InputError("has discrete observations, which take no bins or bounds.")
        return parts
    if not bins:
        raise InputError("has continuous observations. Cut them into bins, as with --bins 10.")
    for name, given in (("bins", bins), ("bounds", bounds)):
        if given and len(given) not in (1, len(continuous)):
            raise InputError(
                f"has {len(continuous)} continuous parts to an observation, but {name} gives "
                f"{len(given)}."
            )
    for order, at in enumerate(continuous):
        low, high = bounds[order % len(bounds)] if bounds else parts[at].bounds or (0, 0)
        if not high - low < _ENDLESS:
            raise InputError(
                f"has no limits to {parts[at].name} of its observations. Give the range of each "
                "part, as with --bounds -1:1,0:5."
            )
        if bounds and high <= low:
            raise InputError(f"cannot be binned from {low:g} to {high:g}: bounds are LOW:HIGH.")
        size = bins[order % len(bins)]
        parts[at] = Part(parts[at].name, range(size), (low, high if high > low else low + 1))
    return parts


def continuous_parts(space: spaces.Space[Any]) -> list[bool]:
    """For each part of an observation, whether it needs bins."""
    return [part.bounds is not None for part in _first_parts(space, as_continuous=False)]


def _first_parts(space: spaces.Space[Any], *, as_continuous: bool) -> list[Part]:
    """No more than it takes to refuse a picture, which has millions."""
    return list(islice(_parts(space, "", as_continuous), _MAX_PARTS + 1))


def _parts(space: spaces.Space[Any], name: str, as_continuous: bool) -> Iterator[Part]:
    size = prod(space.shape or ())
    names = (f"{name} {at + 1}" if name and size > 1 else name for at in range(size))
    match space:
        case spaces.Discrete():
            yield Part(name, range(int(space.start), int(space.start) + int(space.n)))
        case spaces.MultiDiscrete():
            for each, start, count in zip(names, space.start.flat, space.nvec.flat, strict=True):
                yield Part(each, range(int(start), int(start) + int(count)))
        case spaces.MultiBinary():
            yield from (Part(each, range(2)) for each in names)
        case spaces.Box():
            for each, low, high in zip(names, space.low.flat, space.high.flat, strict=True):
                if space.dtype.kind in "biu" and not as_continuous:
                    yield Part(each, range(int(low), int(high) + 1))
                else:
                    yield Part(each, range(0), (float(low), float(high)))
        case spaces.Tuple():
            for inner in space.spaces:
                yield from _parts(inner, "", as_continuous)
        case spaces.Dict():
            for key, inner in space.spaces.items():
                yield from _parts(inner, str(key), as_continuous)
        case _:
            raise InputError(
                f"has {type(space).__name__} observations, which a table has no rows for."
            )


def numberer(space: spaces.Space[Any], parts: Sequence[Part]) -> Callable[[Any], int]:
    """A function from an observation to its state. It is called at every real step."""
    ranges = [part.values for part in parts]
    if not any(part.bounds for part in parts):
        known: dict[Any, int] = {}

        def look_up(observation: Any) -> int:
            try:
                return known[observation]
            except (KeyError, TypeError):
                values = tuple(_flat(space, observation))
            key = values[0] if len(values) == 1 else values
            if key not in known:
                known[key] = state_number(values, ranges)
            return known[key]

        return look_up

    rulers = []
    for part in parts:
        low, high = part.bounds or (part.values.start, part.values.stop)
        rulers.append((len(part.values), low, len(part.values) / (high - low)))

    def cut(observation: Any) -> int:
        state = 0
        for (size, low, per_unit), value in zip(rulers, _flat(space, observation), strict=True):
            if not isfinite(value):
                raise ValueError(f"an observation holds {value}")
            at = (value - low) * per_unit
            state = state * size + (0 if at < 0 else int(at) if at < size else size - 1)
        return state

    return cut


def random_points(parts: Sequence[Part], states: Counts, rng: np.random.Generator) -> Floats:
    """For each of these states, an observation drawn evenly from within its bins."""
    sizes = [len(part.values) for part in parts]
    columns: list[Floats | Counts] = []
    for part, size, at in zip(parts, sizes, np.unravel_index(states, sizes), strict=True):
        if part.bounds:
            columns.append(np.interp(at + rng.random(len(at)), (0, size), part.bounds))
        else:
            columns.append(at + part.values.start)
    return np.column_stack(columns)


def _flat(space: spaces.Space[Any], observation: Any) -> list[Any]:
    if isinstance(space, spaces.Dict):
        return [x for key, inner in space.spaces.items() for x in _flat(inner, observation[key])]
    if isinstance(space, spaces.Tuple):
        return [x for pair in zip(space.spaces, observation, strict=True) for x in _flat(*pair)]
    flat: list[Any] = np.asarray(observation).ravel().tolist()
    return flat


def state_number(observation: Sequence[int], parts: Sequence[range]) -> int:
    """Read an observation's parts as the digits of one number."""
    state = 0
    for part, value in zip(parts, observation, strict=True):
        if value not in part:
            raise ValueError(f"the observation {observation} is outside its space")
        state = state * len(part) + part.index(value)
    return state


def name_state(state: int, parts: Sequence[range]) -> str:
    """The state as Gymnasium's observation, with a continuous part as the number of its bin."""
    if len(parts) == 1:
        return str(parts[0][state])
    places = np.unravel_index(state, [len(part) for part in parts])
    return str(tuple(part[at] for part, at in zip(parts, places, strict=True)))
