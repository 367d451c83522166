"""Opening the other screens."""

from pathlib import Path
from typing import TYPE_CHECKING

from tui_lake.config import Config
from tui_lake.storage.recent import read_drawing
from tui_lake.tui.screens.dialogs import Prompt
from tui_lake.tui.shell import GETTING_READY, InShell

if TYPE_CHECKING:
    from tui_lake.tui.work.sweep_job import SweepJob
    from tui_lake.worlds.drawing import Drawing


class ToolActions(InShell):
    """Each screen is imported when it is first opened, to keep the first frame quick."""

    REPEATS = 20
    _sweep: "SweepJob | None" = None

    def action_help(self) -> None:
        from tui_lake.tui.screens.help import HelpScreen

        self.shell.push_screen(HelpScreen())

    def action_glossary(self, term: str = "") -> None:
        from tui_lake.tui.screens.help import HelpScreen

        self.shell.push_screen(HelpScreen(term))

    def action_edit_map(self, kept: Path | None = None) -> None:
        """Edit the world in use, one that was kept from earlier, or failing both a new lake."""
        draft = self.shell.draft

        def read(_: object) -> "tuple[Drawing, bool]":
            from tui_lake.worlds.drawing import Drawing

            if kept:
                found = read_drawing(kept)
                if isinstance(found, tuple):
                    return Drawing.of_lake(draft, found), False
                return Drawing.of_grid(found, draft), False
            in_use = Drawing.of_world(draft)
            return in_use or Drawing.of_lake(draft), in_use is not None

        def show(found: "tuple[Drawing, bool]") -> None:
            from tui_lake.tui.screens.map_editor import MapEditor

            if not any(isinstance(screen, MapEditor) for screen in self.shell.screen_stack):
                self.shell.push_screen(MapEditor(found[0], is_in_use=found[1]), use)

        def use(request: Config | None) -> None:
            if request is not None:
                self.shell.propose(request)

        self.shell.do(read, show)
        self.shell.hold_keys()

    def action_play(self) -> None:
        from tui_lake.tui.screens.play import PlayScreen

        self.shell.do(
            lambda bench: bench.new_game(), lambda tally: self.shell.push_screen(PlayScreen(tally))
        )
        self.shell.hold_keys()

    def action_compare(self) -> None:
        from tui_lake.tui.screens.compare import CompareScreen

        if (view := self.shell.view) and view.pinned:
            self.shell.push_screen(CompareScreen(view.moment, view.pinned))
        else:
            pin = self.shell.keys.shown("run.pin")
            self.shell.tell(f"Pin a run with {pin}, then train another, to compare the two.")

    def action_repeat(self) -> None:
        if not self._return_to_sweep():
            self._start_sweep(self.shell.draft, f"seeds={self.REPEATS}")

    def action_sweep(self) -> None:
        if not self._return_to_sweep():
            usual, teaching = (
                f"algorithm=q-learning,sarsa seeds={self.REPEATS}",
                self.shell.teaching,
            )
            self._ask_for_sweep(teaching.lesson.as_sweep if teaching else usual)

    def open_sweep(self, path: Path) -> None:
        self.shell.do(lambda _: _sweep_job().reopen(path), self._show_sweep, busy="opening")

    def _ask_for_sweep(self, text: str, complaint: str = "") -> None:
        question = "Vary the settings in Config, as in: alpha=0.1,0.5 map=4x4,8x8 seeds=20"
        self.shell.push_screen(
            Prompt(question, text, complaint),
            lambda typed: self._start_sweep(self.shell.draft, typed) if typed else None,
        )

    def _start_sweep(self, draft: Config, text: str) -> None:
        self.shell.do(
            lambda _: _sweep_job().begin(draft, text),
            self._show_sweep,
            failed=lambda message: self._ask_for_sweep(text, message),
            busy="starting the sweep",
        )

    def _show_sweep(self, job: "SweepJob") -> None:
        from tui_lake.tui.screens.sweep import SweepScreen

        def open_row(config: Config | None) -> None:
            if config:
                self.shell.propose(config)
                self.shell.do(
                    lambda bench: bench.train(config, unthrottled=True), busy=GETTING_READY
                )

        if job is not self._sweep:
            self.shell.children_to_end.callback(job.end)
        if not (self._sweep and self._sweep.is_running):
            self._sweep = job
        self.shell.push_screen(SweepScreen(job), open_row)

    def _return_to_sweep(self) -> bool:
        if self._sweep is None or not self._sweep.is_running:
            return False
        self._show_sweep(self._sweep)
        return True


def _sweep_job() -> "type[SweepJob]":
    from tui_lake.tui.work.sweep_job import SweepJob

    return SweepJob
