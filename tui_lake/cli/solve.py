from pathlib import Path

from tui_lake import render
from tui_lake.cli.output import Printer, note, note_unused, print_json, title
from tui_lake.config import Config
from tui_lake.render.run_view import RunView
from tui_lake.storage.places import fresh_path
from tui_lake.text import count, duration, number
from tui_lake.training import starting


def solve(config: Config, method: str, out: Path | None, as_json: bool) -> None:
    run = starting.solve(config, method)
    note(*run.notes)
    note_unused(config, "solve")
    out = out or fresh_path(title(run), ".npz")
    run.save(out)
    residual = float(run.residuals[-1])
    if as_json:
        print_json(run, out, iterations=len(run.residuals), seconds=run.seconds, residual=residual)
        return
    printer = Printer()
    effort = f"{count(len(run.residuals), 'iteration')} and {duration(run.seconds)}"
    printer.print(title(run), f"Solved in {effort}, to a residual of {number(residual)}.")
    if printer.console.is_terminal:
        size = (min(printer.console.width, 60), 6)
        chart = render.progress.learning_chart(RunView.of(run), "residual", size, printer.look)
        printer.print("", *chart)
    printer.score(run)
    printer.print(f"Saved {out}")
