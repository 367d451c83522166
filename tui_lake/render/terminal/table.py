"""The plain states x actions table."""

from collections.abc import Iterable

from rich.text import Text

from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.look import Look


class PlainTable:
    def __init__(self, run: RunView, look: Look, width: int | None = None) -> None:
        self.run, self.look = run, look
        world = run.world
        self._label_width = max(5, len(world.name_state(world.n_states - 1)))
        fitting = 12 if width is None else (width - self._label_width) // len(world.actions)
        self._width = max(5, min(12, fitting))

    def header(self) -> Text:
        names = [
            action.name if len(action.name) < self._width - 1 else action.arrow
            for action in self.run.world.actions
        ]
        cells = "".join(f"{name:>{self._width - 1}} " for name in names)
        return Text(f"{'state':>{self._label_width}}{cells}", "bold")

    def rows(self, states: Iterable[int], cursor: int | None = None) -> list[Text]:
        """Greedy actions carry a star."""
        return [self._row(state, state == cursor) for state in states]

    def _row(self, state: int, under_cursor: bool) -> Text:
        run, muted = self.run, self.look.style("muted")
        row = Text()
        row.append(
            f"{run.world.name_state(state):>{self._label_width}}",
            "reverse" if under_cursor else muted,
        )
        live = run.known[state] and run.world.playable[state]
        for value, chosen in zip(
            run.table[state].tolist(), run.policy[state].tolist(), strict=True
        ):
            text = f"{value:z.4f}" if value == 0 or 0.001 <= abs(value) < 1e4 else f"{value:.2e}"
            text = text if len(text) <= self._width - 2 else short(value, max(4, self._width - 2))
            star = "*" if chosen and live else " "
            style = self.look.style("good") if star == "*" else "" if live else muted
            row.append(f"{text:>{self._width - 1}}{star}", style)
        return row
