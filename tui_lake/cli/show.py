from pathlib import Path

from tui_lake.cli.opening import open_file
from tui_lake.cli.output import Printer, title
from tui_lake.config import Config
from tui_lake.render.run_view import RunView


def show(settings: Config, file: Path, actions: str | None) -> None:
    run = open_file(file, actions, settings, "show")

    printer = Printer()
    printer.print(title(run))
    printer.score(run)
    printer.table(RunView.of(run))
