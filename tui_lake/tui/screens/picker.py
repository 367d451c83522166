"""Choosing a value from a list that narrows as you type, or typing one of your own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalGroup
from textual.widgets import Input, Static

from tui_lake.errors import InputError
from tui_lake.text import clipped, printable
from tui_lake.tui.screens.dialogs import Dialog
from tui_lake.tui.screens.sheet import ChoiceList

Value = TypeVar("Value", covariant=True)

_NOT_A_WORD = re.compile(r"[\d./:]")
_WIDEST_TITLE = 30
_NARROWEST, _WIDEST = 66, 110
_FRAME = 5
"""Columns that go to the border, its padding and the scroll bar."""


@dataclass(frozen=True)
class Pick(Generic[Value]):
    value: Value
    title: str
    line: str = ""
    name: str = ""
    """What the command line calls it, which can be typed too."""
    is_current: bool = False


class Picker(Dialog, Generic[Value]):
    DEFAULT_CSS = """
    Picker > VerticalGroup {
        min-width: 20;
        padding: 0 1;
        border: heavy $primary;
        border-title-color: $foreground;
        border-title-style: bold;
        background: $background;
    }
    Picker ChoiceList { height: auto; margin-bottom: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        ("up,shift+tab", "move('cursor_up')"),
        ("down,tab", "move('cursor_down')"),
        ("pageup", "move('first')"),
        ("pagedown", "move('last')"),
    ]

    def __init__(
        self,
        title: str,
        about: str,
        picks: Sequence[Pick[Value]],
        typed: Callable[[str], Sequence[Pick[Value]]],
        accept: Callable[[Value], object],
        text: str,
    ) -> None:
        """`text` invites typing, or with no `picks` is the value to edit.

        `typed` says what else some text could mean. If `accept` raises InputError, this stays open.
        """
        super().__init__()
        self._title, self._about = title, about
        self._picks, self._typed, self._accept = picks, typed, accept
        self._shown = list(picks)
        self._field = Input(placeholder=text, compact=True) if picks else Input(text, compact=True)
        self._field.cursor_blink = False
        self._list, self._complaint = ChoiceList(), Static()
        self._list.can_focus, self._list.display = False, bool(picks)
        self._complaint.display = False

    def compose(self) -> ComposeResult:
        with VerticalGroup() as frame:
            frame.border_title = self._title
            yield Static(Text(self._about))
            yield self._field
            yield self._list
            yield self._complaint
            moving = {"↑↓": "choose"} if self._picks else {}
            yield self.hints(moving | {"enter": "accept", "esc": "cancel"})

    def on_mount(self) -> None:
        self._show(self._picks, next((at for at, p in enumerate(self._picks) if p.is_current), 0))

    def on_resize(self) -> None:
        self.query_one(VerticalGroup).styles.width = self._width
        self._list.styles.max_height = max(2, self.size.height - 10)
        self._show(self._shown, self._list.highlighted or 0)

    @property
    def _width(self) -> int:
        longest = max((len(pick.line) for pick in self._picks), default=0)
        wanted = _title_width(self._picks) + longest + _FRAME
        return min(max(wanted, _NARROWEST), _WIDEST, self.app.size.width)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._picks:
            self._complaint.display = False
            self._show(self._matching(event.value.strip()), 0)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        picks = self._shown if self._picks else self._typed(event.value)
        try:
            if not picks:
                raise InputError("Nothing goes by that name.")
            self._accept(picks[self._list.highlighted or 0].value)
        except InputError as error:
            self._complaint.update(Text(printable(f"{error}\n"), self.shell.look.style("bad")))
            self._complaint.display = True
        else:
            self.dismiss(None)

    async def action_move(self, how: str) -> None:
        await self._list.run_action(how)

    def _matching(self, text: str) -> Sequence[Pick[Value]]:
        """Whole names first. A number or a path is meant as typed, and a word to find a choice."""
        if not text:
            return self._picks
        wanted = text.casefold()

        def closeness(pick: Pick[Value]) -> list[bool]:
            names = (pick.title.casefold(), pick.name.casefold())
            return [
                wanted in names,
                any(name.startswith(wanted) for name in names),
                any(wanted in name for name in names),
                wanted in pick.line.casefold(),
            ]

        found = sorted((p for p in self._picks if any(closeness(p))), key=closeness, reverse=True)
        if found and closeness(found[0])[0]:
            return found
        own = self._typed(text)
        return [*own, *found] if _NOT_A_WORD.search(text) else [*found, *own]

    def _show(self, picks: Sequence[Pick[Value]], highlighted: int) -> None:
        indent = _title_width(picks)
        room = max(self._width - _FRAME - indent, 10)

        def prompt(pick: Pick[Value]) -> Text:
            title = clipped(printable(pick.title), _WIDEST_TITLE)
            first = f"{'•' if pick.is_current else ' '} {title}".ljust(indent)
            lines = (line.ljust(room) for line in wrap(printable(pick.line), room))
            return Text.assemble((first, "bold"), f"\n{' ' * indent}".join(lines))

        self._shown = list(picks)
        self._list.set_options(map(prompt, picks)).highlighted = highlighted if picks else None


def _title_width(picks: Sequence[Pick[object]]) -> int:
    """With the mark before the titles and the gap after them."""
    return min(max((len(pick.title) for pick in picks), default=0), _WIDEST_TITLE) + 4
