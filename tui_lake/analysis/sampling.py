"""Scores estimated from real Gymnasium episodes."""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from tui_lake.worlds.episodes import play
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World

_Z_95 = 1.959964


@dataclass(frozen=True)
class Sample:
    """Means over real episodes, each with a 95% interval."""

    episodes: int
    mean_return: float
    return_interval: tuple[float, float]
    success: float | None
    success_interval: tuple[float, float] | None


def sample_score(
    world: World, policy: Floats, seed: int, episodes: int, more_until_steps: float = 0
) -> Sample:
    """Play so many episodes, and then more until that many steps have been taken."""
    returns: list[float] = []
    successes = steps = 0
    for episode in play(world, policy, seed):
        returns.append(episode.total_reward)
        successes += episode.succeeded
        steps += len(episode.moves)
        if len(returns) >= episodes and steps >= more_until_steps:
            break
    size, mean = len(returns), float(np.mean(returns))
    margin = _Z_95 * float(np.std(returns, ddof=1)) / sqrt(size) if size > 1 else inf
    return Sample(
        size,
        mean,
        (mean - margin, mean + margin),
        successes / size if world.has_goal else None,
        _wilson_interval(successes / size, size) if world.has_goal else None,
    )


def _wilson_interval(share: float, size: int) -> tuple[float, float]:
    """Unlike the normal interval, it stays honest at 0% and 100%."""
    pull = _Z_95**2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)
