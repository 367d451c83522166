"""The present run, its training and its view. Only the worker's thread calls this."""

from tui_lake.cancelling import uncancellable
from tui_lake.errors import InputError
from tui_lake.render import layers
from tui_lake.render.run_view import RunView
from tui_lake.training import starting
from tui_lake.training.pacing import DEFAULT_SPEED, SPEEDS, Pacer
from tui_lake.training.run import Run
from tui_lake.tui.recovery.unsaved_work import UnsavedWork
from tui_lake.tui.work.activity import aside
from tui_lake.tui.work.screening import Screening
from tui_lake.tui.work.time_cursor import TimeCursor
from tui_lake.tui.work.view import Status, View
from tui_lake.worlds.instance_file import is_absent


class Bench:
    def __init__(self, work: UnsavedWork) -> None:
        self._work = work
        self.status: Status = "ready"
        self._cursor: TimeCursor | None = None
        self._layer = ""
        self._speed = DEFAULT_SPEED
        self._pacer: Pacer | None = None
        self._screening = Screening()
        self._to_rehearse = False
        self._to_compile: Run | None = None
        self._run_view: tuple[tuple[Run, int], RunView] | None = None

    @property
    def cursor(self) -> TimeCursor:
        if self._cursor is None:
            raise InputError("There is no run yet.")
        return self._cursor

    @property
    def run(self) -> Run:
        return self.cursor.run

    @property
    def is_training(self) -> bool:
        return self.status == "training"

    def _adopt(self, run: Run, status: Status | None = None, *, carries_on: bool = False) -> None:
        run.prepare()
        self._work.take_run(None if status == "ready" else run, carries_on=carries_on)
        self.status = status or (
            "finished" if run.finished else "paused" if run.steps else "opened"
        )
        self._cursor, self._screening.showing = TimeCursor(run, self._cursor), None
        if status == "training":
            self._pace()
        elif status != "ready" and not is_absent(run.world):
            self._screening.greedy(run, plays=status == "solved")

    # Training

    def train_a_little(self) -> bool:
        """Returns whether more is due at once."""
        self.status = "paused"  # Where it stays if the environment fails.
        with self._work.lock, uncancellable():  # A slice is short, and `stop` comes next.
            behind = self._pacer.advance() if self._pacer else False
        self.status = "training"
        self.cursor.timeline.mark()
        self._screening.walk(self.run, self._pacer.reports if self._pacer else [])
        if self.run.finished:
            self._halt("finished")
        return behind

    def pause_or_resume(self) -> None:
        if self.is_training:
            self._halt("paused")
        elif self.status in ("paused", "stopped"):
            self.train_on()

    def stop(self) -> None:
        if self.status in ("training", "paused"):
            self._halt("stopped")
        elif self.needs_diagnosis:
            self.cursor.skip_diagnosis()

    def train_on(self) -> None:
        run = starting.lengthened(self.run) if self.run.finished else self.run
        starting.require_its_learner(run.config.request)
        self._adopt(run, "training", carries_on=self.status != "ready")

    def change_speed(self, by: int) -> None:
        self._speed = min(max(self._speed + by, 0), len(SPEEDS) - 1)
        self._pace()

    def hold(self) -> TimeCursor:
        """Pause, so that the run can be stepped, rewound or left."""
        if self.is_training:
            self._halt("paused")
        return self.cursor

    def _halt(self, status: Status) -> None:
        self.status = status
        self._screening.greedy(self.run, plays=status == "finished")

    def _pace(self) -> None:
        self._pacer = Pacer(self.run, SPEEDS[self._speed])

    # For the worker

    def view(self) -> View | None:
        if self._cursor is None:
            return None
        run, moment, present = self.run, self.cursor.moment, self._present()
        shown = present if moment is run else RunView.of(moment)
        if self.is_training and not SPEEDS[self._speed].is_walking:
            self._screening.recent(self.cursor.timeline)
        return View(
            self.status,
            present,
            shown,
            layers.layer(shown, self._layer),
            run.progress,
            SPEEDS[self._speed].label,
            self.cursor.worked,
            (self.cursor.diagnoses or []) if self._is_at_rest else [],
            tuple(self._work.other_pinned().values()),
            self._screening.showing,
        )

    @property
    def needs_diagnosis(self) -> bool:
        return self._is_at_rest and self.cursor.diagnoses is None

    def diagnose(self) -> None:
        self.cursor.diagnose()

    def keep(self) -> None:
        stepping = self._cursor is not None and self._cursor.worked is not None
        self._work.keep_in_passing(changing=self.is_training or stepping)

    def rehearse(self) -> None:
        """So that the first key of a rewind, or of a new learner, is as quick as the rest."""
        if not self.is_training and (proposed := self._to_compile):
            self._to_compile = None
            aside(lambda: proposed.engine.go(0))
        if self._to_rehearse:
            self._to_rehearse = False
            self.cursor.timeline.rehearse()

    @property
    def _is_at_rest(self) -> bool:
        return self.status not in ("ready", "training", "paused")

    def _present(self) -> RunView:
        if self._run_view is None or self._run_view[0] != (self.run, self.run.steps):
            self._run_view = ((self.run, self.run.steps), RunView.of(self.run))
        return self._run_view[1]
