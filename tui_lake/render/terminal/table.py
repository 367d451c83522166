"""The plain states x actions table."""

from collections.abc import Iterable
from functools import cache
from itertools import count

from rich.text import Span, Text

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
        run, states = self.run, list(states)
        live = (run.known & run.world.playable)[states]
        stars = (run.policy[states] > 0) & live[:, None]
        rows = zip(states, run.table[states].tolist(), stars.tolist(), live.tolist(), strict=True)
        # `show` can print 65,536 rows, but they are styled in only a few ways.
        spans = cache(self._spans)
        lines = []
        for state, values, starred, is_live in rows:
            label = run.world.name_state(state).rjust(self._label_width)
            cells = map(self._cell, values, starred)
            styles = spans(len(label), state == cursor, is_live, *starred)
            lines.append(Text(label + "".join(cells), spans=list(styles)))
        return lines

    def _cell(self, value: float, is_starred: bool) -> str:
        text = f"{value:z.4f}" if value == 0 or 0.001 <= abs(value) < 1e4 else f"{value:.2e}"
        text = text if len(text) <= self._width - 2 else short(value, max(4, self._width - 2))
        return (text + ("*" if is_starred else " ")).rjust(self._width)

    def _spans(self, start: int, under_cursor: bool, is_live: bool, *starred: bool) -> list[Span]:
        muted, good = self.look.style("muted"), self.look.style("good")
        spans = [Span(0, start, "reverse" if under_cursor else muted)]
        for at, is_starred in zip(count(start, self._width), starred, strict=False):
            if is_starred or not is_live:
                spans.append(Span(at, at + self._width, good if is_starred else muted))
        return spans
