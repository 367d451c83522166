"""Watching a sweep, and picking a run out of it."""

from collections.abc import Callable
from sys import maxsize
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tui_lake.config import Config
from tui_lake.render.scales import CURVES
from tui_lake.render.terminal import spread, standings, trends
from tui_lake.render.terminal.cells import in_view
from tui_lake.render.terminal.lines import beside, padded, wrapped
from tui_lake.text import count, duration, printable
from tui_lake.tui.keys.commands import NEXT_MEASURE
from tui_lake.tui.screens.sheet import Sheet

if TYPE_CHECKING:
    from tui_lake.sweeps.ranking import Ranking
    from tui_lake.tui.work.sweep_job import Progress, SweepJob

_POLL_SECONDS = 0.5
_TABLE_WIDTH, _DETAILS_WIDTH = 112, 76
_DETAILS_HEIGHT = 4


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
        Binding("a", "measure", id=NEXT_MEASURE),
        ("v", "chart"),
        ("x", "cancel"),
        ("c", "carry_on"),
        ("enter", "open"),
    ]

    def __init__(self, job: "SweepJob") -> None:
        super().__init__("Sweep")
        self._job = job
        self.progress: Progress | None = None
        self._variant: int | None = None
        """The chosen one's number, so that the choice follows it up and down the ranking."""
        self._seed = 0
        is_a_tangle = len(job.folder.sweep.variants) > CURVES
        self._against = int((job.only_plans or is_a_tangle) and bool(job.dimensions))
        """0 for the curves, and from 1 for each varied setting that has a size."""

    def on_mount(self) -> None:
        self._poll()

    @property
    def _chosen(self) -> int:
        rows = self.progress.ranking.standings if self.progress else []
        return next((at for at, row in enumerate(rows) if row.number == self._variant), 0)

    def draw(self, width: int, height: int) -> list[Text]:
        look, progress, folder = self.shell.look, self.progress, self._job.folder
        lines = [
            Text.assemble(self._status(), (printable(f" · {folder.path}"), look.style("muted")))
        ]
        if progress is None:
            return lines
        ranking, space = progress.ranking, [Text()] * (height >= 28)
        if progress.trouble:
            lines += wrapped([Text(printable(progress.trouble), look.style("bad"))], width)[:3]
        lines += [*space, *wrapped([Text(standings.heading(ranking), "bold")], width)]
        lines += wrapped([Text(gap, look.style("bad")) for gap in standings.gaps(ranking)], width)
        if not ranking.standings:
            return lines

        is_wide = width >= _TABLE_WIDTH + _DETAILS_WIDTH
        left = _TABLE_WIDTH if is_wide else width
        dimension = self._job.dimensions[self._against - 1] if self._against else None
        colours = trends.row_colours(ranking, dimension) if dimension else []
        table = self._table(ranking, left - 4 * is_wide, height, colours)
        details = spread.details(
            ranking, self._chosen, self._seed, width - left * is_wide, look, colours
        )
        # Some room is kept for the details, so that the chart seldom jumps from row to row.
        details = padded(details, min(max(len(details), _DETAILS_HEIGHT), height // 3))
        lines += beside(table, left, details) if is_wide else [*table, *space, *details]
        lines += space
        size = (width, height - len(lines))
        if dimension:
            return lines + trends.trend_charts(ranking, dimension, self._chosen, size, look)
        return lines + standings.band_chart(ranking, self._chosen, size, look)

    def _table(self, ranking: "Ranking", width: int, height: int, colours: list[str]) -> list[Text]:
        look, chosen = self.shell.look, self._chosen
        header, *rows = standings.table(ranking, look, width, chosen, colours)
        lines = [header, *(rows[at] for at in in_view(len(rows), max(2, height // 4 - 1), chosen))]
        if (verdict := standings.verdict(ranking)) and height >= 18:
            lines += wrapped([Text(verdict, look.style("muted"))], width)
        return lines

    def _status(self) -> str:
        progress, size = self.progress, self._job.folder.sweep.size
        if progress is None:
            return "starting"
        state = (
            "finished" if progress.done == size else "running" if progress.running else "stopped"
        )
        left = f", {duration(progress.seconds_left)} left" if progress.seconds_left else ""
        return f"{state}: {progress.done:,} of {count(size, 'run')}{left}"

    def hints(self) -> dict[str, str]:
        rows = len(self.progress.ranking.standings) if self.progress else 0
        hints = {"↑↓": f"row {self._chosen + 1} of {rows:,}", "←→": "seed", "enter": "open run"}
        if self._job.only_plans:
            del hints["←→"]
        if along := self._job.dimensions:
            charts = [*(f"by {printable(each.setting)}" for each in along), "curves"]
            hints = {"v": charts[self._against]} | hints
        hints = hints if rows else {}
        if key := self.shell.keys.shown(NEXT_MEASURE):
            hints = {key: "measure"} | hints
        if self.progress and self.progress.done < self._job.folder.sweep.size:
            # First, as a narrow window cuts off the last.
            return ({"x": "cancel"} if self.progress.running else {"c": "carry on"}) | hints
        return hints

    def action_row(self, by: int) -> None:
        if self.progress and (rows := self.progress.ranking.standings):
            self._variant = rows[max(0, min(self._chosen + by, len(rows) - 1))].number

    def action_measure(self) -> None:
        self.shell.next_measure()
        self._fetch(self._show)

    def action_chart(self) -> None:
        self._against = (self._against + 1) % (len(self._job.dimensions) + 1)

    def action_seed(self, by: int) -> None:
        self._seed = (self._seed + by) % self._job.folder.sweep.seeds

    def action_cancel(self) -> None:
        self._job.cancel()

    def action_carry_on(self) -> None:
        if self.progress and not self.progress.running:
            self.shell.do(lambda _: self._job.start(), lambda _: self._poll())

    def action_open(self) -> None:
        if self.progress and (rows := self.progress.ranking.standings):
            variant, seed = rows[self._chosen].variant, self._seed
            self.shell.do(lambda _: self._job.request_for(variant, seed), self._leave_with)
            self.shell.hold_keys()

    def _leave_with(self, request: Config) -> None:
        if self.is_current:
            self.dismiss(request)

    def _fetch(self, then: "Callable[[Progress], None]") -> None:
        measure: str = self.shell.measure
        if (teaching := self.shell.teaching) and measure == teaching.lesson.measure:
            measure = teaching.lesson.rank_by
        self.shell.do(lambda _: self._job.progress(measure), then)

    def _poll(self) -> None:
        self._fetch(self._show_and_poll)

    def _show(self, progress: "Progress") -> None:
        self.progress = progress

    def _show_and_poll(self, progress: "Progress") -> None:
        self._show(progress)
        if progress.running and self.is_attached:
            self.set_timer(_POLL_SECONDS, self._poll)
