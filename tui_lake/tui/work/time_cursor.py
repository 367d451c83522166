"""A cursor in one run's time: stepping through its updates, rewinding it, and steering it."""

from collections.abc import Callable

from tui_lake.analysis.diagnoses import Diagnosis
from tui_lake.errors import InputError
from tui_lake.render.explanations.backup import WorkedBackup
from tui_lake.render.explanations.worked import WorkedStep
from tui_lake.training.engine import Engine
from tui_lake.training.loop import Report
from tui_lake.training.planner_engine import Backup
from tui_lake.training.run import Run
from tui_lake.training.timeline import Timeline, steps_until
from tui_lake.tui.work.activity import aside
from tui_lake.worlds.episodes import Episode
from tui_lake.worlds.model import Floats

_SCRUB_STEPS = 40


class TimeCursor:
    def __init__(self, run: Run, earlier: "TimeCursor | None" = None) -> None:
        self.run = run
        self.timeline: Timeline = Timeline(run, earlier.timeline if earlier else None)
        self.worked: WorkedStep | WorkedBackup | None = None
        """The step that led to the moment shown, while the user is stepping."""
        self._past: Run | None = None
        self._diagnosed: tuple[int, list[Diagnosis]] | None = None

    @property
    def moment(self) -> Run:
        return self._past or self.run

    @property
    def diagnoses(self) -> list[Diagnosis] | None:
        """Kept from one view to the next, as on a large lake they take seconds."""
        steps, found = self._diagnosed or (-1, None)
        return found if steps == self.run.steps else None

    def diagnose(self) -> None:
        try:
            self._diagnosed = (self.run.steps, aside(lambda: self.run.diagnoses))
        except Exception:  # It would fail again after every key.
            self.skip_diagnosis()
            raise

    def skip_diagnosis(self) -> None:
        self._diagnosed = (self.run.steps, [])

    def go_to(self, step: int) -> None:
        self._past = self.timeline.at(step) if step < self.run.steps else None
        self.worked = None

    def scrub(self, by: int) -> None:
        """By an even share of the chart's width, whose time is logarithmic."""
        if self.run.config.plans:  # By whole stages, to show V₁, V₂ and so on.
            now = self.moment.episodes
            self.go_to_episode(now + by * max(now // 6, 1))
            return
        earliest = max(min(self.run.world.n_states, self.run.steps / 10), 1)
        now, ratio = self.moment.steps, (max(self.run.steps, 1) / earliest) ** (by / _SCRUB_STEPS)
        if by > 0:
            self.go_to(max(round(now * ratio), now + 1, round(earliest)))
        else:
            self.go_to(min(round(now * ratio), now - 1) if now > round(earliest) else 0)

    def go_to_episode(self, number: int) -> None:
        """To the start of an episode, counted from 0."""
        self.go_to(self.timeline.start_of_episode(max(number, 0)))

    def episode(self) -> tuple[int, Episode]:
        """The training episode at the moment shown, or the last whole one."""
        if self.run.config.plans:
            raise InputError("A planner plays no episodes.")
        step, number = self.moment.steps, min(self.moment.episodes, self.run.episodes - 1)
        if number < self.run.origin.position.episodes:
            raise InputError(
                "No training episode has ended since the run began, branched or was taught."
            )
        episode = self.timeline.episode(number)
        self.go_to(step)
        return number, episode

    def step(self, by: int = 1) -> None:
        """Move by some steps, training where they are new, and work through the last one."""
        self._require_steps()
        goal = self.moment.steps + by
        if goal <= self.timeline.first_step:
            self.go_to(goal)
            return
        if goal > self.run.steps:
            if self.run.finished and self._past is None:
                raise InputError("This run is finished.")
            self.run.advance(goal - self.run.steps - 1)
            if not self.run.finished:  # A new step needs no replay, which some worlds cannot give.
                before, report = self.run.q_table.copy(), self.run.advance(1)
                self._past, self.worked = None, _worked(before, report, self.run)
                return
            goal = self.run.steps
        before = self.timeline.at(goal - 1).q_table.copy()
        report = self.timeline.step_after(goal - 1)
        self.go_to(goal)
        self.worked = _worked(before, report, self.moment)

    def step_to_episode_end(self) -> None:
        self._step_until(lambda engine: engine.position.episodes, "episode ends")

    def step_to_reward(self) -> None:
        self._step_until(
            lambda engine: engine.position.rewards_seen,
            "value changes" if self.run.config.plans else "reward comes",
        )

    def step_to_new_arrow(self) -> None:
        self._step_until(lambda engine: int(engine.table.changes[0]), "arrow changes")

    def _step_until(self, counter: Callable[[Engine], int], event: str) -> None:
        self._require_steps()
        steps = steps_until(self.moment, counter)
        if steps is None:
            raise InputError(f"No further {event} before this run's end.")
        self.step(steps)

    def _require_steps(self) -> None:
        """A step would quietly turn a finished table into a learner's."""
        if self.run.source != "trained" and not self.run.steps:
            raise InputError(f"This table was made whole ({self.run.method}), so it has no steps.")


def _worked(
    before: Floats, report: Report | Backup | None, after: Run
) -> WorkedStep | WorkedBackup | None:
    if isinstance(report, Backup):
        return WorkedBackup.of(report, after)
    return WorkedStep.between(before, report, after) if report else None
