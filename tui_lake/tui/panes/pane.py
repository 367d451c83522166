"""What the four panes share."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget

from tui_lake.render.terminal.lines import wrapped
from tui_lake.text import printable
from tui_lake.tui.canvas import Canvas
from tui_lake.tui.keys.commands import PANES
from tui_lake.tui.shell import InShell


class Pane(Widget, InShell, can_focus=True):
    NAME: ClassVar[str]

    def __init__(self) -> None:
        super().__init__(id=self.NAME)
        self.canvas = Canvas(self.draw, smallest=(16, 3), inputs=self.inputs)
        self.border_title = f"{list(PANES).index(self.NAME) + 1} {PANES[self.NAME]}"
        self._subtitle = ""

    def compose(self) -> ComposeResult:
        yield self.canvas

    def place(self, region: Region | None) -> None:
        self.display = region is not None
        if region:
            self.styles.offset, self.styles.width, self.styles.height = region.offset, *region.size

    def draw(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    def inputs(self) -> object:
        """All that the pane is drawn from, so that a key in another pane does not redraw it."""
        return object()

    def hints(self) -> list[tuple[str, str]]:
        return self.shell.keys.hints(self.NAME)

    def subtitle(self, text: str) -> None:
        text = printable(text)
        if text != self._subtitle:  # Setting it sends the whole pane again.
            self._subtitle = text
            self.border_subtitle = Content(text)

    def placeholder(self, text: str, width: int) -> list[Text]:
        return wrapped([Text(text, self.shell.look.style("muted"))], width)

    def key(self, command: str) -> str:
        return self.shell.keys.shown(command)
