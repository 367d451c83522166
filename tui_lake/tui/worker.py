"""The one thread in which runs are touched. Keys never wait for it."""

from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.message import Message

from tui_lake.errors import LakeError
from tui_lake.tui.view import View

if TYPE_CHECKING:
    from tui_lake.tui.workbench import Workbench

_FRAME_SECONDS = 0.2
_BYTES_A_SECOND = 15_000
_PACE_SECONDS = 0.03


class Job(NamedTuple):
    work: Callable[["Workbench"], Any]
    then: Callable[[Any], object] | None = None
    """Called in the app's thread with the result, as `failed` is with a message."""
    failed: Callable[[str], object] | None = None
    busy: str = ""


class Finished(Message):
    def __init__(self, job: Job | None, result: Any = None, error: str = "") -> None:
        super().__init__()
        self.job, self.result, self.error = job, result, error


class Viewed(Message):
    def __init__(self, view: View | None, jobs_done: int) -> None:
        super().__init__()
        self.view, self.jobs_done = view, jobs_done


class Worker:
    def __init__(self, post: Callable[[Message], object]) -> None:
        self._post = post
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._jobs_done = 0
        self.jobs_sent = 0
        self._link_free_at = 0.0
        # A daemon, so that quitting never waits for a compilation.
        self._thread = Thread(target=self._serve, name="workbench", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._jobs.put(None)

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def submit(self, job: Job) -> None:
        self.jobs_sent += 1
        self._jobs.put(job)

    def account(self, n_bytes: int) -> None:
        """Note what the screen has sent. While training, views wait until a slow link has it."""
        self._link_free_at = min(
            max(self._link_free_at, monotonic()) + n_bytes / _BYTES_A_SECOND, monotonic() + 3
        )

    def _serve(self) -> None:
        from tui_lake.tui.workbench import Workbench  # Here is where Numba gets imported.

        bench, last_view, behind = Workbench(), 0.0, False
        while True:
            try:
                timeout = None if not bench.is_training else 0 if behind else _PACE_SECONDS
                if (job := self._jobs.get(timeout=timeout)) is None:
                    self._attempt(bench, Workbench.close)
                    return
            except Empty:
                behind = self._attempt(bench, Workbench.train_a_little)
                if bench.is_training and monotonic() < max(
                    last_view + _FRAME_SECONDS, self._link_free_at
                ):
                    continue
            else:
                self._attempt(bench, job.work, job)
                self._jobs_done += 1
                if not self._jobs.empty() and monotonic() - last_view < _FRAME_SECONDS:
                    continue  # A held key: show where it leads, not every place on the way.
            self._post(Viewed(self._attempt(bench, Workbench.view), self._jobs_done))
            last_view = monotonic()
            self._attempt(bench, Workbench.catch_up)

    def _attempt(
        self, bench: "Workbench", work: Callable[["Workbench"], Any], job: Job | None = None
    ) -> Any:
        try:
            result = work(bench)
        except LakeError as error:
            self._post(Finished(job, error=str(error)))
        except Exception as error:  # Even a bug must not cost the user their run.
            self._post(Finished(job, error=f"Unexpected {type(error).__name__}: {error}"))
        else:
            if job:
                self._post(Finished(job, result))
            return result
        return None
