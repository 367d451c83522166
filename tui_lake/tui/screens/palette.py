"""Textual's command palette, which here also finds settings."""

from contextlib import suppress
from functools import partial

from textual.command import CommandPalette, Hit, Hits, Provider
from textual.content import Content

from tui_lake.tui.form import rows
from tui_lake.tui.form.wording import ALSO_CALLED
from tui_lake.tui.screens.main import MainScreen

_ABOVE_FUZZY_MATCHES = 1000


class Palette(CommandPalette):
    def _action_command_list(self, action: str) -> None:
        with suppress(KeyError):  # Textual's list fails to page until it has been laid out.
            super()._action_command_list(action)


class SettingsProvider(Provider):
    """By whole words or their starts, since fuzzy matching ranks "seed" below a long sentence."""

    async def search(self, query: str) -> Hits:
        main, wanted = self.screen, " " + query.strip().lower().replace("_", " ")
        if not isinstance(main, MainScreen) or len(wanted) < 4:
            return
        for name in dict.fromkeys(
            (*rows.FIRST, *rows.first_rows(main.shell.resolved), *rows.FOLDED)
        ):
            label = rows.label_of(name, main.shell.resolved)
            also = f" ({ALSO_CALLED[name]})" if name in ALSO_CALLED else ""
            if (at := f" {label}{also}".replace("(", "").find(wanted)) >= 0:
                score = _ABOVE_FUZZY_MATCHES - at - len(label)
                title, go = Content(f"Config: {label}{also}"), partial(_edit, main, name)
                yield Hit(score, title, go, help=rows.help_of(name, main.shell.resolved))


async def _edit(main: MainScreen, name: str) -> None:
    await main.action_command("screen.focus_config")
    main.config.edit(name)
