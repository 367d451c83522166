"""One state of a table as a cell: its best move large, and its numbers quietly."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

import numpy as np
from rich.style import Style

from tui_lake.render.layers import Layer
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal import tiles
from tui_lake.render.terminal.cells import (
    NUMBERED,
    SMALLEST,
    Cell,
    Size,
    Writing,
    arrows,
    cell,
    short,
)
from tui_lake.render.terminal.look import LEVELS, Look, level, quieter
from tui_lake.worlds.actions import Action
from tui_lake.worlds.grid import Grid
from tui_lake.worlds.model import Floats

UNVISITED, WRONG = "·", "!"
TEXTURES = " ░▒▓"

_BOLD = Style(bold=True)
# By the rows that they take.
_ARROWS: dict[int, dict[str, tuple[str, ...]]] = {
    1: {"←": ("◄━━",), "→": ("━━►",), "↑": ("▲",), "↓": ("▼",)},
    2: {"←": ("", "◄━━━"), "→": ("", "━━━►"), "↑": ("▲", "┃"), "↓": ("┃", "▼")},
    3: {
        "←": ("  ▄    ", "▄█▄▄▄▄▄", " ▀▄    "),
        "→": ("    ▄  ", "▄▄▄▄▄█▄", "    ▄▀ "),
        "↑": ("  ▄  ", "▄▀█▀▄", "  █  "),
        "↓": ("  ▄  ", "▄ █ ▄", " ▀█▀ "),
    },
}


class Colouring:
    """What colour each state has in one layer."""

    def __init__(self, run: RunView, layer: Layer, look: Look) -> None:
        self.run, self.layer, self.look = run, layer, look

    @cached_property
    def limits(self) -> tuple[float, float]:
        amounts = self.layer.by_state[self.layer.shown]
        low, high = self.layer.spans
        return float(amounts.min(initial=low)), float(amounts.max(initial=high))

    @cached_property
    def shares(self) -> Floats:
        """Each state's place on the colour scale, from 0 to 1."""
        amounts = np.concatenate([self.limits, self.layer.by_state])
        low, high, *_ = amounts = np.log1p(amounts) if self.layer.is_count else amounts
        return np.asarray((amounts[2:] - low) / ((high - low) or 1))

    def inks(self) -> list[tuple[Style, str]]:
        """For the overview: a background and a stand-in for each of `levels`, unvisited last."""
        look, actions = self.look, self.run.world.actions
        if self.layer.name == "action":
            inks = [(look.action(at), action.arrow[0]) for at, action in enumerate(actions)]
        else:
            shares = [(step + 0.5) / LEVELS for step in range(LEVELS)]
            inks = [(look.shade(share), TEXTURES[level(share, len(TEXTURES))]) for share in shares]
        return [*inks, (look.style("unvisited"), UNVISITED)]

    @cached_property
    def levels(self) -> np.ndarray:
        by_action = self.layer.name == "action"
        levels = self.run.policy.argmax(axis=1) if by_action else self.shares * LEVELS
        unvisited = len(self.inks()) - 1
        return np.where(self.layer.shown, np.clip(levels, 0, unvisited - 1), unvisited).astype(int)


colouring = lru_cache(maxsize=4)(Colouring)


@lru_cache(maxsize=4)
def painter(colours: Colouring, grid: Grid, size: Size) -> Callable[[int], Cell]:
    """A function from a state to its cell, which remembers them while the cursor moves."""
    run, layer, look, inks = colours.run, colours.layer, colours.look, colours.inks()

    def paint(state: int) -> Cell:
        if not grid.tile(state).is_stood_on:
            bare = tiles.tile_cell(grid, state, size, look)
            if layer.name != "falls" or not grid.shows(state) or not layer.shown[state]:
                return bare
            chance = f"{layer.by_state[state]:.0%}" if size.width >= 4 else grid.tile(state).symbol
            return cell(size, inks[colours.levels[state]][0], Writing(chance, size.middle, _BOLD))

        ground, texture = inks[colours.levels[state]]
        best = [action for action, p in zip(run.world.actions, run.policy[state], strict=True) if p]
        is_wrong = layer.wrong is not None and layer.wrong[state]
        writings = _contents(best if run.known[state] else [], layer, state, run, size, ground)
        if look.depth == "none" and len(writings) == 1 and layer.name != "action":
            writings.append(Writing(texture.strip(UNVISITED), 0, None, -1))
        if is_wrong:
            column = min((size.width - 1) // 2 + 1, size.width - 1)
            writings.append(Writing(WRONG, writings[0].row, _BOLD + Style(reverse=True), column))
        if (landmark := grid.landmark(state)) and size.width >= 3:
            colour = grid.tile(state).colour
            style = look.painted(colour) if colour else _BOLD
            inset = (size.height > 1) * ((size.width > 8) + (size.width > 12))
            writings.append(Writing(landmark, 0, style, inset))
        return cell(size, ground, *tiles.scenery(grid, state, size, ground), *writings)

    if size != SMALLEST or grid.sights or grid.fences or layer.name == "falls":
        return cache(paint)
    painted: dict[object, Cell] = {}

    def paint_once(state: int) -> Cell:
        """The smallest cells hold no numbers, so a large world has only a few different ones."""
        is_wrong = layer.wrong is not None and layer.wrong[state]
        arrow = run.known[state] and run.policy[state].tobytes()
        key = (grid.tile(state), colours.levels[state], arrow, is_wrong)
        return painted.get(key) or painted.setdefault(key, paint(state))

    return cache(paint_once)


def _contents(
    best: Sequence[Action], layer: Layer, state: int, run: RunView, size: Size, ground: Style
) -> list[Writing]:
    """The mark of the best actions comes first."""
    (width, height, _), quiet = size, quieter(ground, 0.22)
    has_number = layer.shown[state] and layer.name != "action" and (height > 1 or width >= NUMBERED)
    number = (
        short(layer.by_state[state], min(4, size.outer[0] - 1)) if has_number and width >= 4 else ""
    )
    if not best:
        return [Writing(UNVISITED, size.middle)]
    if height == 1:
        mark = arrows(best, 1 + (width > 2 and not number))
        column = (width - 6) // 2 + 1 if number and len(mark) == 1 else None
        aside = [Writing(number, 0, quiet, column + 2)] if column is not None else []
        return [Writing(mark, 0, _BOLD, column), *aside]

    tall = 3 if height >= 5 and width >= 11 else 2 if height >= 3 else 1
    shape = _ARROWS[tall].get(best[0].arrow) if len(best) == 1 and width >= 5 else None
    shape = shape or _tied(best, width, tall)
    sides = {action.offset: at for at, action in enumerate(run.world.actions) if action.offset}
    # A fixed policy's value need not be any of the four, and is what was asked for.
    has_sides = len(sides) == 4 and tall == 3 and width >= 21 and not run.config.policy
    if layer.by_action is not None and has_sides and number:
        middle, values = size.middle, layer.by_action[state]
        places: dict[tuple[int, int], tuple[int, int | None]] = {
            (-1, 0): (middle - 2, None), (1, 0): (middle + 2 + (height > 5), None),
            (0, -1): (middle, 2), (0, 1): (middle, -3),
        }  # fmt: skip
        return [Writing(line, middle - 1 + at, _BOLD) for at, line in enumerate(shape)] + [
            Writing(short(values[sides[side]], 4), row, quiet, column)
            for side, (row, column) in places.items()
        ]
    top = (height - tall - bool(number)) // 2
    marks = [Writing(line, top + at, _BOLD) for at, line in enumerate(shape)]
    return [*marks, Writing(number, top + tall, quiet)]


def _tied(best: Sequence[Action], width: int, tall: int) -> tuple[str, ...]:
    """Equally good actions, or one that has no arrow, on the line where an arrow's shaft is."""
    spaced = " ".join(action.arrow for action in best)
    line = spaced if len(spaced) <= min(width - 2, 7) else arrows(best, 2)
    if len(best) == 1 and not best[0].offset and len(best[0].name) <= width - 2:
        line = best[0].name
    return ("", line, "")[tall == 1 :][:tall]
