"""The one thread in which runs are changed. Keys never wait for it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event, Thread, Timer
from time import monotonic
from typing import TYPE_CHECKING

from textual.message import Message

from tui_lake.cancelling import Cancelled
from tui_lake.errors import LakeError
from tui_lake.tui.error_log import record
from tui_lake.tui.recovery.unsaved_work import UnsavedWork
from tui_lake.tui.work.activity import Activity, watch_compiler
from tui_lake.tui.work.job import Done, Failed, Job, Result, Stopped, Viewed

if TYPE_CHECKING:
    from tui_lake.tui.work.workbench import Workbench

_FRAME_SECONDS = 0.11
_DIAGNOSIS_SECONDS = 0.2
_BYTES_A_SECOND = 15_000
_PACE_SECONDS = 0.03
_GRACE_SECONDS = 0.25
_LONGEST_WAIT_SECONDS = 8


class Worker:
    def __init__(self, post: Callable[[Message], object], work: UnsavedWork) -> None:
        self._post, self._work = post, work
        self._jobs: SimpleQueue[Callable[[Workbench], None] | None] = SimpleQueue()
        self._jobs_done = 0
        self.jobs_sent = 0
        self.activity = Activity("starting")
        self._cancelled = Event()
        """Shared by all the work that is asked for between one `cancel` and the next."""
        self._is_stopping = False
        self._unfinished: list[object] = []
        self._last_errors: list[str] = []
        self._link_free_at = 0.0
        self._awaits_screen = False
        # A daemon, so that quitting never waits for a compilation.
        self._thread = Thread(target=self._serve, name="workbench", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def submit(self, job: Job[Result]) -> None:
        self.jobs_sent += 1
        self._unfinished += [job] * job.must_finish
        cancelled = Event() if job.must_finish else self._cancelled
        self._jobs.put(lambda bench: self._do(bench, job, cancelled))

    def cancel(self) -> None:
        """Stop all that has been asked for so far, but for what finishes in a moment anyway."""
        Timer(_GRACE_SECONDS, self._cancelled.set).start()
        self._cancelled = Event()

    def stop(self) -> list[str]:
        """Drop all but the jobs that must finish, and wait for those. Returns their errors."""
        self._is_stopping = True
        self._cancelled.set()
        self._jobs.put(None)
        while self._unfinished and self._thread.is_alive():
            self.wait(_PACE_SECONDS)
        errors, self._last_errors = self._last_errors, []
        return errors

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def account(self, n_bytes: int) -> None:
        """Note what the screen has sent. While training, views wait until a slow link has it."""
        now, seconds = monotonic(), n_bytes / _BYTES_A_SECOND
        self._link_free_at = min(
            max(self._link_free_at, now) + seconds, now + _LONGEST_WAIT_SECONDS
        )
        self._awaits_screen = False

    def _serve(self) -> None:
        from tui_lake.tui.work.workbench import Workbench  # Here is where Numba gets imported.

        watch_compiler()
        bench, last_view, behind = Workbench(self._work), 0.0, False
        while True:
            try:
                timeout = None if not bench.is_training else 0 if behind else _PACE_SECONDS
                if (do_job := self._jobs.get(timeout=timeout)) is None:
                    return
            except Empty:
                behind = bool(self._chore(bench.train_a_little))
                due = max(last_view + _FRAME_SECONDS, self._link_free_at)
                if bench.is_training and (self._awaits_screen or monotonic() < due):
                    continue
            else:
                do_job(bench)
                if not self._jobs.empty() and monotonic() - last_view < _FRAME_SECONDS:
                    continue  # A held key: show where it leads, not every place on the way.
            if not self._is_stopping:
                self._show(bench)
                last_view = monotonic()

    def _do(self, bench: "Workbench", job: Job[Result], cancelled: Event) -> None:
        if job.must_finish or not self._is_stopping:
            try:
                result = self._attempt(lambda: job.work(bench), job.busy, cancelled.is_set)
            except Cancelled:
                self._answer(Stopped(job.busy, job.stopped))
            except LakeError as error:
                self._answer(Failed(str(error), job.failed))
                if job.must_finish and self._is_stopping:
                    self._last_errors.append(str(error))
            else:
                if job.then:
                    self._answer(Done(partial(job.then, result)))
        if job.must_finish:
            self._unfinished.remove(job)
        self._jobs_done += 1

    def _show(self, bench: "Workbench") -> None:
        """Post a view. What can wait comes after it, and gives way to the next key."""

        def post_view() -> None:
            view = self._chore(bench.view, "scoring")
            is_whole = not bench.needs_diagnosis
            self._awaits_screen = True
            self._post(Viewed(view, self._jobs_done if is_whole else -1))

        def is_wanted() -> bool:
            return not self._jobs.empty()

        if bench.needs_diagnosis:  # On a small world this is quick, and one view shows it all.
            too_late = monotonic() + _DIAGNOSIS_SECONDS
            self._chore(bench.diagnose, "diagnosing", lambda: monotonic() > too_late)
        post_view()
        self._chore(bench.keep, "keeping the run")
        if bench.needs_diagnosis and not is_wanted():
            self._chore(bench.diagnose, "diagnosing", is_wanted)
            post_view()
        self._chore(bench.rehearse, "", is_wanted)

    def _chore(
        self,
        work: Callable[[], Result],
        name: str = "",
        give_way: Callable[[], bool] = lambda: False,
    ) -> Result | None:
        """Work that no key asked for, of which the user hears only if it fails."""
        cancelled = self._cancelled
        try:
            with suppress(Cancelled):
                return self._attempt(work, name, lambda: cancelled.is_set() or give_way())
        except LakeError as error:
            self._answer(Failed(str(error)))
        return None

    def _attempt(
        self, work: Callable[[], Result], name: str, should_stop: Callable[[], bool]
    ) -> Result:
        self.activity = Activity(name, should_stop)
        try:
            with self.activity.under_way():
                return work()
        except (Cancelled, LakeError):
            raise
        except Exception as error:  # Even a bug must not cost the user their run.
            raise LakeError(record(error)) from error
        finally:
            self.activity = Activity()

    def _answer(self, message: Message) -> None:
        if not self._is_stopping:
            self._post(message)
