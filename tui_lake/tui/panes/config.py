"""The form: the few settings that people come for, the rest folded away, and a word on each."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from tui_lake.config import SETTINGS, Settings
from tui_lake.config.setting import AUTO, as_text
from tui_lake.errors import InputError
from tui_lake.render.terminal.lines import padded, wrapped
from tui_lake.storage.settings_file import read_settings, write_settings
from tui_lake.text import clipped, printable
from tui_lake.tui.form import rows
from tui_lake.tui.keys.commands import bindings
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.screens.dialogs import ask_for_path

if TYPE_CHECKING:
    from tui_lake.tui.form.choices import Change
    from tui_lake.tui.screens.picker import Pick

MORE = "more"
"""The row that folds and unfolds the rest."""
_SHORTEST_LABEL = 5
_HELP_FROM = 11
"""In a pane lower than this the rows come first."""


class ConfigPane(Pane):
    NAME = "config"
    BINDINGS = bindings(NAME)

    def __init__(self) -> None:
        super().__init__()
        self.row = rows.FIRST[0]
        self._is_unfolded = self._has_moved = False
        self._idle: dict[str, object] = {}
        self._top = 0

    def names(self) -> list[str]:
        settings = self.shell.resolved
        first, rest = rows.first_rows(settings), rows.in_use(rows.FOLDED, settings)
        return [*first, MORE, *(rest if self._is_unfolded else ())]

    def go_to(self, name: str) -> None:
        if not rows.in_use((name,), self.shell.resolved):
            label = rows.label_of(name, self.shell.resolved)
            self.shell.tell(f"With the present settings, {label} has no effect.")
            return
        self.row, self._has_moved = name, True
        self._is_unfolded |= name in rows.FOLDED
        self.shell.redraw()

    def edit(self, name: str) -> None:
        """Open a setting's list or editor, if it has any effect."""
        self.go_to(name)
        if self.row == name:
            self.action_edit()

    # Drawing

    def draw(self, width: int, height: int) -> list[Text]:
        names = self.names()
        if self.row not in names:
            self.row = names[0]
        lines: list[Text] = []
        group = ""
        for name in names:
            if name in rows.FOLDED and SETTINGS[name].group != group:
                group = SETTINGS[name].group
                lines.append(Text(f"{group} ".ljust(width, "─"), self.shell.look.style("muted")))
            if name == self.row:
                at = len(lines)
            lines.append(self._line(name, width))

        words, *more_words = (wrapped([each], width) for each in self._words())
        for_words = max(3, height // 4) if self._is_helping and height >= _HELP_FROM else 0
        room = min(len(lines), max(3, height - (len(words) if self.shell.complaint else for_words)))
        words += [
            line for part in more_words if len(words + part) <= height - room for line in part
        ]
        self._top = max(0, min(max(min(self._top, at - 1), at + 2 - room), len(lines) - room))
        self._label_border(len(lines) - self._top > room)
        return [*padded(lines[self._top :], room), *_fitted(words, width, height - room)]

    def _line(self, name: str, width: int) -> Text:
        shell, look = self.shell, self.shell.look
        if name == MORE:
            n_chosen = len(shell.draft.keys() & rows.FOLDED)
            line = Text(self._more(), look.style("muted"))
            if n_chosen:
                line.append(f"{n_chosen} set".rjust(width - len(line)), look.style("good"))
        else:
            row = rows.row_of(name, shell.draft, shell.resolved, is_preview=shell.is_preview)
            label = clipped(row.label, max(width - len(row.value) - 1, _SHORTEST_LABEL))
            room = width - len(label) - 1
            value = clipped(row.value, room).rjust(room)
            line = Text.assemble(
                f"{label} ", (value, look.style("good" if row.is_chosen else "muted"))
            )
        is_current = name == self.row and self.screen.focused is self
        return Text(line.plain.ljust(width), "reverse") if is_current else line

    def _more(self) -> str:
        n_more = len(rows.in_use(rows.FOLDED, self.shell.resolved))
        return f"{'▾' if self._is_unfolded else '▸'} {n_more} more"

    @property
    def _is_helping(self) -> bool:
        return self._has_moved and self.screen.focused is self

    def _words(self) -> list[Text]:
        """The task or the help, and what to add if there is room."""
        shell, muted = self.shell, self.shell.look.style("muted")
        if shell.complaint:
            return [Text(printable(shell.complaint), shell.look.style("bad"))]
        if not self._is_helping or self.row in ("env", MORE):
            return [Text(printable(shell.task_in_words))]
        formula = rows.formula(self.row, shell.resolved)
        return [
            Text(rows.help_of(self.row, shell.resolved), muted),
            *([Text(formula)] if formula else []),
        ]

    def _label_border(self, goes_on: bool) -> None:
        view = self.shell.view
        if view and view.status != "ready" and not self._is_of(view.run.config):
            self.subtitle(f"changed · {self.key('run.train')} trains")
        else:
            more = "↓ more" if self._is_unfolded else self._more()
            self.subtitle(more if goes_on else "")

    def _is_of(self, run: Settings) -> bool:
        """A planner can be started from a form that names a learner."""
        draft = self.shell.resolved.request
        if run.plans and not self.shell.resolved.plans:
            return all(
                run.request.get(n) == draft[n]
                for n in draft.keys() & run.in_use().keys() - {"algorithm"}
            )
        return draft == run.request

    def hints(self) -> list[tuple[str, str]]:
        hints = super().hints()
        if self.row == MORE:
            hints = [(self.key("config.edit"), "fold" if self._is_unfolded else "unfold")]
        elif self.row not in (*SETTINGS, rows.LENGTH) or (
            self.row in SETTINGS and SETTINGS[self.row].kind in (int, float)
        ):
            hints = [(key, word) for key, word in hints if word != "choose"]
        # Training is mostly started from here, so its keys belong here while it lasts.
        view, pause = self.shell.view, self.key("run.pause")
        if view and view.status in ("training", "paused"):
            speed = (self.key("run.faster") + self.key("run.slower"), "speed")
            return [(pause, "pause" if view.status == "training" else "resume"), speed, *hints]
        return hints

    # Keys

    def action_up(self) -> None:
        self._move(-1)

    def action_down(self) -> None:
        self._move(1)

    def action_previous_choice(self) -> None:
        self._cycle(-1)

    def action_next_choice(self) -> None:
        self._cycle(1)

    def action_reset(self) -> None:
        if self.row != MORE:
            self._try(dict.fromkeys(rows.settings_of(self.row), AUTO))

    def action_edit(self) -> None:
        from tui_lake.tui.form import choices
        from tui_lake.tui.screens.picker import Picker

        if self.row == MORE:
            return self._unfold(not self._is_unfolded)
        shell, name, picks = self.shell, self.row, self._picks()
        about, text = rows.help_of(name, shell.resolved), choices.invitation(name)
        if not picks:
            limits = rows.setting_of(name, shell.resolved).limits
            limits = limits and f"It can be {limits}."
            about = "\n".join(filter(None, (about, limits, rows.formula(name, shell.resolved))))
            text = printable(as_text(rows.value_of(name, shell.draft, shell.resolved)))
        title, typed = (
            rows.label_of(name, shell.resolved),
            partial(choices.typed, name, shell.resolved),
        )
        shell.complaint = ""
        shell.push_screen(Picker(title, about, picks, typed, self._change, text))
        return None

    def action_save(self) -> None:
        def write(path: Path) -> None:
            draft = self.shell.draft
            self.shell.save(path, lambda _: write_settings(draft, path))

        ask_for_path(self.shell, "Save the settings as", "settings.toml", write, replacing=True)

    def action_load(self) -> None:
        def read(path: Path) -> None:
            self.shell.do(lambda _: read_settings(path), self.shell.propose)

        ask_for_path(self.shell, "Load settings from", "settings.toml", read)

    def _move(self, by: int) -> None:
        names = self.names()
        at = names.index(self.row) if self.row in names else 0
        self.row, self._has_moved, self.shell.complaint = names[(at + by) % len(names)], True, ""

    def _unfold(self, is_unfolded: bool) -> None:
        self._is_unfolded = is_unfolded
        self._top = self.names().index(MORE) * is_unfolded  # So that what unfolds is in view.

    def _picks(self) -> "list[Pick[Change]]":
        from tui_lake.tui.form.choices import listed

        shell = self.shell
        return listed(self.row, shell.draft, shell.resolved, shell.drafts_by_world.values())

    def _cycle(self, by: int) -> None:
        if self.row == MORE:
            self._unfold(by > 0)
        elif picks := self._picks():
            at = next(at for at, pick in enumerate(picks) if pick.is_current)
            self._try(picks[(at + by) % len(picks)].value)
        else:
            self.shell.tell(f"Press {self.key('config.edit')} to type a value.")

    def _try(self, change: "Change") -> None:
        try:
            self._change(change)
        except InputError as error:
            self.shell.complaint = str(error)

    def _change(self, change: "Change") -> None:
        from tui_lake.tui.form.changes import changed

        shell = self.shell
        shell.propose(*changed(shell.draft, change, shell.drafts_by_world.values(), self._idle))


def _fitted(words: list[Text], width: int, height: int) -> list[Text]:
    """Under a blank line if there is room. A lone line of a longer text would say nothing."""
    if len(words) <= height:
        return [Text()] * (len(words) < height) + words
    if height < 2:
        return []
    *kept, last = words[:height]
    last.rstrip()
    return [*kept, last[: width - 1].append("…")]
