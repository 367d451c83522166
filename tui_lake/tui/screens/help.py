"""The keys, how to read the screen, and the glossary."""

from rich.text import Text

from tui_lake import render
from tui_lake.render.terminal.lines import wrapped
from tui_lake.text import printable
from tui_lake.tui.keys.commands import PANES
from tui_lake.tui.screens.sheet import Sheet, scrolled

_READING = (
    "Scores are exact, not sampled. success is the chance that the greedy policy reaches the "
    "goal within the step limit, and the ceiling is the most that any policy can get. A learner "
    "aims at the optimum for its discount γ, which trades some success for speed.",
    "In the grid, a state's colour is its value and its arrow is its best action. Several arrows, "
    "or a shape such as ┼ or ┌ with an arm for each, are tied actions. A dot is a state never "
    "visited.",
    "Reward and length are means of the last 100 episodes. In Config, a bold value is one that "
    "you chose; the rest come from the preset.",
)


class HelpScreen(Sheet[None]):
    def __init__(self, term: str | None = None) -> None:
        super().__init__("Help")
        self._wanted = term
        self._top = self._last = 0

    def draw(self, width: int, height: int) -> list[Text]:
        lines = wrapped(self._keys(), width)
        lines += [Text("Glossary", self.shell.look.style("good")), Text()]
        for name in render.glossary.TERMS:
            if name == self._wanted:
                self._top, self._wanted = len(lines) - 2 * (name == "agent"), None
            lines += wrapped(self._term(name), width)
        self._last = max(0, len(lines) - height)
        self._top = min(self._top, self._last)
        return lines[self._top :]

    def _keys(self) -> list[Text]:
        keys, look = self.shell.keys, self.shell.look
        lines = []
        for pane in (None, *PANES):
            lines.append(Text(f"In {PANES[pane]}" if pane else "Anywhere", look.style("good")))
            for command in keys.of(pane):
                shown = f"{keys.shown(command.id, every=True):>10}  "
                lines.append(Text.assemble((shown, look.style("accent")), command.help))
            lines.append(Text())
        lines.append(Text("Reading the screen", look.style("good")))
        return lines + [part for text in _READING for part in (Text(text), Text())]

    def _term(self, name: str) -> list[Text]:
        term, view = render.glossary.TERMS[name], self.shell.view
        lines = [Text(name, "bold"), Text(f"  {term.meaning}")]
        if view:
            example = printable(term.example(view.moment))
            lines.append(Text(f"  {example}", self.shell.look.style("accent")))
        return [*lines, Text()]

    def hints(self) -> dict[str, str]:
        return {"↑↓": "scroll", "space": "page", "g": "glossary", "home": "keys"}

    def press(self, key: str) -> None:
        if key == "?":
            self.action_leave()
        elif key == "g":
            self._wanted = "agent"
        key = "pagedown" if key == "space" else key
        self._top = scrolled(self._top, key, self.canvas.size.height - 1, self._last)
