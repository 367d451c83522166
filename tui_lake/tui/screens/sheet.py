"""A screen that is one bordered canvas above a line of key hints."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.events import Key
from textual.screen import ModalScreen

from tui_lake.tui.canvas import SMALLEST, Canvas, hint_line
from tui_lake.tui.shell import InShell

Result = TypeVar("Result")

_VI_KEYS = {"h": "left", "j": "down", "k": "up", "l": "right"}
OFFSETS = {"left": (0, -1), "down": (1, 0), "up": (-1, 0), "right": (0, 1)}


class Sheet(ModalScreen[Result | None], InShell, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [("escape,q", "leave")]
    DEFAULT_CSS = "Sheet { background: $background; }"

    def __init__(self, title: str) -> None:
        super().__init__()
        within_frame = (SMALLEST[0] - 4, SMALLEST[1] - 3)
        self.canvas = Canvas(self.draw, "sheet", within_frame)
        self.canvas.border_title = title

    def compose(self) -> ComposeResult:
        yield self.canvas
        yield Canvas(self._draw_hints, "hints")

    def draw(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    def hints(self) -> dict[str, str]:
        raise NotImplementedError

    def press(self, key: str) -> None:
        """Act on a key: its character if it has one, with hjkl turned into the arrows."""

    def action_leave(self) -> None:
        self.dismiss(None)

    def on_key(self, event: Key) -> None:
        key = event.character if event.is_printable and event.key != "space" else event.key
        self.press(_VI_KEYS.get(key or "", key or ""))
        self.shell.redraw()

    def on_screen_resume(self) -> None:
        self.shell.redraw()

    def _draw_hints(self, width: int, height: int) -> list[Text]:
        look = self.shell.look
        hints = {"esc": "close"} | self.hints()
        return [Text(" ") + hint_line(hints.items(), look.style("good"), look.style("muted"))]


def scrolled(position: int, key: str, page: int, last: int) -> int:
    """A position in a list after a key that may or may not move it."""
    moves = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "home": -last, "end": last}
    return max(0, min(position + moves.get(key, 0), last))
