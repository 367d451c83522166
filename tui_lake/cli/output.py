"""Printing: results to stdout; notes and progress to stderr."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich.console import Console
from rich.text import Text

from tui_lake import render
from tui_lake.api.progress import progress_bar as progress_bar
from tui_lake.config import SETTINGS
from tui_lake.render.layers import layer
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.look import TO_ASCII, Look, depth_of, wants_ascii
from tui_lake.text import printable

if TYPE_CHECKING:
    from tui_lake.training.run import Run

_SCORING_SETTINGS = ("preset", "gamma", "ties", "seed")


class Printer:
    def __init__(self) -> None:
        self.console = Console(soft_wrap=True, highlight=False)
        self.look = Look(depth=depth_of(self.console))

    def plain(self, line: Text | str) -> Text:
        """Users' text is never read as markup, nor as escape codes."""
        text = Text(printable(line)) if isinstance(line, str) else line
        if wants_ascii():
            text = text.copy()
            text.plain = text.plain.translate(TO_ASCII)
        return text

    def print(self, *lines: Text | str) -> None:
        texts = [self.plain(line) for line in lines]
        if self.console.is_terminal:
            self.console.print(Text("\n").join(texts))
        else:  # Much quicker for a table of 65,536 rows.
            click.echo("\n".join(text.plain.rstrip() for text in texts))

    def score(self, run: "Run") -> None:
        if run.world.model:
            score, judgement, is_good = render.verdict.verdict_on(RunView.of(run))
            style = self.look.style("success" if is_good else "bad")
            self.print("", Text.assemble((score, style), f": {judgement}."))
        self.print(
            "", *render.scores.score_table(run.score, run.world, run.config.gamma, self.look), ""
        )
        for diagnosis in run.diagnoses:
            self.print(render.scores.describe_diagnosis(diagnosis, self.look), "")

    def table(self, run: RunView) -> None:
        """The policy on its grid, and then the states x actions table."""
        self.grid(run)
        grid, table = run.world.grid, render.table.PlainTable(run, self.look)
        self.print(f"{run.quantity}s (* marks the greedy action)", table.header())
        states = range(run.world.n_states)
        self.print(*table.rows(at for at in states if not grid or grid.shows(at)))

    def grid(self, run: RunView) -> None:
        if grid := run.world.grid:
            picture = render.grid.PolicyGrid(run, grid, layer(run), self.look)
            width = max(
                shutil.get_terminal_size().columns, 2 * grid.width * min(grid.n_layers, 2) + 12
            )
            height = grid.height + 2 if grid.axes else 2 * grid.height
            for at in range(grid.n_layers if grid.n_layers != 2 else 1):
                heading = [grid.describe_layer(at)] * (grid.n_layers > 2)
                self.print(*heading, *picture.lines(width, height, int(grid.states[at].max())), "")
            self.print(picture.legend(width), "")


def title(run: "Run") -> str:
    seed = f" · seed {run.config.seed}" if run.steps and not run.config.plans else ""
    return f"{run.world.title} · {run.method}{seed}"


def note(*messages: str) -> None:
    for message in messages:
        with suppress(OSError):
            click.echo(f"Note: {printable(message)}", err=True)


def note_unused(given: Iterable[str], command: str) -> None:
    """A setting is never silently ignored, even by a command that does no training."""
    for name in given:
        if SETTINGS[name].group != "World" and name not in _SCORING_SETTINGS:
            note(f"{name} is for training, and has no effect on {command}.")


def print_json(run: "Run", file: Path, **figures: Any) -> None:
    from tui_lake.training.summary import score_figures

    diagnoses = [{"code": each.code, "message": each.message} for each in run.diagnoses]
    extras = {"file": str(file), "diagnoses": diagnoses, "notes": run.notes}
    click.echo(json.dumps(score_figures(run) | figures | extras))
