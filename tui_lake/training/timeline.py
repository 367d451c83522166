"""Going back in time. A run is deterministic, so running up to a moment again brings it back."""

from bisect import bisect_left, insort
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tui_lake.errors import InputError
from tui_lake.training.engine import NEVER, Engine, Snapshot
from tui_lake.training.history import first, with_room
from tui_lake.training.loop import Report
from tui_lake.training.pacing import Slicer
from tui_lake.training.planner_engine import Backup
from tui_lake.training.run import Run
from tui_lake.worlds.episodes import Episode, Move, is_repeatable

MAX_KEYFRAME_BYTES = 64 * 2**20
_MAX_KEYFRAMES = 256


class Timeline:
    """The past of one run. Keyframes, taken on the way and thinned to fit, make jumps short."""

    def __init__(self, run: Run, earlier: "Timeline | None" = None) -> None:
        """Keyframes are taken over from an `earlier` timeline, if it tells the same story."""
        self.run, self.origin = run, run.origin
        self._engine = run.engine.twin(run.engine.history)
        self._engine.restore(run.origin)
        self._scratch = run.engine.history.empty(0)
        self._slicer = Slicer()
        same_story = earlier and earlier.origin is run.origin
        self._keyframes: list[Snapshot] = (
            list(earlier._keyframes) if earlier and same_story else [run.origin]
        )
        size = sum(array.nbytes for array in run.origin.arrays.values())
        self._room = max(2, min(_MAX_KEYFRAMES, MAX_KEYFRAME_BYTES // size))

    @property
    def first_step(self) -> int:
        return self.run.origin.position.steps

    def rehearse(self) -> None:
        """Run through the whole past once, for the keyframes."""
        if self._engine.can_go:
            self._seek(step=self.run.steps)

    def mark(self) -> None:
        """Keep the present as a keyframe, which saves running up to it later."""
        self._keep(self.run.engine.snapshot())

    def at(self, step: int) -> Run:
        """The run as it was after so many steps. It holds until the next call."""
        self._seek(step=min(max(step, self.first_step), self.run.steps))
        earlier = [
            point for point in self.run.curve_points if point.steps <= self._engine.position.steps
        ]
        share = self._engine.position.steps / max(self.run.steps, 1)
        return replace(
            self.run, engine=self._engine, curve_points=earlier, seconds=self.run.seconds * share
        )

    def step_after(self, step: int) -> Report | Backup | None:
        """Take again the step that followed that moment."""
        self._seek(step=step)
        return self._replay(step + 1) if step < self.run.steps else None

    def start_of_episode(self, number: int) -> int:
        """The step count at which an episode, counted from 0, began."""
        self._seek(episode=min(number, self.run.episodes))
        return self._engine.position.steps

    def episode(self, number: int) -> Episode:
        """A finished training episode as it happened, exploration and all."""
        step, moves = self.start_of_episode(number), []
        while self._engine.position.episodes == number and step < self.run.steps:
            step += 1
            moves.append(move_of(self._replay(step)))
        return Episode(self.run.world, moves[0].state, moves)

    def _seek(self, step: int = NEVER, episode: int = NEVER) -> None:
        engine = self._engine
        engine.history = self.run.engine.history
        if not (self.run.config.plans or is_repeatable(self.run.world)):
            raise self._cannot_repeat()

        def is_before(moment: Snapshot | Engine) -> bool:
            at = moment.position
            return at.steps <= step and (at.episodes, at.episode_steps) <= (episode, 0)

        after = bisect_left(self._keyframes, True, key=lambda frame: not is_before(frame))
        nearest = self._keyframes[max(after - 1, 0)]
        if not is_before(engine) or engine.position.steps < nearest.position.steps:
            engine.restore(nearest)
        spacing = max(1000, 2 * (self.run.steps - self.first_step) // self._room)
        while engine.position.steps < step and engine.position.episodes < episode:
            due = (engine.position.steps // spacing + 1) * spacing
            with self._slicer.slice(engine) as stride:
                self._replay(min(due, step, engine.position.steps + stride), episode)
            if engine.position.steps == due:
                self._keep(engine.snapshot())

    def _replay(self, until_step: int, until_episode: int = NEVER) -> Any:
        """Take past steps again. They are recorded apart, and held to the run's own record."""
        engine, record = self._engine, self.run.engine.history
        began = engine.position.episodes
        if len(self._scratch.length) <= self.run.episodes:
            self._scratch = record.empty(2 * self.run.episodes + 1)
        engine.history = self._scratch
        try:
            report = engine.go(until_step, until_episode)
        finally:
            replayed, engine.history = engine.history, record
        ended = slice(began, engine.position.episodes)
        if not all(map(np.array_equal, (a[ended] for a in replayed), (a[ended] for a in record))):
            engine.restore(self.origin)
            raise self._cannot_repeat()
        return report

    def _cannot_repeat(self) -> InputError:
        return InputError(
            f"This run cannot be rewound: {self.run.world.title} does not repeat what it did under "
            "the same seed. An environment must draw all its randomness from self.np_random."
        )

    def _keep(self, snapshot: Snapshot) -> None:
        if all(frame.position.steps != snapshot.position.steps for frame in self._keyframes):
            insort(self._keyframes, snapshot, key=lambda frame: frame.position.steps)
        if len(self._keyframes) > self._room:  # Drop the one that leaves the smallest gap.
            steps = [frame.position.steps for frame in self._keyframes]
            del self._keyframes[
                min(range(1, len(steps) - 1), key=lambda at: steps[at + 1] - steps[at - 1])
            ]


def move_of(report: Report) -> Move:
    step = report.step
    return Move(
        step.state, step.action, report.reward, step.next_state, step.terminated, step.truncated
    )


def steps_until(run: Run, counter: Callable[[Engine], int]) -> int | None:
    """How many more steps it takes for a counter to rise; None if the run would end first."""
    scout = run.engine.twin(with_room(first(run.engine.history, run.episodes), run.episodes + 1))
    before, stride, slicer = run.engine.snapshot(), 1, Slicer()
    last_step, last_episode = run.engine.end
    # Stride ahead, twice as far each time; on overshooting, go back and start small again.
    scout.restore(before)
    while scout.progress < 1:
        start = counter(scout)
        with slicer.slice(scout) as most:
            stride = min(stride, most)
            scout.go(min(before.position.steps + stride, last_step), last_episode)
        if counter(scout) == start:
            before, stride = scout.snapshot(), 2 * stride
        elif stride == 1:
            return scout.position.steps - run.steps
        else:
            scout.restore(before)
            stride = 1
    return None
