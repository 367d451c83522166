"""When a run is scored: often at first, where the policy changes most, then ever more seldom."""

from bisect import bisect
from functools import lru_cache

from tui_lake.config import Settings
from tui_lake.worlds.world import World

# Thirteen to a decade, and round: each is at most 22% above the last.
_ROUND = (10, 12, 14, 17, 20, 24, 28, 33, 40, 48, 57, 68, 82)
_MARKS = sorted({each * 10**power // 10 for power in range(13) for each in _ROUND})
_SCORING_WORK = 200_000_000
_MIN_POINTS, _FEWEST_SAMPLED, _MOST_SAMPLED = 5, 8, 20
# A sampled point takes ten episodes or more, so it needs several times that of training behind it.
_EPISODES_A_POINT = 50
_SAMPLING_SHARE = 0.1


def next_point(done: int, length: int, world: World, *, in_steps: bool) -> int:
    """The first count of steps, or of episodes, after `done` at which the curve gets a point."""
    if world.model:
        affordable = max(_SCORING_WORK // (world.n_states * world.max_steps), _MIN_POINTS)
    else:
        episodes = length // world.max_steps if in_steps else length
        affordable = min(max(episodes // _EPISODES_A_POINT, _FEWEST_SAMPLED), _MOST_SAMPLED)
    # Little can be learned before there has been time to try each action once.
    first = world.n_states * len(world.actions) if in_steps else world.n_states // 8
    points = _points(first, length, affordable)
    return points[bisect(points, done)] if done < length else done + 1


def next_stage_point(done: int, world: World) -> int:
    """For a planner: after each of its first stages, and then ever more seldom."""
    if is_slow_to_score(world):
        return 1 << done.bit_length()
    return done + 1 if done < 20 else _MARKS[bisect(_MARKS, done)]


def is_slow_to_score(world: World) -> bool:
    """Whether an exact score takes long enough to be felt."""
    return world.model is not None and world.n_states * world.max_steps > _SCORING_WORK / 10


def steps_to_spare(config: Settings, steps: int, episodes: int) -> float:
    """For sampling one point: a share of the steps that come between two points, about now."""
    between = min(config.score_every / max(episodes, 1), 1) if config.score_every else 1 / 3
    return _SAMPLING_SHARE * between * steps


@lru_cache
def _points(first: int, length: int, affordable: int) -> tuple[int, ...]:
    points = [*(mark for mark in _MARKS if min(first, length / 20) <= mark < length), length]
    return tuple(points[:: -max(1, round(len(points) / affordable))][::-1])
