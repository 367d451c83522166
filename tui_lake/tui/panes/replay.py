"""One episode, step by step. The pygame window, when it is open, follows this pane."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.timer import Timer

from tui_lake import render
from tui_lake.tui.keys.commands import bindings
from tui_lake.tui.panes.pane import Pane

if TYPE_CHECKING:
    from tui_lake.render.pictures.window import Window
    from tui_lake.worlds.episodes import Episode

_FPS = (0.5, 1, 2.5, 5, 10, 25)


class ReplayPane(Pane):
    NAME = "replay"
    BINDINGS = bindings(NAME)

    def __init__(self) -> None:
        super().__init__()
        self.episode: Episode | None = None
        self.step = 0
        self.window: Window | None = None
        self._speed = _FPS.index(2.5)
        self._timer: Timer | None = None

    def take_episode(self) -> None:
        """Begin anew if the view holds another episode."""
        view = self.shell.view
        if view and view.episode is not self.episode:
            self.episode = view.episode
            self._go(0)

    def draw(self, width: int, height: int) -> list[Text]:
        view = self.shell.view
        if view is None or self.episode is None:
            self.subtitle("")
            return self.placeholder(
                f"An episode appears here after training ({self.key('run.train')}), or on "
                f"{self.key('replay.new_episode')} in this pane.",
                width,
            )
        label = f"{view.episode_title} · {_FPS[self._speed]:g} fps"
        self.subtitle(label if len(label) <= width - 4 else view.episode_title)
        return render.replay.frame(self.episode, self.step, self.shell.look, width, height)

    def action_play(self) -> None:
        if self._timer:
            return self._stop()
        if self.episode is None:
            self.action_new_episode()
        elif self.step == len(self.episode.moves):
            self._go(0)
        self._timer = self.set_interval(1 / _FPS[self._speed], self._tick)
        return None

    def action_back(self) -> None:
        self._stop()
        self._go(self.step - 1)

    def action_forward(self) -> None:
        self._stop()
        self._go(self.step + 1)

    def action_to_start(self) -> None:
        self._go(0)

    def action_to_end(self) -> None:
        self._go(len(self.episode.moves) if self.episode else 0)

    def action_new_episode(self) -> None:
        self.shell.do(lambda bench: bench.new_episode())

    def action_faster(self) -> None:
        self._change_speed(1)

    def action_slower(self) -> None:
        self._change_speed(-1)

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
        return [(key, "pause" if self._timer else word), *others]

    def _change_speed(self, by: int) -> None:
        self._speed = min(max(self._speed + by, 0), len(_FPS) - 1)
        if self._timer:
            self._stop()
            self.action_play()

    def _tick(self) -> None:
        self._go(self.step + 1)
        if self.step == (len(self.episode.moves) if self.episode else 0) and self.shell.is_settled:
            self._stop()
        self.shell.redraw()

    def _stop(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = None

    def _go(self, step: int) -> None:
        self.step = min(max(step, 0), len(self.episode.moves) if self.episode else 0)
        if self.episode and self.window:
            self.window.show(self.episode, self.step)
