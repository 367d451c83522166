"""The keys, how to read the screen, and the glossary."""

from typing import ClassVar

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from tui_lake import render
from tui_lake.text import printable
from tui_lake.tui.keys.commands import PANES
from tui_lake.tui.screens.sheet import Sheet

_READING = (
    "The score is that of the greedy policy, which always follows the arrows. Success is its "
    "chance of reaching the goal before the step limit. Wherever the world's odds are known, this "
    "is calculated, and not estimated from trials.",
    "The ceiling is the best score that any policy can get. A learner may settle a little below "
    "it, because the discount γ makes it prefer a quick way to a slow and safe one.",
    "In the grid, a tile's colour is its value and its arrow is its best move. Several arrows, or "
    "a shape such as ┬ with an arm for each, are moves that tie.",
    "In Config, a bold value is one that you chose. The rest come from the preset and the world. "
    "1 → 0.01 is a value that falls as training goes on.",
)


class _Page(VerticalScroll):
    DEFAULT_CSS = """
    _Page { scrollbar-size-vertical: 1; }
    _Page Static { margin-bottom: 1; min-width: 20; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        ("k", "scroll_up"),
        ("j", "scroll_down"),
        ("space", "page_down"),
    ]


class HelpScreen(Sheet[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("?", "leave"), ("g", "glossary")]

    def __init__(self, term: str | None = None) -> None:
        """With a `term`, it opens at that entry of the glossary; with "", at the first."""
        super().__init__("Help")
        self._terms = {name: Static(self._term(name)) for name in render.glossary.TERMS}
        self._glossary = Static(self._heading("Glossary"))
        self._opens_at = None if term is None else self._terms.get(term, self._glossary)

    def body(self) -> VerticalScroll:
        reading = [self._heading("Reading the screen"), Text("\n\n".join(_READING))]
        parts = map(Static, (*map(self._keys, (None, *PANES)), Group(*reading)))
        return _Page(*parts, self._glossary, *self._terms.values(), id="sheet")

    def on_mount(self) -> None:
        if self._opens_at:
            self._opens_at.scroll_visible(animate=False, top=True)

    def action_glossary(self) -> None:
        self._glossary.scroll_visible(animate=False, top=True)

    def hints(self) -> dict[str, str]:
        return {"↑↓": "scroll", "space": "page", "g": "glossary", "home": "keys"}

    def _heading(self, text: str) -> Text:
        return Text(text, self.shell.look.style("good"))

    def _keys(self, pane: str | None) -> RenderableType:
        keys, table = self.shell.keys, Table.grid(padding=(0, 2))
        table.add_column(width=10, justify="right", style=self.shell.look.style("accent"))
        for command in keys.of(pane):
            table.add_row(Text(keys.shown(command.id, every=True)), Text(command.help))
        return Group(self._heading(f"In {PANES[pane]}" if pane else "Anywhere"), table)

    def _term(self, name: str) -> RenderableType:
        term, view = render.glossary.TERMS[name], self.shell.view
        text = Text(term.meaning)
        if view:
            example = printable(term.example(view.moment))
            text.append(f"\n{example}", self.shell.look.style("accent"))
        return Group(Text(name, "bold"), Padding.indent(text, 2))
