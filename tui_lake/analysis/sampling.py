"""Scores estimated from real Gymnasium episodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from tui_lake.cancelling import cancellation_point
from tui_lake.worlds.episodes import play
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World

_Z_95 = 1.959964
_USUAL_EPISODES, _USUAL_STEPS, _FEWEST_EPISODES = 1000, 100_000, 10
_AMPLE_EPISODES, _AMPLE_STEPS = 100, 25_000
_QUICK_STEPS, _FEWEST_LONG_EPISODES = 10_000, 3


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
    return _sample(
        world, policy, seed, lambda n, steps: n >= episodes and steps >= more_until_steps
    )


def usual_sample(world: World, policy: Floats, seed: int) -> Sample:
    """Enough episodes to place a success within three points, unless they are long ones."""

    def is_enough(episodes: int, steps: int) -> bool:
        is_slow = steps >= _USUAL_STEPS and episodes >= _FEWEST_EPISODES
        # With no model, every run ends with this sample, and a short run should not wait on it.
        is_ample = world.model is None and steps >= _AMPLE_STEPS and episodes >= _AMPLE_EPISODES
        return is_slow or is_ample or episodes >= _USUAL_EPISODES

    return _sample(world, policy, seed, is_enough)


def quick_sample(world: World, policy: Floats, seed: int, steps_to_spare: float) -> Sample:
    """The first episodes of the usual sample: ten or more, unless they are very long ones."""

    def is_enough(episodes: int, steps: int) -> bool:
        if steps >= _QUICK_STEPS:
            return episodes >= _FEWEST_LONG_EPISODES
        return episodes >= (_FEWEST_EPISODES if steps >= steps_to_spare else _USUAL_EPISODES)

    return _sample(world, policy, seed, is_enough)


def _sample(
    world: World, policy: Floats, seed: int, is_enough: Callable[[int, int], bool]
) -> Sample:
    returns: list[float] = []
    successes: list[float] = []
    steps = 0
    for episode in play(world, policy, seed):
        returns.append(episode.total_reward)
        successes.append(episode.succeeded)
        steps += len(episode.moves)
        if is_enough(len(returns), steps):
            break
        cancellation_point()
    # Where success is the score, a return mostly tells which way the episode ended.
    interval = wilson_interval if world.headline == "success" else student_interval
    return Sample(
        len(returns),
        float(np.mean(returns)),
        interval(returns, *_return_bounds(world)),
        float(np.mean(successes)) if world.has_goal else None,
        wilson_interval(successes, 0, 1) if world.has_goal else None,
    )


def _return_bounds(world: World) -> tuple[float, float]:
    """No episode's return is outside these."""
    if (model := world.model) is None:
        return -inf, inf
    possible = (model.probability > 0) & world.playable[:, None, None]
    onward, last = (model.reward[possible & (model.terminated == ends)] for ends in (False, True))

    def most(sign: int) -> float:
        step = np.max(sign * onward, initial=0)
        return float((world.max_steps - 1) * step + np.max(sign * last, initial=step))

    return 0.0 - most(-1), most(1)


def wilson_interval(values: Sequence[float], low: float, high: float) -> tuple[float, float]:
    """For values between two bounds. It allows for an outcome too rare to have been seen yet.

    On zeros and ones this is Wilson's (1927). SciPy has that, but takes 0.3 s to import.
    """
    size = len(values)
    pull, middle, reach = _Z_95**2 / size, (low + high) / 2, (high - low) / 2
    centre = (float(np.mean(values)) + pull * middle) / (1 + pull)
    margin = sqrt(pull * float(np.var(values)) + (pull * reach) ** 2) / (1 + pull)
    return (
        low if max(values) <= low else max(centre - margin, low),
        high if min(values) >= high else min(centre + margin, high),
    )


def student_interval(values: Sequence[float], low: float, high: float) -> tuple[float, float]:
    """Student's t interval for the mean, cut to the bounds."""
    size = len(values)
    if size < 2:
        return low, high
    from scipy.special import stdtrit

    mean = float(np.mean(values))
    margin = float(stdtrit(size - 1, 0.975) * np.std(values, ddof=1)) / sqrt(size)
    return max(mean - margin, low), min(mean + margin, high)
