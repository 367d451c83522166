"""Advancing a run a little at a time: as fast as it goes, or slowly enough to watch."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from tui_lake.cancelling import cancellation_point

if TYPE_CHECKING:
    from tui_lake.training.engine import Engine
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


SPEEDS = (
    Speed("2 steps/s", steps_a_second=2),
    Speed("20 steps/s", steps_a_second=20),
    Speed("500 steps/s", steps_a_second=500),
    Speed("2 min a run", seconds_a_run=120),
    Speed("20 s a run", seconds_a_run=20),
    Speed("5 s a run", seconds_a_run=5),
    Speed("1 s a run", seconds_a_run=1),
    Speed("unthrottled"),
)
DEFAULT_SPEED = 5


class Pacer:
    """Keeps a run to a speed, counted from the moment it is made."""

    def __init__(self, run: "Run", speed: Speed) -> None:
        self._run, self._speed, self._slicer = run, speed, Slicer()
        self._began, self._from_step, self._from_share = perf_counter(), run.steps, run.progress

    def advance(self) -> bool:
        """Take a slice of what is due. Returns whether more is due at once."""
        run, speed, elapsed = self._run, self._speed, perf_counter() - self._began
        last_step = last_episode = _ALL
        if speed.steps_a_second:
            last_step = self._from_step + int(speed.steps_a_second * elapsed)
        elif speed.seconds_a_run:
            # Most is learned early, so the run starts slowly and gathers speed.
            share = (self._from_share ** (1 / 3) + elapsed / speed.seconds_a_run) ** 3
            last_episode = ceil(share * (run.config.episodes or _ALL))
            last_step = ceil(share * run.config.steps) if run.config.steps else _ALL
        self._slicer.advance(run, last_step - run.steps, last_episode - run.episodes)
        return run.steps < last_step and run.episodes < last_episode
