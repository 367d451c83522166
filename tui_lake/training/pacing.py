"""Advancing a run a little at a time: as fast as it goes, or slowly enough to watch."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from tui_lake.cancelling import cancellation_point

if TYPE_CHECKING:
    from tui_lake.training.engine import Engine
    from tui_lake.training.loop import Report
    from tui_lake.training.planner_engine import Backup
    from tui_lake.training.run import Run

_ALL = 2**60


class Slicer:
    """Finds out how many steps fit in a twentieth of a second, so that callers stay responsive."""

    SECONDS = 0.05

    def __init__(self) -> None:
        self._steps = 1000

    def advance(self, run: "Run", steps: int = _ALL, episodes: int = _ALL) -> None:
        with self.slice(run.engine) as most:
            run.advance(min(steps, most), episodes)

    @contextmanager
    def slice(self, engine: "Engine") -> Iterator[int]:
        """Yields the most steps to take in the block, which follows a cancellation point."""
        cancellation_point()
        began, before = perf_counter(), engine.position.steps
        yield self._steps
        if engine.position.steps - before == self._steps:
            fitting = self._steps * self.SECONDS / (perf_counter() - began)
            self._steps = max(1, int(min(max(fitting, self._steps / 2), self._steps * 8)))


class Speed(NamedTuple):
    label: str
    steps_a_second: float = 0
    seconds_a_run: float = 0

    @property
    def is_walking(self) -> bool:
        """Whether single steps can be followed by eye."""
        return 0 < self.steps_a_second <= 20


SPEEDS = (
    Speed("2 steps a second", steps_a_second=2),
    Speed("8 steps a second", steps_a_second=8),
    Speed("500 steps a second", steps_a_second=500),
    Speed("whole run in about 2 minutes", seconds_a_run=120),
    Speed("whole run in about 20 seconds", seconds_a_run=20),
    Speed("whole run in about 6 seconds", seconds_a_run=6),
    Speed("whole run in about a second", seconds_a_run=1),
    Speed("full speed"),
)
DEFAULT_SPEED = 5
_FIRST_STAGES = 2
_LINGER, _HURRY = 0.6, 2.2


class Pacer:
    """Keeps a run to a speed, counted from the moment it is made."""

    def __init__(self, run: "Run", speed: Speed) -> None:
        self._run, self._speed, self._slicer = run, speed, Slicer()
        self._time = perf_counter()
        by_steps = speed.steps_a_second or (run.config.steps and not run.config.plans)
        self._unit = "steps" if by_steps else "episodes"
        self._due = float(getattr(run, self._unit))
        self.reports: list[Report | Backup | None] = []
        """At a walking speed, each step of the latest slice."""

    def advance(self) -> bool:
        """Take a slice of what is due. Returns whether more is due at once."""
        run, speed, now = self._run, self._speed, perf_counter()
        elapsed, self._time = now - self._time, now
        if speed.steps_a_second:
            self._due += speed.steps_a_second * elapsed
        else:
            self._due = self._grown(elapsed) if speed.seconds_a_run else _ALL
        owed = int(min(self._due, _ALL)) - getattr(run, self._unit)
        if speed.is_walking:
            self.reports = [run.advance(1) for _ in range(min(owed, 3)) if not run.finished]
        else:
            self._slicer.advance(run, **{self._unit: owed})
        return bool(getattr(run, self._unit) < int(min(self._due, _ALL)))

    def _grown(self, elapsed: float) -> float:
        """Each tenfold of the run gets the same time, but more while the score is on the move."""
        run = self._run
        if run.config.plans:  # Its end is not known. Policy iteration has few stages, each a sight.
            growth = 8 if "improvement" in run.config.stages else 200
            share = min(elapsed / self._speed.seconds_a_run, 1)
            return float((self._due + _FIRST_STAGES) * growth**share) - _FIRST_STAGES
        length = run.config.steps or run.config.episodes
        first = min(run.world.n_states if self._unit == "steps" else 1, length / 10)
        by_success = run.world.headline == "success"
        scores = [point.headline(run.world.headline) for point in run.curve_points[-4:]]
        ripple = 0.03 * (1 if by_success else abs(max(scores, default=0)))
        is_moving = max(scores, default=0) - min(scores, default=0) > ripple
        share = min(elapsed / self._speed.seconds_a_run * (_LINGER if is_moving else _HURRY), 1)
        return min(float(max(self._due, first) * (length / first) ** share), length)
