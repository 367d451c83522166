"""Choosing a recent or saved run, a drawn lake, a table or a sweep."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from tui_lake.storage.places import SAVED_TABLES, is_sweep
from tui_lake.storage.recent import date_of
from tui_lake.text import clipped, printable
from tui_lake.tui.screens.dialogs import ask_for_path
from tui_lake.tui.screens.sheet import Sheet, scrolled

if TYPE_CHECKING:
    from tui_lake.storage.catalogue import Entry
    from tui_lake.tui.work.workbench import Workbench


class OpenScreen(Sheet[Path]):
    def __init__(self) -> None:
        super().__init__("Open")
        self._folder = SAVED_TABLES if SAVED_TABLES.is_dir() else Path()
        self._entries: list[Entry] | None = None
        self._chosen = 0
        self._with_recent = True

    def on_mount(self) -> None:
        self._enter(self._folder, with_recent=True)

    def draw(self, width: int, height: int) -> list[Text]:
        look = self.shell.look
        where = "Recent work, and files in" if self._with_recent else "In"
        lines = [Text(f"{where} {printable(self._folder)}/", look.style("muted"))]
        if not self._entries:
            return [*lines, Text("Looking…" if self._entries is None else "Nothing here yet.")]
        room = max(1, (height - 1) // 2)
        first = self._chosen // room * room
        for at, entry in enumerate(self._entries[first : first + room], first):
            title = _one_line(entry.title or os.path.relpath(entry.path, self._folder))
            name = Text(f"{'▸' if at == self._chosen else ' '} {title}")
            name.append("/" if entry.is_folder else "")
            name.truncate(width - 9, overflow="ellipsis", pad=True)
            name.append(f"{entry.score:>9}", "bold").stylize(
                "reverse" if at == self._chosen else ""
            )
            details = f"    {date_of(entry.time)} · {_one_line(entry.description)}"
            lines += [name, Text(clipped(details, width), look.style("muted"))]
        return lines

    def hints(self) -> dict[str, str]:
        others = "files only" if self._with_recent else "recent too"
        return {"↑↓": "choose", "enter": "open", "tab": others, "←": "folder above", "/": "a path"}

    def press(self, key: str) -> None:
        entries = self._entries or []
        self._chosen = scrolled(self._chosen, key, self.canvas.size.height // 2, len(entries) - 1)
        if key == "/":
            ask_for_path(self.shell, "Open the file", "", self._choose)
        elif key == "tab":
            self._enter(self._folder, with_recent=not self._with_recent)
        elif key in ("left", "backspace"):
            self._enter(Path(os.path.normpath(self._folder / "..")))
        elif key in ("enter", "right") and entries:
            self._choose(entries[self._chosen].path)

    def _choose(self, path: Path) -> None:
        if os.path.isdir(path) and not is_sweep(path):  # noqa: PTH112
            self._enter(path)
        else:
            self.dismiss(path)

    def _enter(self, folder: Path, *, with_recent: bool = False) -> None:
        def look_inside(bench: "Workbench") -> "list[Entry]":
            from tui_lake.storage.catalogue import in_order, list_entries

            return in_order([*list_entries(folder), *(bench.recent() if with_recent else ())])

        def show(entries: "list[Entry]") -> None:
            self._folder, self._entries, self._chosen = folder, entries, 0
            self._with_recent = with_recent

        self.shell.do(look_inside, show, busy="listing files")


def _one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")
