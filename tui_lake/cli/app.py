"""`tui-lake` with no command: the app."""

import os
import sys
from pathlib import Path

import click

from tui_lake import __version__
from tui_lake.cli.options import PATH, Asked, with_settings
from tui_lake.errors import InputError


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.option("--load", type=PATH, help="Open a run or a table.")
@click.option("--ascii", "only_ascii", is_flag=True, help="Draw with ASCII characters only.")
@with_settings
@click.pass_context
def app(context: click.Context, settings: Asked, load: Path | None, only_ascii: bool) -> int:
    """Train and inspect tabular reinforcement-learning agents. With no command, open the app."""
    if only_ascii:
        os.environ["TUI_LAKE_ASCII"] = "1"
    if command := context.invoked_subcommand:
        if settings.flags or settings.file or load:
            raise InputError(f"Settings go after the command: tui-lake {command} --name value.")
        return 0
    config = settings.config()
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError(
            "The app needs a terminal (over SSH, use ssh -t). Without one, use tui-lake train, "
            "solve, eval, show, export, pipeline or sweep; see tui-lake --help."
        )
    from tui_lake.tui.launch import launch

    return launch(config, load)
