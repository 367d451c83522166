"""A lesson under way in the app: its pages, each with its words and its settings."""

from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from tui_lake.render.terminal.lines import wrapped
from tui_lake.render.terminal.look import Look
from tui_lake.text import printable
from tui_lake.tui.keys.commands import Keys

if TYPE_CHECKING:
    from tui_lake.config import Config
    from tui_lake.lessons.lesson import Lesson

_MARK = "\N{OBJECT REPLACEMENT CHARACTER}"


class Teaching(NamedTuple):
    lesson: "Lesson"
    page: int = 0

    @property
    def is_at_the_end(self) -> bool:
        return self.page + 1 == len(self.lesson.pages)

    def speaks_for(self, draft: "Config") -> bool:
        """A page's settings often fall short on purpose, and it says why better than a diagnosis.

        Unless the diagnosis is what it is about.
        """
        page = self.lesson.pages[self.page]
        return draft == page.config and "{run.fix}" not in page.text

    def lines(self, keys: Keys, look: Look, width: int) -> list[Text]:
        """Keys are named by their commands in the file, as users can change them."""
        from tui_lake.lessons.lesson import filled

        def key(name: str) -> str:
            return f"{_MARK}{keys.shown(name)}{_MARK}" if name in keys.commands else f"{{{name}}}"

        parts = filled(self.lesson.pages[self.page].text, key).split(_MARK)
        words = Text.assemble(
            *(
                (printable(part), look.style("good") if at % 2 else "")
                for at, part in enumerate(parts)
            )
        )
        count = f" {self.page + 1}/{len(self.lesson.pages)} "
        first, *rest = wrapped([words], max(min(width, 150) - len(count) - 1, 1)) or [Text()]
        margin = Text.assemble((" " * len(count), "reverse"))
        return [
            Text.assemble((count, "bold reverse"), " ", first),
            *(margin + " " + x for x in rest),
        ]
