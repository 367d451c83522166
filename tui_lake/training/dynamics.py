"""Where the loop's steps come from when the world has arrays: sampling them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_lake.casts import as_bits, as_int
from tui_lake.compiling import kernel
from tui_lake.rule.chance import DRAWS, Rng, draw_bits
from tui_lake.worlds.model import Counts, Floats, Indices, Model

# A draw gives the first outcome whose `threshold` is above it.
_OUTCOME = np.dtype(
    [("threshold", "i8"), ("reward", "f8"), ("next_state", "u4"), ("terminated", "?")], align=True
)
_GUIDES = 2048
_UNROLLED, _COUNTED = 2, 12
_STRIDE = 24
"""A long list of outcomes is searched this many at a time."""


class Sampler(NamedTuple):
    outcomes: NDArray[np.void]
    """Indexed by state, action and outcome. As records, one step reads one stretch of memory."""
    start_threshold: Counts
    start_guide: Counts
    """For each equal share of the possible draws, the first start that one in it can give."""
    start_state: Indices
    seen_as: Counts


def sampler_of(model: Model, seen_as: Counts | None) -> Sampler:
    n_states, n_actions, width = model.probability.shape
    outcomes = np.zeros((n_states, n_actions, max(width, _UNROLLED)), _OUTCOME)
    outcomes["threshold"] = DRAWS
    outcomes["threshold"][:, :, :width] = _thresholds(model.probability)
    for name in ("reward", "next_state", "terminated"):
        outcomes[name][:, :, :width] = getattr(model, name)
    starts = np.flatnonzero(model.start)
    seen_as = np.zeros(0, np.int64) if seen_as is None else seen_as
    thresholds = _thresholds(model.start[starts])
    guide = thresholds.searchsorted(np.arange(0, DRAWS, DRAWS // _GUIDES), "right")
    return Sampler(outcomes, thresholds, guide, starts.astype(np.uint32), seen_as)


def _thresholds(probability: Floats) -> Counts:
    # Dividing makes the last one exactly DRAWS, so that padding is never drawn.
    running = probability.cumsum(axis=-1)
    return np.asarray(running / running[..., -1:] * DRAWS, np.int64)


@kernel
def reset(world: Sampler, rng: Rng) -> int:
    draw = draw_bits(rng)
    index = world.start_guide[draw // (DRAWS // _GUIDES)]
    while draw >= world.start_threshold[index]:
        index += 1
    return as_int(world.start_state[index])


@kernel
def observe(world: Any, state: int) -> int:
    """What the learner is told of the state: all of it."""
    return state


@kernel
def step(world: Sampler, rng: Rng, state: int, action: int) -> tuple[int, float, bool, bool]:
    draw, outcomes, index = draw_bits(rng), world.outcomes[state, action], 0
    # Counting has no branch to mispredict, and for a few outcomes it is all that is needed.
    for early in range(_UNROLLED):
        index += draw >= outcomes[early]["threshold"]
    if len(outcomes) > _UNROLLED + 1:
        for later in range(_UNROLLED, min(len(outcomes) - 1, _COUNTED)):
            index += draw >= outcomes[later]["threshold"]
        while draw >= outcomes[index]["threshold"]:
            ahead = min(index + _STRIDE, len(outcomes) - 1)
            index = ahead if draw >= outcomes[ahead]["threshold"] else index
            index += 1
    outcome = outcomes[as_bits(index)]  # Unsigned, so not checked for counting from the end.
    return as_int(outcome["next_state"]), outcome["reward"], outcome["terminated"], False
