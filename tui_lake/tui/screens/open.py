"""Choosing a saved run, a table or a sweep."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from tui_lake.storage.places import SAVED_TABLES, is_sweep
from tui_lake.text import printable
from tui_lake.tui.screens.dialogs import ask_for_path
from tui_lake.tui.screens.sheet import Sheet, scrolled

if TYPE_CHECKING:
    from tui_lake.storage.catalogue import Entry


class OpenScreen(Sheet[Path]):
    def __init__(self) -> None:
        super().__init__("Open")
        self._folder = SAVED_TABLES if SAVED_TABLES.is_dir() else Path()
        self._entries: list[Entry] | None = None
        self._chosen = 0

    def on_mount(self) -> None:
        self._enter(self._folder)

    def draw(self, width: int, height: int) -> list[Text]:
        look = self.shell.look
        lines = [Text(f"In {printable(self._folder)}/", look.style("muted"))]
        if not self._entries:
            return [*lines, Text("Looking…" if self._entries is None else "Nothing here yet.")]
        room = max(1, (height - 1) // 2)
        first = self._chosen // room * room
        for at, entry in enumerate(self._entries[first : first + room], first):
            relative = _one_line(os.path.relpath(entry.path, self._folder))
            name = Text(f"{'▸' if at == self._chosen else ' '} {relative}")
            name.append("/" if entry.is_folder else "")
            name.truncate(width - 9, overflow="ellipsis", pad=True)
            name.append(f"{entry.score:>9}", "bold").stylize(
                "reverse" if at == self._chosen else ""
            )
            lines += [name, Text(f"    {_one_line(entry.description)}", look.style("muted"))]
        return lines

    def hints(self) -> dict[str, str]:
        return {"↑↓": "choose", "enter": "open", "←": "folder above", "/": "type a path"}

    def press(self, key: str) -> None:
        entries = self._entries or []
        self._chosen = scrolled(self._chosen, key, self.canvas.size.height // 2, len(entries) - 1)
        if key == "/":
            ask_for_path(self.shell, "Open the file", "", self._choose)
        elif key in ("left", "backspace"):
            self._enter(Path(os.path.normpath(self._folder / "..")))
        elif key in ("enter", "right") and entries:
            self._choose(entries[self._chosen].path)

    def _choose(self, path: Path) -> None:
        if os.path.isdir(path) and not is_sweep(path):  # noqa: PTH112
            self._enter(path)
        else:
            self.dismiss(path)

    def _enter(self, folder: Path) -> None:
        def look_inside(_: object) -> "list[Entry]":
            from tui_lake.storage.catalogue import list_entries

            return list_entries(folder)

        def show(entries: "list[Entry]") -> None:
            self._folder, self._entries, self._chosen = folder, entries, 0

        self.shell.do(look_inside, show)


def _one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")
