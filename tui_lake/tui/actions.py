"""The commands that work in any pane. `commands.py` gives each its key."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_lake import render
from tui_lake.config import Config
from tui_lake.storage.places import fresh_path, is_sweep
from tui_lake.text import count
from tui_lake.tui.screens.dialogs import Choice, Prompt, ask_for_path, confirm_replacing
from tui_lake.tui.shell import COMPILING, Shell

if TYPE_CHECKING:
    from tui_lake.training.run import Run
    from tui_lake.tui.sweep_job import SweepJob
    from tui_lake.tui.workbench import Workbench


class RunActions:
    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    def train(self) -> None:
        draft = self.shell.draft
        self.shell.do(
            lambda bench: bench.train(draft), lambda notes: self.shell.tell(*notes), busy=COMPILING
        )

    def pause(self) -> None:
        self.shell.do(lambda bench: bench.pause_or_resume())

    def stop(self) -> None:
        self.shell.do(lambda bench: bench.stop())

    def train_on(self) -> None:
        self.shell.do(lambda bench: bench.train_on())

    def faster(self) -> None:
        self.shell.do(lambda bench: bench.change_speed(1))

    def slower(self) -> None:
        self.shell.do(lambda bench: bench.change_speed(-1))

    def fix(self) -> None:
        shell, view = self.shell, self.shell.view
        if not view or not view.diagnoses:
            return shell.tell("There is no diagnosis to act on.")
        diagnosis = view.diagnoses[0]
        if not diagnosis.remedy.changes and not diagnosis.remedy.resets:
            return self.train_on()
        shell.propose(diagnosis.remedy.apply(shell.draft))
        if diagnosis.code == "other-ice":
            return shell.do(lambda bench: bench.rescore(**diagnosis.remedy.changes))
        if view.status == "solved":
            return self._solve(view.run.method.replace(" ", "-"))
        return self.train()

    def branch(self) -> None:
        draft = self.shell.draft
        self.shell.do(lambda bench: bench.branch(draft), busy=COMPILING)

    def bring_back(self) -> None:
        self.shell.do(lambda bench: bench.bring_back(), self.shell.propose)

    def value_iteration(self) -> None:
        self._solve("value-iteration")

    def policy_iteration(self) -> None:
        self._solve("policy-iteration")

    def pin(self) -> None:
        key = self.shell.keys.shown("tools.compare")
        self.shell.do(
            lambda bench: bench.pin(),
            lambda n: self.shell.tell(f"{count(n, 'run')} pinned. Train another; {key} compares."),
        )

    def unpin(self) -> None:
        self.shell.do(lambda bench: bench.holdings.unpin())

    def _solve(self, method: str) -> None:
        draft = self.shell.draft
        self.shell.do(lambda bench: bench.solve(draft, method), busy="solving")


class FileActions:
    def __init__(self, shell: Shell, open_sweep: Callable[[Path], None]) -> None:
        self.shell, self._open_sweep = shell, open_sweep

    def save(self) -> None:
        def write(path: Path) -> None:
            self.shell.do(
                lambda bench: bench.holdings.save(bench.run, path),
                lambda _: self.shell.tell(f"Saved {path}"),
                busy="saving",
            )

        if title := self._title():
            ask_for_path(
                self.shell,
                f"Save the run{self._whole()} as",
                str(fresh_path(title, ".npz")),
                write,
                replacing=True,
                suffix=".npz",
            )

    def open(self) -> None:
        from tui_lake.tui.screens.open import OpenScreen

        self.shell.push_screen(OpenScreen(), lambda path: self.open_path(path) if path else None)

    def open_path(self, path: Path, flags: dict[str, Any] | None = None) -> None:
        """`flags` are given for a file named on the command line."""

        def opened(run: "Run") -> None:
            self.shell.tell(*run.notes)
            self.shell.propose(run.config.without())

        def work(bench: "Workbench") -> "Run":
            return bench.open(path, flags or {})

        if is_sweep(path):
            self._open_sweep(path)
        else:
            self.shell.do(
                work, opened, failed=None if flags is None else self.shell.give_up, busy="opening"
            )

    def export(self) -> None:
        def plan(out: Path) -> None:
            self.shell.do(
                lambda bench: render.export.plan_export(bench.run, out),
                lambda files: confirm(out, files),
            )

        def confirm(out: Path, files: dict[str, list[Path]]) -> None:
            def write() -> None:
                self.shell.do(
                    lambda bench: render.export.export(bench.run, files),
                    lambda paths: self.shell.tell(f"Wrote {out} ({count(len(paths), 'file')})"),
                    busy="exporting",
                )

            confirm_replacing(
                self.shell, [path for paths in files.values() for path in paths], write
            )

        if title := self._title():
            targets = "a folder (all figures), .png .jpg .svg, or .npy .csv .json .pkl"
            question = f"Export{self._whole()} to {targets}"
            ask_for_path(self.shell, question, str(fresh_path(title, "")), plan)

    def quit(self) -> None:
        shell = self.shell
        if shell.view is None:
            return shell.exit()
        if not isinstance(shell.screen, Choice):
            shell.do(_what_would_be_lost, self._ask_before_quitting)
        return None

    def _ask_before_quitting(self, unsaved: list[str]) -> None:
        def leave(saved: list[Path] | None = None) -> None:
            message = "\n".join(f"Saved {path}" for path in saved or ())
            self.shell.do(
                lambda bench: bench.holdings.discard(),
                lambda _: self.shell.exit(message=message or None),
            )

        def answered(answer: str | None) -> None:
            if answer == "s":
                self.shell.do(lambda bench: bench.holdings.save_all(), leave, busy="saving")
            elif answer == "d":
                leave()

        if not unsaved:
            return leave()
        question = f"Some work is not saved: {' and '.join(unsaved)}."
        answers = {"s": "save and quit", "d": "discard and quit"}
        self.shell.push_screen(Choice(question, answers), answered)
        return None

    def _whole(self) -> str:
        is_rewound = self.shell.view and self.shell.view.is_rewound
        return " (as it ended, not as rewound)" if is_rewound else ""

    def _title(self) -> str:
        view = self.shell.view
        if view is None or view.status == "ready":
            self.shell.tell(
                f"There is no run yet. Press {self.shell.keys.shown('run.train')} to train."
            )
            return ""
        return view.run.title


def _what_would_be_lost(bench: "Workbench") -> list[str]:
    bench.hold()
    runs = len(bench.holdings.unsaved_runs())
    lost = {count(runs, "run"): runs, "the lake you drew": bench.holdings.drawing}
    return [what for what in lost if lost[what]]


class ToolActions:
    """Each screen is imported when it is first opened, to keep the first frame quick."""

    REPEATS = 20

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self._sweep: SweepJob | None = None

    def help(self) -> None:
        from tui_lake.tui.screens.help import HelpScreen

        self.shell.push_screen(HelpScreen())

    def glossary(self, term: str = "agent") -> None:
        from tui_lake.tui.screens.help import HelpScreen

        self.shell.push_screen(HelpScreen(term))

    def edit_map(self) -> None:
        draft = self.shell.draft
        draft = draft if draft.family == "lake" else draft.updated(env="FrozenLake-v1")

        def use(rows: tuple[str, ...] | None) -> None:
            if rows:
                self.shell.propose(draft.without("hole_density", "map_seed").updated(map=rows))

        def read_rows(_: object) -> tuple[str, ...]:
            from tui_lake.worlds.lake_maps import lake_rows

            return lake_rows(draft)

        def show(rows: tuple[str, ...]) -> None:
            from tui_lake.tui.screens.map_editor import MapEditor

            self.shell.push_screen(MapEditor(draft, rows), use)

        self.shell.do(read_rows, show)

    def play(self) -> None:
        from tui_lake.tui.screens.play import PlayScreen

        self.shell.do(
            lambda bench: bench.new_game(), lambda game: self.shell.push_screen(PlayScreen(game))
        )

    def compare(self) -> None:
        from tui_lake.tui.screens.compare import CompareScreen

        if (view := self.shell.view) and view.pinned:
            self.shell.push_screen(CompareScreen(view.moment, view.pinned))
        else:
            pin = self.shell.keys.shown("run.pin")
            self.shell.tell(f"Pin a run with {pin}, then train another, to compare the two.")

    def repeat(self) -> None:
        if not self._return_to_sweep():
            self._start_sweep(self.shell.draft, f"seeds={self.REPEATS}")

    def sweep(self) -> None:
        if not self._return_to_sweep():
            self._ask_for_sweep(f"algorithm=q-learning,sarsa seeds={self.REPEATS}")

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
                self.shell.do(lambda bench: bench.train(config, unthrottled=True), busy=COMPILING)

        if job is not self._sweep:
            self.shell.children_to_end.callback(job.cancel)
        if not (self._sweep and self._sweep.is_running):
            self._sweep = job
        self.shell.push_screen(SweepScreen(job), open_row)

    def _return_to_sweep(self) -> bool:
        if running := self._sweep if self._sweep and self._sweep.is_running else None:
            self._show_sweep(running)
        return running is not None


def _sweep_job() -> "type[SweepJob]":
    from tui_lake.tui.sweep_job import SweepJob

    return SweepJob
