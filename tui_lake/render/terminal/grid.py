"""The table drawn on its world, with a legend and the numbers of the state under the cursor."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from rich.text import Text

from tui_lake.render.layers import Layer
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal import tiles
from tui_lake.render.terminal.cells import SMALLEST, Cell, Size, fit, lay_out, margins, short
from tui_lake.render.terminal.lines import beside, centred, first_that_fits, wrapped
from tui_lake.render.terminal.look import Look
from tui_lake.render.terminal.overview import overview, shrinkage
from tui_lake.render.terminal.policy_cells import UNVISITED, WRONG, Colouring, colouring, painter
from tui_lake.text import clipped, count, printable
from tui_lake.worlds.actions import Action
from tui_lake.worlds.grid import Grid

LISTED_ACTIONS = 6

_WIDEST = 4.6
_CLOSE_UP_WIDTH = 14
_BETWEEN_CHARTS = 2


def table_size(grid: Grid, width: int, height: int) -> Size | None:
    """Of its cells, if all of a layer fit."""
    return _paired_size(grid, width, height) or fit(grid, width, height, widest=_WIDEST, gaps=True)


def _paired_size(grid: Grid, width: int, height: int) -> Size | None:
    """Two layers stand side by side, under their names, if there is room."""
    left = margins(grid)[0]
    half = left + (width - left - _BETWEEN_CHARTS) // 2
    return fit(grid, half, height - 1, widest=_WIDEST, gaps=True) if grid.n_layers == 2 else None


@dataclass(frozen=True)
class PolicyGrid:
    run: RunView
    grid: Grid
    layer: Layer
    look: Look
    cursor: int | None = None
    marks: Mapping[int, str] = field(default_factory=dict)
    """For some states, two characters to frame them with."""
    agent: int | None = None
    """The state in which to draw the agent."""

    def picture(self, width: int, height: int, focus: int) -> list[Text]:
        """The grid in the middle of this space, with as much of the legend as there is room for."""
        legend, state = self.legend(width), describe_state(self.run, focus, self.look, width)
        is_lone = self.grid.n_layers > 1 and not _paired_size(self.grid, width, height)
        notes = self._layer_name(width, focus) * is_lone
        both = Text.assemble(legend, "    " * bool(legend), state)
        best = table_size(self.grid, width, height - 1 - len(notes))
        if both.cell_len <= width:
            notes.append(both)
        elif best and table_size(self.grid, width, height - 2 - len(notes)) == best:
            notes += [legend, state]
        else:
            brief = self.legend(17)
            state = describe_state(self.run, focus, self.look, width - brief.cell_len - 2)
            notes.append(Text.assemble(brief, "  ", state) if width > 42 else legend)
        if not table_size(self.grid, width, height):
            return self._scrolled(width, height, focus) or self._with_overview(width, height, focus)
        while not self.shows_whole(width, height, len(notes)):
            notes.pop(0 if len(notes) == 1 else 1)
        lines = centred(self.lines(width, height - len(notes), focus), width)
        gap = [Text()] * (len(lines) + len(notes) + 1 < height)
        return centred([*lines, *gap, *(centred([note], width)[0] for note in notes)], 0, height)

    def shows_whole(self, width: int, height: int, beside_notes: int) -> bool:
        """Whether as much of the world shows beside so many lines of notes as without them."""
        size = _paired_size if _paired_size(self.grid, width, height) else table_size
        return size(self.grid, width, height - beside_notes) is not None

    def lines(self, width: int, height: int, focus: int) -> list[Text]:
        """The cells alone: all of them, or those around the `focus`."""
        grid, size = self.grid, table_size(self.grid, width, height)
        if size is None or not _paired_size(grid, width, height):
            return self._cells(size or SMALLEST, width, height, focus)
        return self._pair(size, width, height, focus)

    def _pair(self, size: Size, width: int, height: int, focus: int) -> list[Text]:
        grid, (row, column, _) = self.grid, self.grid.locate(focus)
        charts, left, span = [], margins(grid)[0], grid.width * size.outer[0]
        for layer in (0, 1):
            name = " " * left * (not layer) + clipped(grid.describe_layer(layer), span).center(span)
            level = grid.state_at(row, column, layer)
            cells = self._cells(size, width, height - 1, level, row_labels=not layer)
            charts.append([Text(printable(name), "bold"), *cells])
        return beside(charts[0], left + span + _BETWEEN_CHARTS, charts[1])

    def _scrolled(self, width: int, height: int, focus: int) -> list[Text]:
        """A chart that is only a few rows too tall keeps its width, and follows the focus."""
        grid, enough = self.grid, self.grid.height + 2
        size = table_size(grid, width, enough)
        if grid.is_a_place or size is None or 4 * height < 3 * enough:
            return []
        notes = [self.legend(width)]
        if _paired_size(grid, width, enough):
            lines = self._pair(size, width, height - 1, focus)
        else:
            notes[:0] = self._layer_name(width, focus) * (grid.n_layers > 1)
            lines = self._cells(size, width, height - len(notes), focus)
        return [*centred(lines, width), *(centred([note], width)[0] for note in notes)]

    def _layer_name(self, width: int, focus: int) -> list[Text]:
        name = self.grid.describe_layer(self.grid.locate(focus)[2])
        return [first_that_fits(width, Text(printable(name)))]

    def legend(self, width: int) -> Text:
        look, muted, inks = self.look, self.look.style("muted"), self._colours.inks()
        if self.layer.name == "action":
            return self._action_legend(width)
        low, high = (short(end) for end in self._colours.limits)
        bars = [
            Text.assemble(
                *((mark if look.depth == "none" else " ", ink) for ink, mark in inks[1:-1:by])
            )
            for by in (2, 4)
        ]
        scales = [
            Text.assemble((f"{self.layer.caption} ", muted), f"{low} ", bar, f" {high}")
            for bar in bars
        ]
        if not self.layer.shown.any():
            scales = [Text(self.layer.caption if self.run.known.any() else "", muted)]
        if self.run.known.any() and (self.run.world.playable & ~self.run.known).any():
            scales.insert(0, scales[0] + Text(f"  {UNVISITED} not visited", muted))
        bare = Text.assemble((f"{self.layer.caption} ", muted), f"{low} to {high}")
        return first_that_fits(width, *scales, bare, Text.assemble(low, " ", bars[1], " ", high))

    def _action_legend(self, width: int) -> Text:
        muted = self.look.style("muted")
        pairs = list(zip(self.run.world.actions, self._colours.inks(), strict=False))
        keys, names = (
            Text(" ").join(Text(printable(f" {word(action)} "), ink) for action, (ink, _) in pairs)
            for word in (lambda action: f"{action.arrow} {action.name}", lambda action: action.name)
        )
        wrong = 0 if self.layer.wrong is None else int(self.layer.wrong.sum())
        note = Text.assemble("  ", (WRONG, "bold reverse"), (f" not optimal ({wrong:,})", muted))
        whole = keys + note if wrong else keys
        return first_that_fits(width, Text.assemble(self._sides(), "  ", whole), whole, keys, names)

    def _sides(self) -> Text:
        down, across = [printable(axis.name) for axis in self.grid.axes or ()] or ("", "")
        return Text(f"↕ {down}  ↔ {across}" if across else "", self.look.style("muted"))

    @property
    def _colours(self) -> Colouring:
        return colouring(self.run, self.layer, self.look)

    def _cells(
        self, size: Size, width: int, height: int, focus: int, *, row_labels: bool = True
    ) -> list[Text]:
        plain = painter(self._colours, self.grid, size)

        def paint(state: int) -> Cell:
            if state == self.agent:
                return plain(state).on(self.look.style("agent"))
            marks = self.marks.get(state, "[]" if state == self.cursor else "")
            return tiles.framed(plain(state), marks, self.look) if marks else plain(state)

        return lay_out(
            self.grid, size, (width, height), focus, paint, self.look, row_labels=row_labels
        )

    def _with_overview(self, width: int, height: int, focus: int) -> list[Text]:
        """All of the world in dots, and beside it the cursor's surroundings with their arrows."""
        grid, look, colours = self.grid, self.look, self._colours
        row, column, layer = grid.locate(focus)
        shrink = shrinkage(grid, width - _CLOSE_UP_WIDTH * (width >= 3 * _CLOSE_UP_WIDTH), height)
        inks = colours.inks()
        states, first_tile = grid.states[layer], len(inks)
        is_live = np.array([tile.is_stood_on for tile in grid.palette])[grid.kinds[layer]]
        dots = np.where(
            is_live & self.run.known.any(), colours.levels[states], first_tile + grid.kinds[layer]
        )
        inks += tiles.inks_of(grid, look)
        marks = {at: first_tile + kind for at, kind in tiles.goals_on(grid, layer).items()}
        marks.pop((row, column), None)
        marks[row, column] = len(inks)
        whole = overview(
            [*inks, (look.style("cursor" if self.agent is None else "agent"), "@")],
            dots,
            shrink,
            marks,
            look,
        )

        taken = whole[0].cell_len + 1
        if (room := width - taken) < _CLOSE_UP_WIDTH - 2 or height < 3:
            return centred(whole, width, height)
        notes = [self.legend(room), describe_state(self.run, focus, look, room)][: height // 4]
        if grid.axes and grid.axes[1].name:
            notes[:0] = wrapped(
                [
                    Text(printable(f"{way} {axis.name}"))
                    for way, axis in zip("↕↔", grid.axes, strict=True)
                ],
                room,
            )
        if grid.n_layers > 1:
            notes[:0] = self._layer_name(room, focus)
        size = Size(6, 2) if min(room // 6, (height - len(notes)) // 2) >= 7 else Size(3, 1)
        close_up = [*self._cells(size, room, height - len(notes), focus), *notes]
        return centred(
            beside(centred(whole, 0, height), taken, centred(close_up, 0, height)), width
        )


def first_focus(run: RunView) -> int:
    """A start; or in a world that is no place, the state that the agent has seen most."""
    world, grid = run.world, run.world.grid
    if run.steps and not run.plan and not (grid and grid.is_a_place):
        return int(run.visits.sum(axis=1).argmax())
    if world.model:
        start = int((world.model.start * world.playable).argmax())
        if grid is None or grid.shows(start):
            return start
    return grid.state_at(grid.height // 2, grid.width // 2, grid.usual_layer) if grid else 0


def leading_actions(run: RunView, state: int, most: int) -> list[int]:
    """All the actions, or where they are too many to list, the best ones; in their own order."""
    return sorted(distinct_actions(run, state)[:most])


def distinct_actions(run: RunView, state: int) -> list[int]:
    """The best first. Of many, some may only repeat another, as stakes above the capital do."""
    model, ranked = run.world.model, np.argsort(-run.table[state], kind="stable").tolist()
    if model is None or len(ranked) <= LISTED_ACTIONS:
        return list(ranked)
    outcomes = (model.probability, model.next_state, model.reward, model.terminated)
    firsts: dict[bytes, int] = {}
    for action in ranked:
        firsts.setdefault(b"".join(part[state, action].tobytes() for part in outcomes), action)
    return list(firsts.values())


def describe_state(run: RunView, state: int, look: Look, width: int) -> Text:
    """The values of one state in a line, the best ones starred, and its name if there is room."""
    world, muted = run.world, look.style("muted")
    name = Text(printable(world.describe_state(state)), muted)
    if world.grid and not world.playable[state]:
        noun = Text(printable(world.grid.tile(state).noun))
        return first_that_fits(width, name + ": " + noun, noun)

    def values(room: int, gap: str, most: int, *, named: bool = False) -> Text:
        return Text(gap).join(
            Text.assemble(
                (label(action, gap, named=named), muted),
                (short(value, room) + "*" * is_best, look.style("good") if is_best else ""),
            )
            for action, value, is_best in map(entry, leading_actions(run, state, most))
        )

    def label(action: Action, gap: str, *, named: bool) -> str:
        if action.arrow.isalnum():
            return f"{printable(action.name)} " if named else f"{action.arrow}:"
        return action.arrow + gap[1:]

    def entry(action: int) -> tuple[Action, float, bool]:
        return world.actions[action], run.table[state, action], bool(run.policy[state, action])

    visits = int(run.visits[state].sum())
    seen = Text(f"  {count(visits, 'visit')}" if run.steps and not run.plan else "", muted)
    if not run.known[state]:
        unknown = Text("no backup yet" if run.plan else "not visited", muted)
        return first_that_fits(width, name + Text(": ", muted) + unknown, unknown)
    return first_that_fits(
        width,
        *[Text.assemble(name, "  ", values(5, "  ", 6, named=True), seen)] * (width > 85),
        values(5, "  ", 6, named=True),
        values(4, " ", 6, named=True),
        *(values(4, " ", most) for most in (6, 4, 3, 2, 1)),
    )
