"""Saving, opening, exporting and quitting."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_lake import render
from tui_lake.storage.places import fresh_path, is_sweep
from tui_lake.text import count
from tui_lake.tui.screens.dialogs import Choice, ask_for_path, confirm_replacing
from tui_lake.tui.shell import Shell

if TYPE_CHECKING:
    from tui_lake.training.run import Run
    from tui_lake.tui.workbench import Workbench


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
            self.shell.propose(run.config.request)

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
