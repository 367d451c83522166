"""A screen that is one bordered canvas, or list, above a line of key hints."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import OptionList

from tui_lake.tui.canvas import SMALLEST, Canvas, hint_line
from tui_lake.tui.shell import InShell

Result = TypeVar("Result")


class Sheet(ModalScreen[Result | None], InShell, inherit_bindings=False):
    DEFAULT_CSS = "Sheet { background: $background; }"
    BINDINGS: ClassVar[list[BindingType]] = [("escape,q", "leave")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def compose(self) -> ComposeResult:
        body = self.body()
        body.border_title = self._title
        yield body
        yield Canvas(self._draw_hints, "hints")

    def body(self) -> Widget:
        """What fills the frame, with the id `sheet`. Unless this is replaced, `draw` does."""
        return Canvas(self.draw, "sheet", smallest=(SMALLEST[0] - 4, SMALLEST[1] - 3))

    def draw(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    def hints(self) -> dict[str, str]:
        raise NotImplementedError

    def action_leave(self) -> None:
        self.dismiss(None)

    def on_screen_resume(self) -> None:
        self.shell.redraw()

    def _draw_hints(self, width: int, height: int) -> list[Text]:
        look = self.shell.look
        hints = {"esc": "close"} | self.hints()
        return [Text(" ") + hint_line(hints.items(), look.style("good"), look.style("muted"))]


class ChoiceList(OptionList):
    """Its highlight shows without colour, and without the focus."""

    DEFAULT_CSS = """
    ChoiceList, ChoiceList:focus, ChoiceList:ansi {
        border: none;
        padding: 0;
        background: transparent;
        background-tint: transparent;
        scrollbar-size-vertical: 1;
        text-wrap: nowrap;
        text-overflow: ellipsis;
        & > .option-list--option-highlighted {
            color: $background;
            background: $foreground;
            text-style: none;
        }
    }
    /* Textual's lists ignore `reverse`. */
    ChoiceList:ansi > .option-list--option-highlighted { text-style: bold underline; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("k", "cursor_up"), ("j", "cursor_down")]
