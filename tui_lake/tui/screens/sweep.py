"""Watching a sweep, and picking a run out of it."""

from math import isnan
from sys import maxsize
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import BindingType

from tui_lake import render
from tui_lake.config import Config
from tui_lake.render.terminal.lines import wrapped
from tui_lake.text import duration, number, printable
from tui_lake.tui.screens.sheet import Sheet

if TYPE_CHECKING:
    from tui_lake.tui.work.sweep_job import Progress, SweepJob

_POLL_SECONDS = 0.5


class SweepScreen(Sheet[Config]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("up,k", "row(-1)"),
        ("down,j", "row(1)"),
        ("pageup", "row(-10)"),
        ("pagedown", "row(10)"),
        ("home", f"row({-maxsize})"),
        ("end", f"row({maxsize})"),
        ("left,h", "seed(-1)"),
        ("right,l", "seed(1)"),
        ("x", "cancel"),
        ("c", "carry_on"),
        ("enter", "open"),
    ]

    def __init__(self, job: "SweepJob") -> None:
        super().__init__("Sweep")
        self._job = job
        self.progress: Progress | None = None
        self._chosen = self._seed = 0

    def on_mount(self) -> None:
        self._poll()

    def draw(self, width: int, height: int) -> list[Text]:
        look, progress, folder = self.shell.look, self.progress, self._job.folder
        lines = [Text(printable(f"{self._status()} · {folder.path}"))]
        if progress and progress.trouble:
            lines += wrapped([Text(printable(progress.trouble), look.style("bad"))], width)[:3]
        if not progress or not progress.ranking.standings:
            return lines

        ranking = progress.ranking
        header, *rows = render.standings.table(ranking, look, width)
        rows[self._chosen] = Text(rows[self._chosen].plain, "reverse")
        shown = render.cells.in_view(len(rows), max(2, height // 3), self._chosen)
        standing = ranking.standings[self._chosen]
        score = standing.scores[self._seed]
        result = "not run yet" if isnan(score) else f"{ranking.metric} {number(score)}"
        lines += [header, *(rows[at] for at in shown)]
        lines.append(Text(printable(f"▸ {standing.variant.title}, seed {self._seed}: {result}")))
        if verdict := render.standings.verdict(ranking):
            lines += wrapped([Text(verdict, look.style("muted"))], width)
        size = (width, height - len(lines))
        return lines + render.standings.band_chart(ranking, self._chosen, size, look)

    def _status(self) -> str:
        progress, size = self.progress, self._job.folder.sweep.size
        if progress is None:
            return "starting"
        state = (
            "finished" if progress.done == size else "running" if progress.running else "stopped"
        )
        left = f", {duration(progress.seconds_left)} left" if progress.seconds_left else ""
        return f"{state}: {progress.done:,} of {size:,} runs{left}"

    def hints(self) -> dict[str, str]:
        hints = {"↑↓": "row", "←→": "seed", "enter": "open that run"}
        if self.progress and self.progress.done < self._job.folder.sweep.size:
            return hints | ({"x": "cancel"} if self.progress.running else {"c": "carry on"})
        return hints

    def action_row(self, by: int) -> None:
        rows = len(self.progress.ranking.standings) if self.progress else 0
        self._chosen = max(0, min(self._chosen + by, rows - 1))

    def action_seed(self, by: int) -> None:
        self._seed = (self._seed + by) % self._job.folder.sweep.seeds

    def action_cancel(self) -> None:
        self._job.cancel()

    def action_carry_on(self) -> None:
        if self.progress and not self.progress.running:
            self.shell.do(lambda _: self._job.start(), lambda _: self._poll())

    def action_open(self) -> None:
        if self.progress and (standings := self.progress.ranking.standings):
            self.dismiss(standings[self._chosen].variant.config.merge(seed=self._seed))

    def _poll(self) -> None:
        self.shell.do(lambda _: self._job.progress(), self._show)

    def _show(self, progress: "Progress") -> None:
        self.progress = progress
        if progress.running and self.is_attached:
            self.set_timer(_POLL_SECONDS, self._poll)
