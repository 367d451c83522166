"""Choosing a recent or saved run, a drawn world, a table or a sweep."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from tui_lake.storage.places import SAVED_TABLES, is_sweep
from tui_lake.storage.recent import date_of
from tui_lake.text import printable
from tui_lake.tui.screens.dialogs import ask_for_path
from tui_lake.tui.screens.sheet import ChoiceList, Sheet

if TYPE_CHECKING:
    from tui_lake.storage.catalogue import Entry
    from tui_lake.tui.work.workbench import Workbench


class OpenScreen(Sheet[Path]):
    DEFAULT_CSS = "OpenScreen #sheet > * { min-width: 20; } OpenScreen ChoiceList { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("/", "type_path"),
        ("tab", "switch_recent"),
        ("left,h,backspace", "go_up"),
        ("right,l", "go_in"),
    ]

    def __init__(self) -> None:
        super().__init__("Open")
        self._folder = SAVED_TABLES if SAVED_TABLES.is_dir() else Path()
        self._entries: tuple[Entry, ...] = ()
        self._with_recent = True
        self._heading, self._list = Static("Looking…"), ChoiceList()

    def body(self) -> Vertical:
        return Vertical(self._heading, self._list, id="sheet")

    def on_mount(self) -> None:
        self._enter(self._folder, with_recent=True)

    def on_resize(self) -> None:
        self._list_entries(self._list.highlighted or 0)

    def hints(self) -> dict[str, str]:
        others = "files only" if self._with_recent else "recent too"
        return {"↑↓": "choose", "enter": "open", "tab": others, "←": "folder above", "/": "a path"}

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(self._entries[event.option_index].path)

    def action_type_path(self) -> None:
        ask_for_path(self.shell, "Open the file", "", self._choose)

    def action_switch_recent(self) -> None:
        self._enter(self._folder, with_recent=not self._with_recent)

    def action_go_up(self) -> None:
        self._enter(Path(os.path.normpath(self._folder / "..")))

    def action_go_in(self) -> None:
        if self._list.highlighted is not None:
            self._choose(self._entries[self._list.highlighted].path)

    def _choose(self, path: Path) -> None:
        if os.path.isdir(path) and not is_sweep(path):  # noqa: PTH112
            self._enter(path)
        else:
            self.dismiss(path)

    def _enter(self, folder: Path, *, with_recent: bool = False) -> None:
        def look_inside(bench: "Workbench") -> "tuple[Entry, ...]":
            from tui_lake.storage.catalogue import in_order, list_entries

            return tuple(
                in_order([*list_entries(folder), *(bench.recent() if with_recent else ())])
            )

        def show(entries: "tuple[Entry, ...]") -> None:
            if not self.is_attached:
                return
            self._folder, self._entries, self._with_recent = folder, entries, with_recent
            where = "Recent work, and files in" if with_recent else "In"
            heading = Text(f"{where} {printable(folder)}/", self.shell.look.style("muted"))
            self._heading.update(heading if entries else Text.assemble(heading, "\nNothing yet."))
            self._list_entries(0)

        self.shell.do(look_inside, show, busy="listing files")
        self.shell.hold_keys()

    def _list_entries(self, highlighted: int) -> None:
        self._list.set_options(map(self._prompt, self._entries))
        self._list.highlighted = highlighted if self._entries else None

    def _prompt(self, entry: "Entry") -> Text:
        name = entry.title or os.path.relpath(entry.path, self._folder) + "/" * entry.is_folder
        title = Text(_one_line(name), "bold")
        title.truncate(max(self.size.width - 15, 10), overflow="ellipsis", pad=True)
        details = f"\n  {date_of(entry.time)} · {_one_line(entry.description)}"
        return Text.assemble(title, (f"{entry.score:>10}", "bold"), details)


def _one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")
