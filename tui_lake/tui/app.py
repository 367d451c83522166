"""The app: it starts the worker, offers unsaved work from last time, and fills the palette."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.actions import ActionParseResult
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.dom import DOMNode
from textual.screen import Screen

from tui_lake import render
from tui_lake.config import Config
from tui_lake.errors import LakeError
from tui_lake.storage.recovery import Recovery, latest_abandoned
from tui_lake.tui.error_log import record
from tui_lake.tui.keys.bursts import KeyQueue
from tui_lake.tui.keys.commands import PANES, Keys
from tui_lake.tui.preferences import Preferences, remember_theme
from tui_lake.tui.screens.dialogs import Choice, Offer
from tui_lake.tui.screens.main import MainScreen
from tui_lake.tui.screens.palette import Palette, SettingsProvider
from tui_lake.tui.shell import Shell


class LakeApp(Shell, inherit_bindings=False):
    TITLE = "tui-lake"
    CSS_PATH = "app.tcss"
    COMMANDS = Shell.COMMANDS | {SettingsProvider}
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "leave", priority=True)]

    def __init__(
        self,
        config: Config | None = None,
        load: Path | None = None,
        preferences: Preferences | None = None,
        actions: str | None = None,
    ) -> None:
        preferences = preferences or Preferences()
        super().__init__(config or Config(), Keys(preferences.keys))
        self._load, self._actions = load, actions
        self._key_queue = KeyQueue(self, self._deliver)
        self.set_keymap(self.keys.keymap)
        self.animation_level = "none"
        theme = preferences.theme if preferences.theme in self.available_themes else self.theme
        if self.look.depth != "many":  # The terminal's own colours beat any approximation.
            theme = "ansi-dark" if self.available_themes[theme].dark else "ansi-light"
        self.theme = self._remembered_theme = theme

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen()
        return self.main

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self._on_new_theme())
        given = dict(self.draft) | ({"actions": self._actions} if self._actions else {})
        self.propose(self.draft)
        if self._load:
            self.main.open_path(self._load, given)
        # The worker's imports would hold up the first frame.
        self.call_after_refresh(self._begin)

    def _begin(self) -> None:
        if not self._load:
            recovery, notices = latest_abandoned()
            self.tell(*notices)
            if recovery:
                self._offer(recovery)
        self.worker.start()

    def _offer(self, recovery: Recovery) -> None:
        env, description = self.draft.get("env"), recovery.describe()

        def failed(message: str) -> None:
            recovery.release()
            self.tell(message, error=True)

        def carry_on(found: tuple[Config, Path | None]) -> None:
            draft, lake = found
            self.propose(draft)
            if lake:
                self.main.action_edit_map(lake)

        def answered(answer: str | None) -> None:
            if answer == "y":
                self.do(
                    lambda bench: bench.recover(recovery, env),
                    carry_on,
                    failed=failed,
                    busy="opening",
                )
            elif answer == "d":
                question = (
                    f"{description}.\nDelete its settings and pins? "
                    f"{self.keys.shown('files.open')} will still list its runs and lakes."
                )
                self.push_screen(Choice(question, {"y": "delete"}), confirmed)
            else:
                recovery.release()

        def confirmed(answer: str | None) -> None:
            if answer:
                self.do(lambda _: recovery.retire(), failed=failed)
            else:
                self._offer(recovery)

        question = f"tui-lake was cut off with unsaved work:\n{description}.\nCarry on from there?"
        answers = {"y": "carry on", "d": "delete it"}
        self.push_screen(Offer(question, answers, "not now"), answered)

    @property
    def is_settled(self) -> bool:
        return super().is_settled and self._key_queue.is_idle

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            await self._key_queue.put(event)
        else:
            await super().on_event(event)

    async def _deliver(self, event: events.Key) -> None:
        if isinstance(self.screen, Offer):
            self.screen.give_way_to(event.key)
        if not self.is_quitting:
            await super().on_event(event)

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """No action has to ask for a redraw, which sends only what has changed."""
        was_run = await super().run_action(action, default_namespace, namespaces)
        self.on_new_view()
        return was_run

    def _handle_exception(self, error: Exception) -> None:
        self.farewell.append(record(error))
        super()._handle_exception(error)

    def on_unmount(self) -> None:
        self.close_down()

    def on_new_view(self) -> None:
        if self.main.is_attached:
            self.main.refresh_all()

    def action_command_palette(self) -> None:
        # Textual's own gives it an id, which a palette that is still closing may hold.
        if not isinstance(self.screen, CommandPalette):
            self.push_screen(Palette())

    def action_leave(self) -> None:
        self.main.action_quit()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is not self.main:
            return
        for command in self.keys.commands.values():
            where = f"{PANES[command.owner]}: " if command.owner in PANES else ""
            keys = f"key: {self.keys.shown(command.id, every=True)}".replace("[", r"\[")
            yield SystemCommand(
                where + command.help, keys, partial(self.main.action_command, command.id)
            )
        for name, term in render.glossary.TERMS.items():
            show = partial(self.main.action_glossary, name)
            yield SystemCommand(f"Glossary: {name}", term.meaning, show, discover=False)
        yield SystemCommand("Choose a theme", "From all of Textual's", self.action_change_theme)

    def _on_new_theme(self) -> None:
        self.redraw()
        if self.theme != self._remembered_theme:
            self._remembered_theme = self.theme
            with suppress(LakeError):  # A read-only home costs the memory of it, no more.
                remember_theme(self.theme.replace("ansi-", "textual-"))
