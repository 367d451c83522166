from pathlib import Path

import click

from tui_lake.cli.opening import open_file
from tui_lake.cli.options import Asked, file_argument, with_settings


@click.command("show")
@file_argument
@with_settings
def command(file: Path, settings: Asked) -> None:
    """Print the policy grid and the Q-table."""
    run = open_file(file, settings, "show")

    from tui_lake.cli.output import Printer, title
    from tui_lake.render.run_view import RunView

    printer = Printer()
    printer.print(title(run))
    printer.score(run)
    printer.table(RunView.of(run))
