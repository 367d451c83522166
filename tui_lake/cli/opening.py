"""Opening the FILE of a command that does no training."""

from pathlib import Path
from typing import TYPE_CHECKING

from tui_lake.cli.options import Asked

if TYPE_CHECKING:
    from tui_lake.training.run import Run


def open_file(file: Path, settings: Asked, command: str) -> "Run":
    given = settings.config()

    from tui_lake.cli.output import note, note_unused
    from tui_lake.storage.opening import load

    run = load(file, **given)
    note(*run.notes)
    note_unused(given, command)
    return run
