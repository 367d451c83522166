"""How alpha and epsilon fall: not at all, exponentially, linearly, or by visits."""

from typing import Literal, NamedTuple

from tui_lake.compiling import kernel
from tui_lake.config import Settings

_COOLED = 1 / 20


class Schedule(NamedTuple):
    """A level that falls with time, and a further fall for each state by its visits."""

    factor: float = 1.0
    decrement: float = 0.0
    lowest_level: float = 0.0
    per_step: bool = False
    half_life: float = 0.0
    """Visits after which the level is halved; 0 if visits do not count."""
    floor: float = 0.0


def schedule_of(config: Settings, name: Literal["alpha", "epsilon"]) -> Schedule:
    start, floor = getattr(config, name), float(getattr(config, f"{name}_min"))
    span, per_step = getattr(config, f"{name}_span"), getattr(config, f"{name}_per") == "step"
    match getattr(config, f"{name}_schedule"):
        case "exponential":
            return Schedule(getattr(config, f"{name}_decay"), 0.0, floor, per_step)
        case "linear":
            return Schedule(1.0, (start - floor) / span, floor, per_step)
        case "visits" if name == "alpha" and config.alpha_cooling:
            decrement = start * (1 - _COOLED) / config.alpha_cooling
            return Schedule(1.0, decrement, start * _COOLED, True, float(span), floor)
        case "visits":
            return Schedule(half_life=float(span), floor=floor)
    return Schedule()


@kernel
def lowered(schedule: Schedule, level: float) -> float:
    """The level after one more episode or step."""
    return max(schedule.lowest_level, level * schedule.factor - schedule.decrement)


@kernel
def after_visits(schedule: Schedule, level: float, visits: int) -> float:
    """The level for a state, or a state and action, that was visited so many times before."""
    if schedule.half_life == 0.0:
        return level
    return max(schedule.floor, level * schedule.half_life / (schedule.half_life + visits))
