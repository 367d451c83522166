"""Opening the FILE of a command that does no training."""

from pathlib import Path

from tui_lake.api.run import Run
from tui_lake.api.running import load
from tui_lake.cli.output import note, note_unused
from tui_lake.config import Config


def open_file(file: Path, actions: str | None, given: Config, command: str) -> Run:
    run = load(file, actions=actions, **given)
    note(*run.notes)
    note_unused(given, command)
    return run
