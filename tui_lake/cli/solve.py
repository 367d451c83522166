from pathlib import Path

import click

from tui_lake.cli.options import (
    PATH,
    Asked,
    check_run_path,
    force_option,
    json_option,
    with_settings,
)
from tui_lake.config.algorithms import PLANNERS
from tui_lake.text import count, duration, number


@click.command("solve")
@click.option("--method", type=click.Choice(PLANNERS), default=PLANNERS[0], show_default=True)
@click.option("--out", type=PATH, help="The run file to write. [a fresh name in saved_tables/]")
@json_option
@force_option
@with_settings
def command(settings: Asked, method: str, out: Path | None, as_json: bool, force: bool) -> None:
    """Work out the optimal policy from the transition probabilities."""
    check_run_path(out, force)
    config = settings.config()

    from tui_lake.cli.output import Printer, note, note_unused, print_json, title
    from tui_lake.storage.places import fresh_path
    from tui_lake.training.starting import solve

    run = solve(config, method)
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
        from tui_lake.render.run_view import RunView
        from tui_lake.render.terminal.progress import learning_chart

        size = (min(printer.console.width, 60), 6)
        printer.print("", *learning_chart(RunView.of(run), "residual", size, printer.look))
    printer.score(run)
    printer.print(f"Saved {out}")
