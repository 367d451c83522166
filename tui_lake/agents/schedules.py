"""How alpha and epsilon fall: not at all, exponentially, linearly, or by visits."""

from typing import Literal, NamedTuple

from tui_lake.compiling import kernel
from tui_lake.config import Config


class Schedule(NamedTuple):
    factor: float = 1.0
    decrement: float = 0.0
    floor: float = 0.0
    half_life: float = 0.0
    """Visits after which the level is halved; 0 if visits do not count."""
    per_step: bool = False


def schedule_of(config: Config, name: Literal["alpha", "epsilon"]) -> Schedule:
    start, floor = getattr(config, name), float(getattr(config, f"{name}_min"))
    span, per_step = getattr(config, f"{name}_span"), getattr(config, f"{name}_per") == "step"
    match getattr(config, f"{name}_schedule"):
        case "exponential":
            return Schedule(factor=getattr(config, f"{name}_decay"), floor=floor, per_step=per_step)
        case "linear":
            return Schedule(decrement=(start - floor) / span, floor=floor, per_step=per_step)
        case "visits":
            return Schedule(half_life=float(span), floor=floor)
    return Schedule()


@kernel
def lowered(schedule: Schedule, level: float) -> float:
    """The level after one more episode or step."""
    return max(schedule.floor, level * schedule.factor - schedule.decrement)


@kernel
def after_visits(schedule: Schedule, level: float, visits: int) -> float:
    """The level for a state, or a state and action, that was visited so many times before."""
    if schedule.half_life == 0.0:
        return level
    return max(schedule.floor, level * schedule.half_life / (schedule.half_life + visits))
