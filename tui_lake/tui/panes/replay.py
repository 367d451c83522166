"""One episode, step by step. The pygame window, when it is open, follows this pane."""

from math import ceil
from typing import TYPE_CHECKING

from rich.text import Text
from textual.timer import Timer

from tui_lake import render
from tui_lake.render.terminal.lines import centred
from tui_lake.tui.keys.commands import bindings
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.work.activity import aside
from tui_lake.tui.work.view import Showing

if TYPE_CHECKING:
    from tui_lake.render.pictures.window import Window

_STEPS_A_SECOND = (0.5, 1, 2.5, 5, 10, 25)
# What plays unasked is over within so many frames, and keeps to its share of a slow link.
_MOST_FRAMES = {"once": 60, "in passing": 14}
_PASSING_SECONDS = 0.09
_BYTES_A_SECOND = 6000


class ReplayPane(Pane):
    NAME = "replay"
    BINDINGS = bindings(NAME)

    def __init__(self) -> None:
        super().__init__()
        self.showing: Showing | None = None
        self.step = 0
        self.window: Window | None = None
        self._speed = _STEPS_A_SECOND.index(5)
        self._stride = 1
        self._timer: Timer | None = None
        self._ansi: list[Text] | None = None
        """Gymnasium's own frame, while those are wanted."""
        self._awaits_ansi = False

    @property
    def is_playing(self) -> bool:
        return self._timer is not None

    @property
    def _last_step(self) -> int:
        return len(self.showing.episode.moves) if self.showing else 0

    def take_episode(self) -> None:
        """Begin anew if the view holds another episode, but let a passing one run to its end."""
        new, old = self.shell.view.showing if self.shell.view else None, self.showing
        if new is old or (new and old and new.how == old.how == "in passing" and self.is_playing):
            return
        self._stop()
        self.showing = new
        self._go(self._last_step if new and new.how == "live" else 0)
        if new and new.how in _MOST_FRAMES:
            self._stride = ceil(self._last_step / _MOST_FRAMES[new.how])
            self._wait()

    def inputs(self) -> object:
        own = self.showing, self.step, self._speed, self._ansi
        return self.showing or self.shell.view, self.shell.look, self.has_focus, own

    def draw(self, width: int, height: int) -> list[Text]:
        view, look, showing = self.shell.view, self.shell.look, self.showing
        if showing is None:
            self.subtitle("")
            grid = view.run.world.grid if view else None
            if view and grid and grid.is_a_place:
                hint = Text(f"{self.key('tools.play')} lets you try it", look.style("muted"))
                start = render.grid.first_focus(view.run)
                board = render.replay.board(grid, look, width, height - 1, start)
                return [*board, *centred([hint], width)]
            return self.placeholder(f"Episodes play here. {self.key('run.train')} trains.", width)
        speed = f" · {_STEPS_A_SECOND[self._speed]:g} steps a second" * self.has_focus
        title, passing = showing.title, showing.how in ("in passing", "live")
        self.subtitle(title + speed if len(title + speed) <= width - 4 and not passing else title)
        if self._ansi is not None:
            return centred(self._ansi, width, height)
        return render.replay.frame(showing.episode, self.step, look, width, height)

    def action_play(self) -> None:
        if self.is_playing:
            return self._stop()
        if self.showing is None:
            return self.action_new_episode()
        if self.step == self._last_step:
            self._go(0)
        self._stride = 1
        return self._wait()

    def action_back(self) -> None:
        self._stop()
        self._go(self.step - 1)

    def action_forward(self) -> None:
        self._stop()
        self._go(self.step + 1)

    def action_to_start(self) -> None:
        self._stop()
        self._go(0)

    def action_to_end(self) -> None:
        self._stop()
        self._go(self._last_step)

    def action_new_episode(self) -> None:
        self.shell.do(lambda bench: bench.new_episode(plays=True))

    def action_faster(self) -> None:
        self._speed = min(self._speed + 1, len(_STEPS_A_SECOND) - 1)

    def action_slower(self) -> None:
        self._speed, self._stride = max(self._speed - 1, 0), 1

    def action_switch_view(self) -> None:
        self._ansi = [] if self._ansi is None else None
        self._fetch_ansi()

    def toggle_window(self) -> None:
        if self.window and self.window.is_open:
            return self.window.close()

        def keep(window: "Window") -> None:
            if self.window:  # The key was pressed twice while the first was opening.
                self.window.close()
            self.window = window
            self.shell.children_to_end.callback(window.close)
            self._go(self.step)

        def fall_back(reason: str) -> None:
            self.shell.tell(f"{reason} The Replay pane shows the same episode.")

        return self.shell.do(
            lambda bench: render.window.Window(bench.episode_or_new()),
            keep,
            failed=fall_back,
            busy="opening the window",
        )

    def hints(self) -> list[tuple[str, str]]:
        (key, word), *others = super().hints()
        return [(key, "pause" if self.is_playing else word), *others]

    def _wait(self, sent: int = 0) -> None:
        seconds = 1 / _STEPS_A_SECOND[self._speed]
        if self.showing and self.showing.how == "in passing":
            seconds = max(_PASSING_SECONDS, sent / _BYTES_A_SECOND)
        self._timer = self.set_timer(seconds, self._tick)

    def _tick(self) -> None:
        if self._timer is None:  # It was stopped just as it fired.
            return
        self._stop()
        is_over = self.step == self._last_step
        self._go(self.step + self._stride)
        if not is_over:
            self._wait(self.shell.redraw())
            return
        self.take_episode()
        self.shell.redraw()

    def _stop(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = None

    def _go(self, step: int) -> None:
        self.step = min(max(step, 0), self._last_step)
        if self.showing and self.window:
            self.window.show(self.showing.episode, self.step)
        self._fetch_ansi()

    def _fetch_ansi(self) -> None:
        """One frame at a time: those that come due meanwhile are skipped."""
        showing, step = self.showing, self.step
        if self._ansi is None or showing is None or self._awaits_ansi:
            return

        def show(lines: list[Text]) -> None:
            self._ansi, self._awaits_ansi = None if self._ansi is None else lines, False
            if (showing, step) != (self.showing, self.step):
                self._fetch_ansi()

        def give_up(reason: str) -> None:
            self._ansi, self._awaits_ansi = None, False
            self.shell.tell(reason)

        self._awaits_ansi = True
        self.shell.do(
            lambda _: aside(lambda: render.camera.ansi_frame(showing.episode, step)),
            show,
            failed=give_up,
        )
