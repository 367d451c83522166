"""This run against a pinned one."""

from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import BindingType

from tui_lake import render
from tui_lake.tui.canvas import beside, wrapped
from tui_lake.tui.screens.sheet import Sheet

if TYPE_CHECKING:
    from tui_lake.render.run_view import RunView


class CompareScreen(Sheet[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("left,h", "choose(-1)"), ("right,l", "choose(1)")]

    def __init__(self, run: "RunView", pinned: "list[RunView]") -> None:
        super().__init__("Compare")
        self._run, self._pinned, self._chosen = run, pinned, len(pinned) - 1

    def draw(self, width: int, height: int) -> list[Text]:
        look, other, left = self.shell.look, self._pinned[self._chosen], min(width * 5 // 9, 55)
        settings = render.comparison.settings_difference(self._run, other, look, left)
        top = max(len(settings), min(height * 2 // 3, 20))
        policies = render.comparison.policy_difference(self._run, other, look, width - left, top)
        lines = beside(settings, left, wrapped(policies, width - left))
        size = (width, height - len(lines) - 1)
        return [
            *lines,
            Text(),
            *render.progress.learning_chart(self._run, "score", size, look, [other]),
        ]

    def hints(self) -> dict[str, str]:
        return {"←→": f"pinned run {self._chosen + 1} of {len(self._pinned)}"}

    def action_choose(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self._pinned)
