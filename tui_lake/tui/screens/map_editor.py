"""Drawing a lake or a grid world, with its ceiling worked out after each stroke."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from secrets import randbelow
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tui_lake import render
from tui_lake.config import Config
from tui_lake.errors import InputError
from tui_lake.render.terminal.lines import wrapped
from tui_lake.storage.atomic import write_text
from tui_lake.text import count, number, percent, printable
from tui_lake.tui.canvas import hint_line
from tui_lake.tui.screens.dialogs import Choice, ask_for_path
from tui_lake.tui.screens.picker import Pick, Picker
from tui_lake.tui.screens.sheet import Sheet
from tui_lake.tui.work.activity import aside
from tui_lake.worlds.catalogue import asked_of_world, build_world
from tui_lake.worlds.drawing import Drawing
from tui_lake.worlds.grid_file import TileRules
from tui_lake.worlds.lake_maps import random_lake

_MAX_UNDO = 500
_USUAL_REWARDS = ((1, True), (-1, True), (10, True), (-1, False), (-10, False))
_BRUSHES = {"H": "hole", "#": "wall"}


class MapEditor(Sheet[Config]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("left,h", "move(0, -1)"),
        ("down,j", "move(1, 0)"),
        ("up,k", "move(-1, 0)"),
        ("right,l", "move(0, 1)"),
        ("S", "paint('S')"),
        ("G,g", "paint('G')"),
        ("H", "paint('H')"),
        ("#,W,w", "paint('#')"),
        ("F,f,full_stop", "clear"),
        ("$", "choose_reward"),
        ("space", "paint_again"),
        ("<", "resize(0, -1)"),
        (">", "resize(0, 1)"),
        ("-", "resize(-1, 0)"),
        ("+,=", "resize(1, 0)"),
        ("r", "randomise"),
        ("u", "undo"),
        ("s", "save"),
        ("enter", "use"),
    ]

    def __init__(self, drawing: Drawing, *, is_in_use: bool) -> None:
        super().__init__("Map editor")
        self.drawing = self._original = drawing
        self._is_in_use = is_in_use
        self._earlier: deque[Drawing] = deque(maxlen=_MAX_UNDO)
        self._row = self._column = 0
        self._brush = "H"
        self._verdict: tuple[Drawing, Text] | None = None
        self._is_judging = False

    def on_mount(self) -> None:
        self._judge()

    def draw(self, width: int, height: int) -> list[Text]:
        grid, look, verdict = self.drawing.grid, self.shell.look, self._verdict
        words = Text("ceiling …", look.style("muted"))
        if verdict and verdict[0] is self.drawing:
            words = verdict[1]
        kind = "lake" if self.drawing.is_lake else "grid"
        heading = Text(f"{grid.height}x{grid.width} {kind} · ") + words
        keys = {"S": "start", "G": "goal", **_BRUSHES, "$": "reward", "F": "floor"}
        keys |= {"<>": "width", "-+": "height"}
        legend = hint_line(keys.items(), look.style("good"), look.style("muted"))
        # A second line of words takes the legend's place, so that the board never jumps.
        first, *second = wrapped([heading], width)[:2]
        cursor = grid.state_at(self._row, self._column)
        board = render.replay.board(grid, look, width, height - 2, cursor, cursor=True)
        return [first, *board, *(second or [legend])]

    def hints(self) -> dict[str, str]:
        label = self.drawing.described.palette()[self._brush].label
        brush = _BRUSHES.get(self._brush) or label or self._brush
        painting = {"arrows": "move", "space": printable(brush)}
        return painting | {"r": "random", "u": "undo", "s": "save", "enter": "use it"}

    def action_move(self, down: int, right: int) -> None:
        height, width = self.drawing.size
        self._row = min(max(self._row + down, 0), height - 1)
        self._column = min(max(self._column + right, 0), width - 1)

    def action_paint(self, symbol: str) -> None:
        self._brush = symbol if symbol in _BRUSHES else self._brush
        self._stroke(self.drawing.painted(self._row, self._column, symbol))

    def action_clear(self) -> None:
        self.action_paint(self.drawing.floor)

    def action_paint_again(self) -> None:
        is_painted = self.drawing.rows[self._row][self._column] == self._brush
        self.action_paint(self.drawing.floor if is_painted else self._brush)

    def action_choose_reward(self) -> None:
        def paint(rules: TileRules) -> None:
            drawing, self._brush = self.drawing.with_tile(rules)
            self._stroke(drawing.painted(self._row, self._column, self._brush))

        own = list(self.drawing.own_tiles.values())
        usual = (TileRules(reward=reward, ends=ends) for reward, ends in _USUAL_REWARDS)
        picks = [_pick(rules) for rules in (*own, *(each for each in usual if each not in own))]
        about = "A tile that pays on arrival, in place of the step's reward. Space paints more."
        self.shell.push_screen(Picker("reward", about, picks, _typed, paint, "Type any reward"))

    def action_resize(self, taller: int, wider: int) -> None:
        height, width = self.drawing.size
        try:
            self._stroke(self.drawing.resized(height + taller, width + wider))
        except InputError as error:
            self.shell.tell(str(error), error=True)

    def action_randomise(self) -> None:
        density = asked_of_world(self.shell.draft).hole_density
        rows = random_lake(*self.drawing.size, density, randbelow(2**32))
        self._stroke(self.drawing.with_rows(rows))

    def action_undo(self) -> None:
        if self._earlier:
            self._show(self._earlier.pop())

    def action_save(self) -> None:
        def write(path: Path) -> None:
            self.shell.save(path, lambda _: write_text(path, drawing.text_for(path)))

        drawing = self.drawing
        if drawing.is_lake:
            question = "Save the map as (a .toml file also keeps the ice and the rewards)"
            ask_for_path(self.shell, question, str(drawing.as_file().name), write, replacing=True)
        else:
            question, name = "Save the grid as", drawing.name
            ask_for_path(self.shell, question, name, write, replacing=True, suffix=".toml")

    def action_use(self) -> None:
        try:
            is_unchanged = self._is_in_use and self.drawing == self._original
            self._close(None if is_unchanged else self.drawing.request())
        except InputError as error:
            self.shell.tell(str(error), error=True)

    def action_leave(self) -> None:
        def answered(answer: str | None) -> None:
            if answer == "u":
                self.action_use()
            elif answer == "d":
                self._close(None)

        if self.drawing == self._original:
            return self._close(None)
        listed = f"{self.shell.keys.shown('files.open')} will list it either way."
        answers = {"u": "use it", "d": "don't use it"}
        self.shell.push_screen(Choice(f"This map is not in use yet. {listed}", answers), answered)
        return None

    def _close(self, request: Config | None) -> None:
        self.shell.work.close_editor()
        self.dismiss(request)

    def _stroke(self, drawing: Drawing) -> None:
        if drawing != self.drawing:
            self._earlier.append(self.drawing)
            self._show(drawing)

    def _show(self, drawing: Drawing) -> None:
        self.drawing = drawing
        if self._brush not in drawing.described.palette():  # Its making was undone.
            self._brush = "H"
        self.action_move(0, 0)
        self.shell.work.draw(None if drawing == self._original else drawing.as_file())
        self._judge()

    def _judge(self) -> None:
        """One drawing at a time: strokes made meanwhile are judged together afterwards."""
        drawing, look = self.drawing, self.shell.look
        if self._is_judging or (self._verdict and self._verdict[0] is drawing):
            return

        def show(verdict: Text) -> None:
            self._verdict, self._is_judging = (drawing, verdict), False
            if self.is_attached:
                self._judge()

        self._is_judging = True
        self.shell.do(
            lambda _: aside(lambda: _ceiling_of(drawing)),
            lambda said: show(Text.assemble("ceiling ", (said[0], look.style("good")), said[1])),
            failed=lambda why: show(Text(printable(why), look.style("bad"))),
            busy="working out the ceiling",
        )


def _ceiling_of(drawing: Drawing) -> tuple[str, str]:
    """The figure, and the words that follow it."""
    from tui_lake.analysis.scores import ceiling

    world = build_world(drawing.request())
    best, rate = ceiling(world), drawing.described.success_rate
    figure = percent(best.success) if world.headline == "success" else number(best.mean_return)
    ice = "slippery" if rate < 1 else "not slippery"
    return figure, f" {world.headline} within {count(world.max_steps, 'step')}, {ice}"


def _typed(text: str) -> Sequence[Pick[TileRules]]:
    try:
        return [_pick(TileRules(reward=float(text), ends=ends)) for ends in (True, False)]
    except ValueError:
        return []


def _pick(rules: TileRules) -> Pick[TileRules]:
    pay = "as any step" if rules.reward is None else f"{rules.reward:+g}"
    effects = {
        "A wall.": rules.wall,
        "A goal: it ends the episode, as a success.": rules.goal,
        "It ends the episode.": rules.ends,
        "It sends the agent elsewhere.": rules.to,
        "An episode can start here.": rules.start,
        "The episode goes on.": True,
    }
    return Pick(rules, pay, next(words for words in effects if effects[words]))
