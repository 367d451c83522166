"""Drawing a lake, with its ceiling worked out after each stroke."""

from pathlib import Path
from secrets import randbelow

from rich.text import Text

from tui_lake.config import Config
from tui_lake.errors import InputError
from tui_lake.render.terminal.lines import wrapped
from tui_lake.render.terminal.replay import board
from tui_lake.storage.atomic import write_text
from tui_lake.text import count, percent, printable
from tui_lake.tui.screens.dialogs import Choice, ask_for_path
from tui_lake.tui.screens.sheet import OFFSETS, Sheet
from tui_lake.tui.work.activity import aside
from tui_lake.worlds.catalogue import asked_of_world, build_world
from tui_lake.worlds.drawing import Drawing
from tui_lake.worlds.grid import Grid
from tui_lake.worlds.grid_file import USUAL_TILES
from tui_lake.worlds.lake_maps import random_lake
from tui_lake.worlds.map_text import Rows, check_rows, write_out

_RESIZES = {"<": (0, -1), ">": (0, 1), "-": (-1, 0), "+": (1, 0), "=": (1, 0)}


class MapEditor(Sheet[Rows]):
    def __init__(self, config: Config, rows: Rows, *, in_use: bool) -> None:
        super().__init__("Map editor")
        self._config, self.drawing = config, Drawing(rows)
        self._in_use = rows if in_use else None
        self._row = self._column = 0
        self._verdicts: dict[Rows, Text] = {}
        self._judging = False

    def on_mount(self) -> None:
        self._note_stroke()
        self._judge()

    def draw(self, width: int, height: int) -> list[Text]:
        grid, look = Grid.drawn(self.drawing.rows, USUAL_TILES), self.shell.look
        cursor = grid.state_at(self._row, self._column)
        verdict = self._verdicts.get(self.drawing.rows, Text("ceiling …", look.style("muted")))
        heading = wrapped([Text(f"{grid.height}x{grid.width}   ") + verdict], width)[:2]
        keys = Text("< > width   - + height   r random   u undo   s save", look.style("muted"))
        return [
            *heading,
            keys,
            Text(),
            *board(grid, look, width, height - len(heading) - 2, cursor, cursor=True),
        ]

    def hints(self) -> dict[str, str]:
        return {
            "arrows": "move",
            "space": "hole or ice",
            "S F H G": "paint",
            "enter": "use this lake",
        }

    def press(self, key: str) -> None:
        drawing, (height, width) = self.drawing, self.drawing.size
        try:
            if key in OFFSETS:
                self._row, self._column = (
                    self._row + OFFSETS[key][0],
                    self._column + OFFSETS[key][1],
                )
            elif key in _RESIZES:
                drawing.resize(height + _RESIZES[key][0], width + _RESIZES[key][1])
            elif key == "space":
                is_hole = drawing.rows[self._row][self._column] == "H"
                drawing.paint(self._row, self._column, "F" if is_hole else "H")
            elif key in ("S", "F", "H", "G", "f", "g"):
                drawing.paint(self._row, self._column, key.upper())
            elif key == "r":
                drawing.replace(
                    random_lake(
                        height, width, asked_of_world(self._config).hole_density, randbelow(2**32)
                    )
                )
            elif key == "u":
                drawing.undo()
            elif key == "s":
                ask_for_path(self.shell, "Save the map as", "lake.txt", self._save, replacing=True)
            elif key == "enter":
                return self._close(check_rows(drawing.rows))
        except InputError as error:
            self.shell.tell(str(error), error=True)
        self._row = min(max(self._row, 0), drawing.size[0] - 1)
        self._column = min(max(self._column, 0), drawing.size[1] - 1)
        self._note_stroke()
        return self._judge()

    def action_leave(self) -> None:
        if self.drawing.rows == self._in_use:
            return self._close(None)

        def answered(answer: str | None) -> None:
            if answer == "u":
                self.press("enter")
            elif answer == "d":
                self._close(None)

        listed = f"{self.shell.keys.shown('files.open')} will list it either way."
        answers = {"u": "use it", "d": "don't use it"}
        self.shell.push_screen(Choice(f"This lake is not in use yet. {listed}", answers), answered)
        return None

    def _close(self, rows: Rows | None) -> None:
        self.shell.work.close_editor()
        self.dismiss(rows)

    def _note_stroke(self) -> None:
        self.shell.work.draw(None if self.drawing.rows == self._in_use else self.drawing.rows)

    def _save(self, path: Path) -> None:
        rows = self.drawing.rows
        self.shell.save(path, lambda _: write_text(path, write_out(rows)))

    def _judge(self) -> None:
        """One lake at a time: strokes made meanwhile are judged together afterwards."""
        rows, look = self.drawing.rows, self.shell.look
        if self._judging or rows in self._verdicts or not self.is_attached:
            return

        def work() -> Text:
            from tui_lake.analysis.scores import ceiling

            world = build_world(self._config.merge(map=rows))
            best, ice = ceiling(world).success, world.title.partition(" · ")[2]
            within = f" within {count(world.max_steps, 'step')}, {ice}"
            return Text.assemble(
                "ceiling ", (percent(best), look.style("good" if best else "bad")), within
            )

        def show(verdict: Text) -> None:
            self._verdicts, self._judging = {rows: verdict}, False
            self._judge()

        self._judging = True
        self.shell.do(
            lambda _: aside(work),
            show,
            failed=lambda why: show(Text(printable(why), look.style("bad"))),
            busy="working out the ceiling",
        )
