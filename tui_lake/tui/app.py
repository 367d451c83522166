"""The app: it starts the worker, offers unsaved work from last time, and fills the palette."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from tui_lake import render
from tui_lake.config import Config
from tui_lake.errors import LakeError
from tui_lake.storage.recovery import Shelf
from tui_lake.tui.commands import PANES, Keys, name_of
from tui_lake.tui.main_screen import MainScreen
from tui_lake.tui.preferences import Preferences, remember_theme
from tui_lake.tui.screens.dialogs import Offer
from tui_lake.tui.shell import Shell


class LakeApp(Shell, inherit_bindings=False):
    TITLE = "tui-lake"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "leave", priority=True)]

    def __init__(
        self,
        config: Config | None = None,
        load: Path | None = None,
        preferences: Preferences | None = None,
    ) -> None:
        preferences = preferences or Preferences()
        super().__init__(config or Config(), Keys(preferences.keys))
        self._load = load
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
        given = dict(self.draft)
        self.propose(self.draft)
        if self._load:
            self.main.files.open_path(self._load, given)
        # The worker's imports would hold up the first frame.
        self.call_after_refresh(self._begin)

    def _begin(self) -> None:
        self.worker.start()
        if not self._load and (shelf := Shelf.claim_abandoned()):
            question = "tui-lake did not quit in the usual way last time. Carry on from there?"
            answers = {"y": "carry on", "d": "discard that work"}
            self.push_screen(Offer(question, answers, "not now"), partial(self._carry_on, shelf))

    def _carry_on(self, shelf: Shelf, answer: str | None) -> None:
        def failed(message: str) -> None:
            shelf.release()
            self.tell(message, error=True)

        if answer == "y":
            env = self.draft.get("env")
            self.do(
                lambda bench: bench.take_over(shelf, env),
                self.propose,
                failed=failed,
                busy="opening",
            )
        elif answer == "d":
            shelf.clear()
        else:
            shelf.release()

    async def on_event(self, event: events.Event) -> None:
        # Keys arrive in bursts over a slow link. Taking each one here, before the next is routed,
        # makes "3]" step the table even though the focus has not yet been seen to move.
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and self.screen is self.main
            and await self.main.take_key(name_of(event))
        ):
            return
        await super().on_event(event)

    def on_unmount(self) -> None:
        self.worker.stop()
        self.children_to_end.close()

    def on_new_view(self) -> None:
        if self.main.is_attached:
            self.main.refresh_all()

    def action_leave(self) -> None:
        self.main.files.quit()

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
            show = partial(self.main.tools.glossary, name)
            yield SystemCommand(f"Glossary: {name}", term.meaning, show, discover=False)
        yield SystemCommand("Choose a theme", "From all of Textual's", self.action_change_theme)

    def _on_new_theme(self) -> None:
        self.redraw()
        if self.theme != self._remembered_theme:
            self._remembered_theme = self.theme
            with suppress(LakeError):  # A read-only home costs the memory of it, no more.
                remember_theme(self.theme.replace("ansi-", "textual-"))
