"""The table drawn on its world: a colour for each state, its best actions, and a legend."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from rich.style import Style
from rich.text import Text

from tui_lake.render.layers import Layer
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import (
    Cell,
    Size,
    arrows,
    fixed_tile,
    framed,
    largest_fit,
    lay_out,
    short,
)
from tui_lake.render.terminal.look import Look, level
from tui_lake.text import count
from tui_lake.worlds.grid import Grid

_SIZES = (
    Size(13, 3, 1, 1),
    Size(11, 3, 1, 1),
    Size(11, 3, 1),
    Size(7, 2, 1),
    Size(6, 2, 1),
    Size(6, 2),
    Size(7, 1, 1),
    Size(6, 1),
    Size(4, 1),
    Size(3, 1),
    Size(2, 1),
)
_TEXTURES = " ░▒▓"
UNVISITED = "·"


@dataclass(frozen=True)
class PolicyGrid:
    run: RunView
    grid: Grid
    layer: Layer
    look: Look
    cursor: int | None = None
    marks: Mapping[int, str] = field(default_factory=dict)
    """For some states, two characters to frame them with."""

    def lines(self, width: int, height: int, focus: int) -> list[Text]:
        size = largest_fit(_SIZES, self.grid, width, height)
        return lay_out(self.grid, size, width, height, focus, lambda state: self._cell(state, size))

    def fits(self, width: int, height: int) -> bool:
        return largest_fit(_SIZES, self.grid, width, height).holds(self.grid, width, height)

    def legend(self, width: int) -> Text:
        low, high = self._range
        ends = [short(np.expm1(end) if self.layer.logarithmic else end) for end in (low, high)]
        if self.layer.whole_numbers:
            ends = [short(round(np.expm1(end))) for end in (low, high)]
        muted = self.look.style("muted")
        legend = Text(f"{self.layer.caption} ", muted)
        if self.layer.shown.any():
            steps = 8 if width > len(legend) + 18 else 4
            legend.append(f"{ends[0]} ")
            for share in np.linspace(0, 1, steps):
                legend.append(self._texture(share), self.look.shade(share))
            legend.append(f" {ends[1]}")
        if (self.run.world.playable & ~self.run.known).any():
            legend.append(f"  {UNVISITED} unvisited" if width > len(legend) + 12 else "")
        return legend

    @cached_property
    def _range(self) -> tuple[float, float]:
        amounts = self.layer.by_state[self.layer.shown]
        if not len(amounts):
            return 0.0, 1.0
        low, high = float(amounts.min()), float(amounts.max())
        if self.layer.name != "value" or (low == high > 0):
            low = 0.0
        return (np.log1p(low), np.log1p(high)) if self.layer.logarithmic else (low, high)

    def _share(self, amount: float) -> float:
        low, high = self._range
        amount = np.log1p(amount) if self.layer.logarithmic else amount
        return (amount - low) / (high - low) if high > low else 0.0

    def _texture(self, share: float) -> str:
        return _TEXTURES[level(share, len(_TEXTURES))] if self.look.depth == "none" else " "

    def _cell(self, state: int, size: Size) -> Cell:
        cell = self._plain_cell(state, size)
        if state in self.marks:
            strong = self.marks[state] == "[]"
            style = (
                self.look.style("agent")
                if strong
                else cell.style + Style(bold=True, underline=True)
            )
            return framed(cell, size, self.marks[state], style)
        if state == self.cursor:
            return framed(cell, size, "[]", cell.style + Style(bold=True, reverse=size.width < 5))
        return cell

    def _plain_cell(self, state: int, size: Size) -> Cell:
        run, shown, amount = self.run, self.layer.shown[state], self.layer.by_state[state]
        style = self.look.shade(self._share(amount)) if shown else self.look.style("ice")
        if not run.world.playable[state]:
            tile = fixed_tile(self.grid.tile(state), size, self.look)
            if self.layer.name != "falls" or not shown:
                return tile
            return Cell([f"H {short(amount)}" if size.width >= 6 else "H"], style)

        best = [action for action, p in zip(run.world.actions, run.policy[state], strict=True) if p]
        room = 1 if size.height == 1 else 3
        mark = arrows(best, room) if run.known[state] else UNVISITED
        landmark = self.grid.landmark(state)
        if (
            size.height == 3
            and shown
            and len({a.offset for a in run.world.actions} - {None}) == 4
            and self.layer.by_action is not None
            and mark != UNVISITED
        ):
            return Cell(
                self._compass(self.layer.by_action[state].tolist(), mark, landmark, size), style
            )
        number = short(amount) if shown else ""
        if size.height == 3:
            return Cell([landmark, mark, number], style)
        if size.height == 2:
            return Cell(
                [f"{landmark} {mark}" if landmark and len(mark) < 3 else mark, number], style
            )
        if size.width >= 6:
            return Cell([f"{mark}{number:>{size.width - 2}}" if number else mark], style)
        texture = self._texture(self._share(amount)) if shown else " "
        return Cell([f"{landmark or ' ' if size.width > 2 else ''}{mark}{texture}"], style)

    def _compass(self, values: list[float], mark: str, landmark: str, size: Size) -> list[str]:
        """Each move's number on its own side of the cell."""
        side = {a.offset: short(v) for a, v in zip(self.run.world.actions, values, strict=True)}
        inner = size.width - 2
        top = f"{landmark:1}{side[-1, 0]:^{inner - 2}} ".replace(" ", "\xa0")
        return [top, f"{side[0, -1]:>4}{mark:^3}{side[0, 1]:<4}", side[1, 0]]


def describe_state(run: RunView, state: int, look: Look, width: int) -> list[Text]:
    """The values of one state, the best ones in bold and starred."""
    world, muted = run.world, look.style("muted")
    visits = int(run.visits[state].sum())
    heading = Text.assemble((f"state {world.name_state(state)}", "bold"))
    if world.grid and not world.playable[state]:
        meaning = world.grid.tile(state).noun
        return [heading.append(f"  {meaning}", muted + Style(bold=False)), Text()]
    if visits or not run.known[state]:
        heading.append(f"  {count(visits, 'visit')}" if visits else "  never visited", muted)
    room = max(3, min(5, width // len(world.actions) - 3))
    values = Text()
    for action, value, chosen in zip(
        world.actions, run.table[state], run.policy[state], strict=True
    ):
        is_best = chosen and run.known[state]
        text = f"{action.arrow}{' ' * (room > 4)}{short(value, room)}{'*' if is_best else ''}"
        values.append(f"{text} " + " " * (room > 4), look.style("good") if is_best else "")
    return [heading, values]
