"""The form: one line a setting, with the chosen one explained beneath."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import events
from textual.widgets import Input

from tui_lake.config import SETTINGS, Config, Setting, Settings
from tui_lake.config.setting import AUTO, as_text
from tui_lake.errors import InputError
from tui_lake.render.terminal.lines import padded, wrapped
from tui_lake.storage.settings_file import read_settings, write_settings
from tui_lake.text import clipped, printable
from tui_lake.tui.keys.commands import bindings
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.screens.dialogs import ask_for_path

_SUGGESTED: dict[str, tuple[Any, ...]] = {
    "map": ("4x4", "8x8", "random:12", "random:16", "random:32"),
}
_SCHEDULED = ("alpha_", "epsilon_")


class ConfigPane(Pane):
    NAME = "config"
    BINDINGS = bindings(NAME)

    def __init__(self) -> None:
        super().__init__()
        self.setting = SETTINGS["preset"]
        self.editor: Input | None = None
        self._hidden: dict[str, Any] = {}
        """Choices that do not apply for now, such as the map while the world is the taxi."""
        self._top = 0
        self._row_on_screen = 0

    @property
    def is_typing(self) -> bool:
        return self.editor is not None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.is_typing

    def settings(self) -> list[Setting]:
        return [SETTINGS[name] for name in self.shell.resolved.in_use()]

    def draw(self, width: int, height: int) -> list[Text]:
        shell, settings = self.shell, self.settings()
        if self.setting not in settings:
            self.setting = settings[0]
        rows: list[Text] = []
        for before, setting in zip([None, *settings], settings, strict=False):
            if before and before.group != setting.group:
                rows.append(Text(setting.group, shell.look.style("accent")))
            if setting is self.setting:
                chosen = len(rows)
            rows.append(self._row(setting, width))

        explanation = self._explanation(width)
        room = max(3, height - 1 - max(len(explanation), 6 if height > 18 else 3))
        self._top = max(0, min(self._top, chosen - 1, len(rows) - room), chosen + 2 - room)
        self._top = min(self._top, max(0, len(rows) - room))
        self._row_on_screen = chosen - self._top
        more = len(rows) - self._top - room
        rule = Text(f" {more} more ↓ ".center(width, "─") if more > 0 else "─" * width)
        rule.stylize(shell.look.style("muted"))

        run = shell.view.run if shell.view and shell.view.status != "ready" else None
        changed = run and shell.resolved.request != run.config.request
        self.subtitle(f"changed · {self.key('run.train')} trains" if changed else "")
        return [*padded(rows[self._top :], room), rule, *explanation]

    def _row(self, setting: Setting, width: int) -> Text:
        look, name = self.shell.look, setting.name
        label = f" {name.partition('_')[2]}" if name.startswith(_SCHEDULED) else setting.label
        value = self._shown_value(setting)
        room = max(width - len(label) - 2, 1)
        value = clipped(value, room)
        chosen = setting is self.setting
        row = Text.assemble(
            "▸" if chosen else " ",
            f"{label} ",
            (f"{value:>{room}}", look.style("good") if name in self.shell.draft else ""),
        )
        if chosen:
            return Text(row.plain, "reverse" if self.screen.focused is self else "bold")
        return row

    def _shown_value(self, setting: Setting) -> str:
        draft, resolved = self.shell.draft, self.shell.resolved
        value = draft.get(setting.name) if setting.name in ("map", "env") else None
        value = value or getattr(resolved, setting.name)
        if setting.default is AUTO and draft.get(setting.name) is AUTO:
            by_steps = setting.name == "episodes" and resolved.steps
            if by_steps or self.shell.is_preview:
                return "auto"
        if isinstance(value, tuple) and setting.name == "map":
            return f"own {len(value)}x{len(value[0])}" if value else ""
        if setting.name == "steps" and value is None:
            return "no limit"
        if type(value) is int:
            return f"{value:,}"
        return f"{value:.6g}" if isinstance(value, float) else printable(as_text(value) or "none")

    def _explanation(self, width: int) -> list[Text]:
        look, setting = self.shell.look, self.setting
        if self.shell.complaint:
            return wrapped([Text(printable(self.shell.complaint), look.style("bad"))], width)
        lines = [Text(setting.help, look.style("muted"))]
        if setting.name.partition("_")[0] in ("alpha", "epsilon"):
            lines.append(Text(_formula(self.shell.resolved, setting.name.partition("_")[0])))
        elif setting.limits:
            lines.append(Text(setting.limits, look.style("muted")))
        return wrapped(lines, width)

    def action_up(self) -> None:
        self._move(-1)

    def action_down(self) -> None:
        self._move(1)

    def action_previous_choice(self) -> None:
        self._cycle(-1)

    def action_next_choice(self) -> None:
        self._cycle(1)

    def action_reset(self) -> None:
        self.shell.propose(self.shell.draft.without(self.setting.name))

    async def action_edit(self) -> None:
        if self.setting.choices or self.setting.kind is bool:
            self._cycle(1)
            return
        self.shell.complaint = ""
        self.editor = Input(as_text(self._value()), compact=True)
        self.editor.cursor_blink = False
        self.editor.styles.offset = (0, self._row_on_screen + 1)  # Under the setting's name.
        self.editor.select_all()
        await self.mount(self.editor)
        self.screen.set_focus(self.editor)

    def action_save(self) -> None:
        def write(path: Path) -> None:
            draft = self.shell.draft
            self.shell.save(path, lambda _: write_settings(draft, path))

        ask_for_path(self.shell, "Save the settings as", "settings.toml", write, replacing=True)

    def action_load(self) -> None:
        def read(path: Path) -> None:
            self.shell.do(lambda _: read_settings(path), self.shell.propose)

        ask_for_path(self.shell, "Load settings from", "settings.toml", read)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._set(event.value):
            self._close_editor()

    def on_input_blurred(self) -> None:
        if self.app.app_focus:
            self._close_editor()

    def on_key(self, event: events.Key) -> None:
        if self.editor and event.key in ("escape", "up", "down", "tab"):
            event.stop()
            self.shell.complaint = ""
            self._close_editor()

    def hints(self) -> list[tuple[str, str]]:
        if self.editor:
            return [("enter", "accept"), ("esc", "cancel")]
        # Training is mostly started from here, so its keys belong here while it lasts.
        view, pause = self.shell.view, self.key("run.pause")
        if view and view.status in ("training", "paused"):
            speed = (self.key("run.faster") + self.key("run.slower"), "speed")
            return [
                (pause, "pause" if view.status == "training" else "resume"),
                speed,
                *super().hints(),
            ]
        return super().hints()

    def _value(self) -> Any:
        return self.shell.draft.get(
            self.setting.name, getattr(self.shell.resolved, self.setting.name)
        )

    def _close_editor(self) -> None:
        editor, self.editor = self.editor, None
        if editor:
            self.screen.set_focus(self)
            editor.remove()

    def _move(self, by: int) -> None:
        settings = self.settings()
        at = settings.index(self.setting) if self.setting in settings else 0
        self.setting, self.shell.complaint = settings[(at + by) % len(settings)], ""

    def _cycle(self, by: int) -> None:
        from tui_lake.worlds.catalogue import built_in_kinds

        name, worlds = self.setting.name, tuple(built_in_kinds())
        options = (True, False) if self.setting.kind is bool else self.setting.choices
        if options := options or (_SUGGESTED | {"env": worlds}).get(name, ()):
            now = self._value()
            at = options.index(now) if now in options else -1
            self._set(options[(at + by) % len(options)])
        else:
            self.shell.complaint = f"Press {self.key('config.edit')} to type a value."

    def _set(self, value: Any) -> bool:
        from tui_lake.worlds.catalogue import preview

        try:
            draft = self.shell.draft.merge(**{self.setting.name: value})
            shown = preview(draft).in_use().keys()
        except InputError as error:
            self.shell.complaint = str(error)
            self.shell.redraw()
            return False
        unused = {name: value for name, value in draft.items() if name not in shown}
        draft = draft.without(*unused)
        for name in (self._hidden.keys() & shown) - draft.keys() - {"env_args"}:
            with suppress(InputError):
                draft = Config(**draft, **{name: self._hidden.pop(name)})
        self._hidden |= unused
        self.shell.propose(draft)
        return True


def _formula(config: Settings, name: str) -> str:
    """What a schedule comes to."""
    start, floor, span, per = (getattr(config, name + end) for end in ("", "_min", "_span", "_per"))
    symbol, above = "α" if name == "alpha" else "ε", f", at least {floor:g}" if floor else ""
    match getattr(config, f"{name}_schedule"):
        case "exponential":
            decay = getattr(config, f"{name}_decay")
            return f"{symbol} = {start:g}, × {decay} each {per}{above}"
        case "linear" if span:
            return f"{symbol}: {start:g} to {floor:g} over {span:,} {per}s"
        case "visits" if span:
            cooling = ", cooling" if name == "alpha" and config.alpha_cooling else ""
            return f"{symbol} = {start:g} × {span}/({span} + visits){cooling}{above}"
    return f"{symbol} = {start:g}"
