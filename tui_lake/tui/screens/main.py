"""The four panes between a header and a footer: which are shown, and which has the focus."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Region
from textual.screen import Screen

from tui_lake.text import count, percent, printable
from tui_lake.tui.actions.files import FileActions
from tui_lake.tui.actions.lessons import LessonActions
from tui_lake.tui.actions.run import RunActions
from tui_lake.tui.canvas import SMALLEST, Canvas, hint_line, too_small
from tui_lake.tui.keys.commands import bindings
from tui_lake.tui.layout import ALL_PANES_FROM, Regions, Shape, arrange
from tui_lake.tui.panes.config import ConfigPane
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.panes.replay import ReplayPane
from tui_lake.tui.panes.table import TablePane
from tui_lake.tui.panes.training import TrainingPane


class MainScreen(Screen[None], RunActions, FileActions, LessonActions, inherit_bindings=False):
    AUTO_FOCUS = "#config"
    BINDINGS = bindings(None)

    def __init__(self) -> None:
        super().__init__()
        self.config, self.training = ConfigPane(), TrainingPane()
        self.table, self.replay = TablePane(), ReplayPane()
        self.panes: list[Pane] = [self.config, self.training, self.table, self.replay]
        self.pane: Pane = self.config
        self._zoomed = False
        self._regions: Regions = {}

    def compose(self) -> ComposeResult:
        yield Canvas(self._header, "header")
        yield Container(*self.panes, id="panes")
        yield Canvas(too_small, "too-small")
        yield Canvas(lambda width, _: self._lesson(width), "lesson")
        yield Canvas(self._footer, "footer")

    async def action_command(self, command_id: str) -> None:
        """Do a command by its name, first going to its pane if it has one."""
        command = self.shell.keys.commands[command_id]
        pane = next((pane for pane in self.panes if command.pane == pane.NAME), None)
        if pane:
            self.go_to(pane)
        await self.app.run_action(command.action, pane or self)

    def refresh_all(self) -> None:
        if not self.query("#too-small"):  # A last view can arrive while the app is closing.
            return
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
        view, (width, height) = self.shell.view, self.app.size
        self.query_one("#too-small").display = width < SMALLEST[0] or height < SMALLEST[1]
        # Two lines whatever the page, so that the panes hold still.
        rows = min(max(len(self._lesson(width)), 2), height // 3) if self.shell.teaching else 0
        strip = self.query_one("#lesson")
        if strip.display != bool(rows) or (rows and strip.size.height != rows):
            strip.display, strip.styles.height = bool(rows), rows
        height = max(height - 2 - rows, 1)
        regions = {self.pane.NAME: Region(0, 0, width, height)}
        if not self._zoomed and width >= ALL_PANES_FROM[0] and height >= ALL_PANES_FROM[1]:
            shape = Shape.of(view.run.world.grid) if view else Shape()
            regions = arrange(width, height, shape, explaining=bool(self.table.explanation))
        if regions != self._regions:
            self._regions = regions
            for pane in self.panes:
                pane.place(regions.get(pane.NAME))

    def _header(self, width: int, height: int) -> list[Text]:
        shell, view = self.shell, self.shell.view
        title = view.run.title if view else ""
        if view and (view.run.steps or view.status == "ready") and not view.run.plan:
            title += f" · seed {view.run.config.seed}"
        status = shell.busy
        if view and not status:
            status = "planning" if view.run.plan and view.status == "training" else view.status
            if view.status in ("paused", "stopped") and not view.run.plan:
                status += f" at {percent(view.progress)}"
            if view.run.episodes and (width > 100 or view.status == "training"):
                status += f" · {count(view.run.episodes, 'episode')}"
        left = Text.assemble((" tui-lake  ", shell.look.style("good")), printable(title))
        left.truncate(max(11, width - len(status) - 2), overflow="ellipsis", pad=True)
        return [left.append(f" {status}", shell.look.style("accent"))]

    def _lesson(self, width: int) -> list[Text]:
        shell = self.shell
        return shell.teaching.lines(shell.keys, shell.look, width) if shell.teaching else []

    def _footer(self, width: int, height: int) -> list[Text]:
        look, keys = self.shell.look, self.shell.keys
        own, (train, *optional, help_, quit_) = self.pane.hints(), keys.hints(None)
        if teaching := self.shell.teaching:
            train = (
                keys.shown("tools.lesson"),
                "lessons" if teaching.is_at_the_end else "next page",
            )
        while True:  # Drop the least needed until it fits.
            hints = [train, *own, *optional, help_, quit_]
            line = Text(" ") + hint_line(hints, look.style("good"), look.style("muted"))
            if len(line) <= width or not (optional or own):
                return [line]
            (optional or own).pop()

    def go_to(self, pane: Pane) -> None:
        self.pane = pane
        if pane is not self.table:
            self.table.explanation = ""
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
        if self.table.explanation:
            self.table.explanation = ""
        elif self._zoomed:
            self._zoomed = False
        else:
            self.leave_lesson()

    def tidy_panes(self) -> None:
        self._zoomed = False
        self.go_to(self.config)

    def action_window(self) -> None:
        self.replay.toggle_window()

    def action_theme(self) -> None:
        family = "ansi" if self.app.theme.startswith("ansi") else "textual"
        self.app.theme = f"{family}-{'light' if self.app.current_theme.dark else 'dark'}"

    def action_palette(self) -> None:
        self.app.action_command_palette()
