"""Sampling a world whose model tells apart states that look the same to the learner."""

from tui_lake.compiling import kernel
from tui_lake.training.dynamics import Sampler, reset, step

__all__ = ["observe", "reset", "step"]


@kernel
def observe(world: Sampler, state: int) -> int:
    seen: int = world.seen_as[state]
    return seen
