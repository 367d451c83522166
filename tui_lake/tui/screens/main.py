"""The four panes between a header and a footer: which are shown, and which has the focus."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from tui_lake.text import printable
from tui_lake.tui.actions.files import FileActions
from tui_lake.tui.actions.run import RunActions
from tui_lake.tui.canvas import SMALLEST, Canvas, hint_line, too_small
from tui_lake.tui.keys.commands import bindings
from tui_lake.tui.panes.config import ConfigPane
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.panes.replay import ReplayPane
from tui_lake.tui.panes.table import TablePane
from tui_lake.tui.panes.training import TrainingPane

_ALL_PANES_FROM = (78, 22)
_ROOMY_FROM = (110, 32)


class MainScreen(Screen[None], RunActions, FileActions, inherit_bindings=False):
    AUTO_FOCUS = "#config"
    BINDINGS = bindings(None)

    def __init__(self) -> None:
        super().__init__()
        self.config, self.training = ConfigPane(), TrainingPane()
        self.table, self.replay = TablePane(), ReplayPane()
        self.panes: list[Pane] = [self.config, self.training, self.table, self.replay]
        self.pane: Pane = self.config
        self._zoomed = False

    def compose(self) -> ComposeResult:
        yield Canvas(self._header, "header")
        with Horizontal(id="panes"):
            yield self.config
            with Vertical(id="right"):
                yield self.training
                with Horizontal(id="lower"):
                    yield self.table
                    yield self.replay
        yield Canvas(too_small, "too-small")
        yield Canvas(self._footer, "footer")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.pane.is_typing

    async def action_command(self, command_id: str) -> None:
        """Do a command by its name, first going to its pane if it has one."""
        command = self.shell.keys.commands[command_id]
        pane = next((pane for pane in self.panes if command.pane == pane.NAME), None)
        if pane:
            self.go_to(pane)
        await self.app.run_action(command.action, pane or self)

    def refresh_all(self) -> None:
        self.replay.take_episode()
        self._arrange()
        self.shell.redraw()

    def on_resize(self) -> None:
        self._arrange()

    def on_screen_resume(self) -> None:
        self.refresh_all()

    def on_descendant_focus(self) -> None:
        self.refresh_all()

    def _arrange(self) -> None:
        def reaches(size: tuple[int, int]) -> bool:
            return self.app.size.width >= size[0] and self.app.size.height >= size[1]

        shown = set(self.panes)
        if self._zoomed or not reaches(_ALL_PANES_FROM):
            shown = {self.pane}
        elif self.table.lesson and self.pane is self.table:
            shown = {self.table, self.training} if reaches(_ROOMY_FROM) else {self.table}
        for pane in self.panes:
            pane.display = pane in shown
        self.query_one("#lower").display = bool(shown & {self.table, self.replay})
        self.query_one("#right").display = shown != {self.config}
        self.query_one("#too-small").display = not reaches(SMALLEST)
        self.set_class(len(shown) == 1, "-alone")
        self.set_class(reaches(_ROOMY_FROM), "-roomy")

    def _header(self, width: int, height: int) -> list[Text]:
        shell, view = self.shell, self.shell.view
        title = view.run.title if view else ""
        if view and (view.run.steps or view.status == "ready"):
            title += f" · seed {view.run.config.seed}"
        status = shell.busy
        if view and not status:
            status = view.status
            if view.status in ("training", "paused", "stopped"):
                status += f" {view.progress:.0%}"
            if view.run.episodes and width > 100:
                status += f" · {view.run.episodes:,} episodes"
        left = Text.assemble((" tui-lake  ", shell.look.style("good")), printable(title))
        left.truncate(max(11, width - len(status) - 2), overflow="ellipsis", pad=True)
        return [left.append(f" {status}", shell.look.style("accent"))]

    def _footer(self, width: int, height: int) -> list[Text]:
        look, keys = self.shell.look, self.shell.keys
        own, (train, *optional, help_, quit_) = self.pane.hints(), keys.hints(None)
        if self.pane.is_typing:
            return [Text(" ") + hint_line(own, look.style("good"), look.style("muted"))]
        while True:  # Drop the least needed until it fits.
            hints = [train, *own, *optional, help_, quit_]
            line = Text(" ") + hint_line(hints, look.style("good"), look.style("muted"))
            if len(line) <= width or not (optional or own):
                return [line]
            (optional or own).pop()

    def go_to(self, pane: Pane) -> None:
        self.pane = pane
        if pane is not self.table:
            self.table.lesson = ""
        self._arrange()
        self.set_focus(pane, scroll_visible=False)

    def action_focus_config(self) -> None:
        self.go_to(self.config)

    def action_focus_training(self) -> None:
        self.go_to(self.training)

    def action_focus_table(self) -> None:
        self.go_to(self.table)

    def action_focus_replay(self) -> None:
        self.go_to(self.replay)

    def action_next_pane(self) -> None:
        self.go_to(self.panes[(self.panes.index(self.pane) + 1) % len(self.panes)])

    def action_previous_pane(self) -> None:
        self.go_to(self.panes[self.panes.index(self.pane) - 1])

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed

    def action_back(self) -> None:
        if self.table.lesson:
            self.table.lesson = ""
        else:
            self._zoomed = False

    def action_window(self) -> None:
        self.replay.toggle_window()

    def action_theme(self) -> None:
        family = "ansi" if self.app.theme.startswith("ansi") else "textual"
        self.app.theme = f"{family}-{'light' if self.app.current_theme.dark else 'dark'}"

    def action_palette(self) -> None:
        self.app.action_command_palette()
