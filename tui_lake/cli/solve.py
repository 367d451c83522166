from pathlib import Path

from tui_lake import render
from tui_lake.api import running
from tui_lake.cli.output import Printer, note, note_unused, print_json, title
from tui_lake.config import Config
from tui_lake.config.algorithms import PLANNERS
from tui_lake.render.run_view import RunView
from tui_lake.storage.places import fresh_path
from tui_lake.text import count, duration, number


def solve(config: Config, method: str | None, out: Path | None, as_json: bool) -> None:
    run = running.solve(config, method)
    note(*run.notes)
    if not run.config.plans:  # A planner's run has made its own notes.
        names_method = config.get("algorithm") in PLANNERS
        note_unused(config.without("algorithm") if names_method else config, "solve")
    out = out or fresh_path(title(run), ".npz")
    run.save(out)
    residual = float(run.residuals[-1])
    if as_json:
        print_json(run, out, iterations=len(run.residuals), seconds=run.seconds, residual=residual)
        return
    printer = Printer()
    effort = f"{count(len(run.residuals), 'iteration')} and {duration(run.seconds)}"
    plan = run.engine.plan_state()
    ending = (
        "Solved the quick way in"
        if not plan
        else "Settled after"
        if plan.is_settled
        else "Stopped after"
    )
    printer.print(title(run), f"{ending} {effort}, to a residual of {number(residual)}.")
    if printer.console.is_terminal:
        size = (min(printer.console.width, 60), 6)
        chart = render.progress.learning_chart(
            RunView.of(run), "reward" if plan else "score", size, printer.look
        )
        printer.print("", *chart)
    printer.score(run)
    printer.print(f"Saved {out}")
