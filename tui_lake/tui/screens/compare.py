"""This run against a pinned one."""

from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tui_lake import render
from tui_lake.render.terminal.lines import beside, padded
from tui_lake.tui.keys.commands import NEXT_MEASURE
from tui_lake.tui.screens.sheet import Sheet

if TYPE_CHECKING:
    from tui_lake.render.run_view import RunView


class CompareScreen(Sheet[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("left,h", "choose(-1)"),
        ("right,l", "choose(1)"),
        Binding("a", "measure", id=NEXT_MEASURE),
    ]

    def __init__(self, run: "RunView", pinned: "tuple[RunView, ...]") -> None:
        super().__init__("Compare")
        self._run, self._pinned, self._chosen = run, pinned, len(pinned) - 1

    def draw(self, width: int, height: int) -> list[Text]:
        look, run, other = self.shell.look, self._run, self._pinned[self._chosen]
        measure, left = self.shell.measure, min(width // 2, 54)
        settings = render.comparison.settings_difference(run, other, look, left)
        grid = run.world.grid
        flat = (
            grid.height * max(1, min((width - left) // grid.width // 2, 4)) + 1 if grid else height
        )
        top = min(max(len(settings), flat, 9), height * 3 // 5)
        routes = render.comparison.policy_difference(run, other, look, width - left, top)
        title = Text(render.progress.chart_title(run, measure), "bold")
        chart = render.progress.learning_chart(
            run, measure, (width, height - top - 1), look, (other,)
        )
        return [*padded(beside(settings, left, routes), top), title, *chart]

    def hints(self) -> dict[str, str]:
        key, which = (
            self.shell.keys.shown(NEXT_MEASURE),
            f"{self._chosen + 1} of {len(self._pinned)}",
        )
        return ({key: "measure"} if key else {}) | {"←→": f"pinned run {which}"}

    def action_measure(self) -> None:
        self.shell.next_measure()

    def action_choose(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self._pinned)
