"""Saving, opening, exporting and quitting."""

from pathlib import Path

from tui_lake.storage import recent
from tui_lake.storage.places import fresh_path, is_sweep
from tui_lake.text import count
from tui_lake.tui.actions.tools import ToolActions
from tui_lake.tui.screens.dialogs import Choice, ask_for_path, confirm_replacing
from tui_lake.tui.work.view import Opened


class FileActions(ToolActions):
    def action_save(self) -> None:
        def write(path: Path) -> None:
            self.shell.save(path, lambda bench: bench.save(path))

        if title := self._run_title():
            ask_for_path(
                self.shell,
                f"Save the run{self._whole()} as",
                str(fresh_path(title, ".npz")),
                write,
                replacing=True,
                suffix=".npz",
            )

    def action_open(self) -> None:
        from tui_lake.tui.screens.open import OpenScreen

        self.shell.push_screen(OpenScreen(), lambda path: self.open_path(path) if path else None)

    def open_path(self, path: Path, flags: dict[str, object] | None = None) -> None:
        """`flags` are given for a file named on the command line."""

        def opened(run: Opened) -> None:
            self.shell.tell(*run.notes)
            self.shell.propose(run.request)

        if is_sweep(path):
            self.open_sweep(path)
        elif path.parent == recent.LAKES.path:
            self.action_edit_map(path)
        else:
            self.shell.do(
                lambda bench: bench.open(path, flags or {}),
                opened,
                failed=None if flags is None else self.shell.give_up,
                busy="opening",
            )

    def action_export(self) -> None:
        def plan(out: Path) -> None:
            self.shell.do(
                lambda bench: bench.plan_export(out),
                lambda files: confirm(out, files),
                busy="exporting",
            )

        def confirm(out: Path, files: dict[str, list[Path]]) -> None:
            def write() -> None:
                self.shell.do(
                    lambda bench: bench.export(files),
                    lambda paths: self.shell.tell(f"Wrote {out} ({count(len(paths), 'file')})"),
                    busy="exporting",
                )

            confirm_replacing(
                self.shell, [path for paths in files.values() for path in paths], write
            )

        if title := self._run_title():
            targets = "a folder (all figures), .png .jpg .svg, or .npy .csv .json .pkl"
            question = f"Export{self._whole()} to {targets}"
            ask_for_path(self.shell, question, str(fresh_path(title, "")), plan)

    def action_quit(self) -> None:
        """It asks nothing, unless work cannot be kept among the recent runs."""
        shell = self.shell

        def leave(saved: list[Path]) -> None:
            shell.farewell += [f"Saved {path}" for path in saved]
            shell.work.give_up()
            shell.quit()

        def answered(answer: str | None) -> None:
            if answer == "s":
                shell.worker.cancel()
                shell.do(lambda bench: bench.save_all(), leave, busy="saving")
            elif answer == "d":
                leave([])

        if not shell.work.is_at_risk:
            shell.quit()
        elif not isinstance(shell.screen, Choice):
            question = f"Some work is not saved. {shell.work.trouble}"
            answers = {"s": "save and quit", "d": "discard and quit"}
            shell.push_screen(Choice(question, answers), answered)

    def _whole(self) -> str:
        is_rewound = self.shell.view and self.shell.view.is_rewound
        return " (as it ended, not as rewound)" if is_rewound else ""

    def _run_title(self) -> str:
        view = self.shell.view
        if view is None or view.status == "ready":
            self.shell.tell(
                f"There is no run yet. Press {self.shell.keys.shown('run.train')} to train."
            )
            return ""
        return view.run.title
