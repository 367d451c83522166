"""What every screen and pane can count on: the view, the form, the look, and the worker."""

import asyncio
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, cast

from rich.segment import Segment
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter
from textual.message_pump import MessagePump

from tui_lake import render
from tui_lake.config import Config, Settings, resolve
from tui_lake.errors import InputError
from tui_lake.render.terminal.look import TO_ASCII, Depth, Look, depth_of, wants_ascii
from tui_lake.text import printable
from tui_lake.tui.canvas import Canvas
from tui_lake.tui.keys.commands import Keys
from tui_lake.tui.recovery.unsaved_work import UnsavedWork
from tui_lake.tui.teaching import Teaching
from tui_lake.tui.work.job import Done, Failed, Job, Result, Stopped, Viewed
from tui_lake.tui.work.view import View
from tui_lake.tui.work.worker import Worker

if TYPE_CHECKING:
    from tui_lake.render.measures import Measure
    from tui_lake.tui.work.workbench import Workbench

GETTING_READY = "getting ready"
_STATUS_SECONDS = 0.1


class _Ascii(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(TO_ASCII), *rest) for text, *rest in segments]  # type: ignore[arg-type]


class Shell(App[None]):
    def __init__(self, draft: Config, keys: Keys) -> None:
        # With ANSI colours, NO_COLOR gets the terminal's own two instead of shades of grey.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.keys = keys
        self.draft, self.resolved = draft, resolve(draft)
        """The form's settings as asked for, and as worked out: at first only as a preview."""
        self.task_in_words = ""
        """What the agent is to do in the form's world."""
        self.drafts_by_world: dict[str, Config] = {}
        """The form as it last was for each world, the latest last."""
        self.complaint = ""
        """Why the latest change to the form was refused."""
        self.refusal = ""
        """Why the app could not start."""
        self._last_good: tuple[Config, Settings] | None = None
        self.view: View | None = None
        self.measure: Measure = "score"
        """What every chart shows."""
        self.teaching: Teaching | None = None
        self.work = UnsavedWork(draft)
        self.worker = Worker(self.post_message, self.work)
        self.children_to_end = ExitStack()
        self.busy = ""
        """What the worker is at, if it is something slow."""
        self.farewell: list[str] = []
        """What to print once the screen is gone."""
        self.is_quitting = False
        self.keys_may_go = asyncio.Event()
        self.keys_may_go.set()
        self._closing_down = Lock()
        self._jobs_shown = 0
        self._own_filters = [_Ascii()] if wants_ascii() else []
        self._depth: Depth = "none" if self.no_color else depth_of(self.console)

    @property
    def look(self) -> Look:
        return Look(self.current_theme.dark, self._depth)

    @property
    def is_preview(self) -> bool:
        """Whether the form's world has yet to be heard on the settings that depend on it."""
        return self._last_good is None or self._last_good[0] is not self.draft

    @property
    def is_settled(self) -> bool:
        """Whether the screen shows the outcome of everything that was asked for."""
        return self._jobs_shown == self.worker.jobs_sent

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._own_filters]

    def do(
        self,
        work: Callable[["Workbench"], Result],
        then: Callable[[Result], object] | None = None,
        *,
        failed: Callable[[str], object] | None = None,
        busy: str = "working",
    ) -> None:
        """Have the worker do something, and `then` hand over the result in this thread."""
        self.worker.submit(Job(work, then, failed, busy))

    def hold_keys(self) -> None:
        """Until the worker has answered, since they are meant for what its answer will show."""
        self.keys_may_go.clear()

    def save(self, path: Path, write: Callable[["Workbench"], None]) -> None:
        """As `do`, but neither stopping nor quitting cuts it short."""
        saved = f"Saved {path}"
        self.worker.submit(Job(write, lambda _: self.tell(saved), busy="saving", must_finish=True))

    def propose(self, draft: Config, preview: Settings | None = None) -> None:
        """Change the form. If its world turns out not to work, the change is taken back."""

        def check(bench: "Workbench") -> tuple[Settings, str]:
            from tui_lake.worlds.catalogue import build_world

            resolved = bench.propose(draft)
            return resolved, build_world(resolved).task

        def accept(outcome: tuple[Settings, str]) -> None:
            self._last_good = (draft, outcome[0])
            self.task_in_words = outcome[1]
            if self.draft is draft:
                self.resolved = outcome[0]

        def take_back() -> None:
            if self._last_good and self.draft is draft:
                del self.drafts_by_world[str(draft.env)]
                self._set_form(*self._last_good)

        def refuse(message: str) -> None:
            if is_first:  # It came from the command line.
                return self.give_up(message)
            take_back()
            self.complaint = message
            return self.tell(message, error=True)

        is_first = not self.worker.jobs_sent
        try:
            self._set_form(draft, preview or resolve(draft))
        except InputError as error:
            refuse(str(error))
        else:
            self.worker.submit(Job(check, accept, refuse, GETTING_READY, take_back))

    def _set_form(self, draft: Config, resolved: Settings) -> None:
        self.draft, self.resolved, self.complaint = draft, resolved, ""
        self.work.draft = draft
        self.drafts_by_world.pop(str(draft.env), None)
        self.drafts_by_world[str(draft.env)] = draft

    def quit(self) -> None:
        self.is_quitting = True
        self.exit()

    def close_down(self) -> None:
        """Keep the work and end what the app started. Any thread may call this, and again."""
        with self._closing_down:
            self.farewell += self.worker.stop()
            self.farewell += self.work.close(on_purpose=self.is_quitting)
            self.children_to_end.close()

    def give_up(self, message: str) -> None:
        self.refusal = self.refusal or message
        self.exit()

    def tell(self, *messages: str, error: bool = False) -> None:
        if messages:
            self.clear_notifications()  # A pile of them would hide the panes.
        for message in messages:
            self.notify(
                printable(message),
                severity="error" if error else "information",
                timeout=8 if error or len(message) > 60 else 3,
                markup=False,
            )

    def on_mount(self) -> None:
        self.set_interval(_STATUS_SECONDS, self._watch_worker)

    def _watch_worker(self) -> None:
        self.tell(*self.work.take_notices())
        if (busy := self.worker.activity.shown) != self.busy:
            self.busy = busy
            self.redraw()

    def next_measure(self) -> None:
        self.measure = render.measures.next_measure(self.measure)

    def redraw(self) -> int:
        """Returns about how many bytes that sends to the terminal."""
        sent = 0
        for screen in reversed(self.screen_stack):
            sent += sum(canvas.redraw() for canvas in screen.query(Canvas))
            if screen.styles.background.a == 1:  # Nothing shows through it.
                break
        self.worker.account(sent)
        return sent

    def on_done(self, message: Done) -> None:
        message.then()

    def on_failed(self, message: Failed) -> None:
        if message.then:
            message.then(message.reason)
        else:
            self.tell(message.reason, error=True)

    def on_stopped(self, message: Stopped) -> None:
        self.tell(f"Stopped {message.busy}.")
        if message.then:
            message.then()

    def on_viewed(self, message: Viewed) -> None:
        self.view, self._jobs_shown = message.view or self.view, message.jobs_done
        self.busy = self.worker.activity.shown
        self.on_new_view()
        if message.jobs_done == self.worker.jobs_sent:
            self.keys_may_go.set()

    def on_new_view(self) -> None:
        self.redraw()


class InShell(MessagePump):
    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)
