"""How alpha and epsilon fall: not at all, exponentially, asymptotically, linearly or by visits."""

from typing import NamedTuple


class Schedule(NamedTuple):
    """A level that falls with time, and a further fall for each state by its visits."""

    factor: float = 1.0
    decrement: float = 0.0
    lowest_level: float = 0.0
    per_step: bool = False
    half_life: float = 0.0
    """Visits after which the level is halved; 0 if visits do not count."""
    floor: float = 0.0


def lowered(schedule: Schedule, level: float) -> float:
    """The level after one more episode or step."""
    return max(schedule.lowest_level, level * schedule.factor - schedule.decrement)


def after_visits(schedule: Schedule, level: float, visits: int) -> float:
    """The level for a state, or a state and action, that was visited so many times before."""
    if schedule.half_life == 0.0:
        return level
    return max(schedule.floor, level * schedule.half_life / (schedule.half_life + visits))
