"""Small questions: a choice by one key, or a line of text."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.events import Key
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from tui_lake.text import count, printable
from tui_lake.tui.canvas import hint_line
from tui_lake.tui.shell import InShell, Shell


class Dialog(ModalScreen[str | None], InShell):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss(None)")]

    def hints(self, hints: dict[str, str]) -> Static:
        look = self.shell.look
        return Static(hint_line(hints.items(), look.style("good"), look.style("muted")))


class Choice(Dialog):
    def __init__(self, question: str, answers: dict[str, str], cancel: str = "cancel") -> None:
        super().__init__()
        self._question, self._answers, self._cancel = question, answers, cancel

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Text(printable(self._question) + "\n"))
            yield self.hints(self._answers | {"esc": self._cancel})

    def on_key(self, event: Key) -> None:
        if event.key in self._answers:
            event.stop()
            self.dismiss(event.key)


class Offer(Choice):
    """A choice that does not stand in the way: any other key declines it, and then acts."""

    BINDINGS: ClassVar[list[BindingType]] = [("enter", "accept")]

    def action_accept(self) -> None:
        self.dismiss(next(iter(self._answers)))

    def give_way_to(self, key: str) -> None:
        if key not in (*self._answers, "enter", "escape"):
            self.dismiss(None)


class Prompt(Dialog):
    def __init__(self, question: str, value: str, complaint: str = "") -> None:
        super().__init__()
        self._question, self._value, self._complaint = question, value, complaint

    def compose(self) -> ComposeResult:
        field = Input(self._value, compact=True)
        field.cursor_blink = False
        with Vertical():
            yield Static(Text(self._question))
            yield field
            if self._complaint:
                yield Static(Text(printable(self._complaint) + "\n", self.shell.look.style("bad")))
            yield self.hints({"enter": "accept", "esc": "cancel"})

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.is_current:
            self.dismiss(event.value.strip() or None)


def ask_for_path(
    shell: Shell,
    question: str,
    suggestion: str,
    then: Callable[[Path], None],
    *,
    replacing: bool = False,
    suffix: str = "",
) -> None:
    def answered(text: str | None) -> None:
        if text is None:
            return
        path = Path(os.path.expanduser(text if text.lower().endswith(suffix) else text + suffix))  # noqa: PTH111
        confirm_replacing(shell, [path] if replacing else [], lambda: then(path))

    shell.push_screen(Prompt(question, suggestion), answered)


def confirm_replacing(shell: Shell, paths: list[Path], then: Callable[[], None]) -> None:
    existing = [path for path in paths if os.path.lexists(path)]
    if not existing:
        return then()
    others = f" and {count(len(existing) - 1, 'other file')}" if len(existing) > 1 else ""
    question = Choice(f"Replace {existing[0]}{others}?", {"y": "replace"})
    shell.push_screen(question, lambda answer: then() if answer else None)
    return None
