from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_lake.cancelling import Cancelled, cancelled_when
from tui_lake.cli.interrupts import deferred_interrupts
from tui_lake.cli.options import (
    PATH,
    Asked,
    check_free,
    check_run_path,
    force_option,
    json_option,
    with_settings,
)
from tui_lake.config.model import MAX_EPISODES
from tui_lake.errors import InputError, LakeError
from tui_lake.storage.destination import Destination
from tui_lake.text import count, duration

if TYPE_CHECKING:
    from tui_lake.training.run import Run


@click.command("train")
@click.option("--out", type=PATH, help="The run file to write. [a fresh name in saved_tables/]")
@click.option(
    "--resume", type=PATH, help="Carry on from a run or a table; --episodes is the total."
)
@json_option
@force_option
@with_settings
def command(
    settings: Asked, out: Path | None, resume: Path | None, as_json: bool, force: bool
) -> int:
    """Train without the app. Ctrl+c saves what there is."""
    from tui_lake.cli.output import note, title

    same_file = bool(out and resume and out.resolve() == resume.resolve())
    check_run_path(out, force or same_file)
    with deferred_interrupts() as interrupted:
        from tui_lake.storage.places import fresh_path
        from tui_lake.training.starting import new_run

        with cancelled_when(interrupted):
            run = _resume(resume, settings) if resume else new_run(settings.config())
        destination = (
            _back_to(resume, run, out, force) if resume and (same_file or not out) else None
        )
        destination = destination or Destination(out or fresh_path(title(run), ".npz"))
        note(*run.notes)
        _train(run, destination, interrupted)
        out = destination.path
        if out != destination.wanted:
            note(f"{destination.wanted} holds another run, so this one went beside it: {out}")
        if run.episodes >= MAX_EPISODES:
            note(f"A run ends at {MAX_EPISODES:,} episodes.")

        try:
            with cancelled_when(interrupted):
                _report(run, out, as_json)
        except Cancelled:  # In a huge world, the diagnoses take longer than ctrl+c should.
            note(f"Saved {out}")
            return 130
        except OSError:
            if not interrupted():  # After a hang-up there is nowhere to print.
                raise
    return 0 if run.finished else 130


def _report(run: "Run", out: Path, as_json: bool) -> None:
    from tui_lake.cli.output import Printer, print_json, title
    from tui_lake.training.summary import training_figures

    if as_json:
        print_json(run, out, **training_figures(run), finished=run.finished)
        return
    printer, verb = Printer(), "Trained" if run.finished else "Interrupted after"
    amount = f"{count(run.episodes, 'episode')} ({count(run.steps, 'step')})"
    printer.print(title(run), f"{verb} {amount} in {duration(run.seconds)}.")
    printer.score(run)
    printer.print(f"Saved {out}")
    if not run.finished:
        printer.print(f"Carry on with: tui-lake train --resume {out}")


def _resume(file: Path, settings: Asked) -> "Run":
    from tui_lake.storage.opening import load

    given = settings.config()
    run = load(file, **given)
    for unit in ("episodes", "steps"):
        if (given.get(unit) or 2**62) < getattr(run, unit):
            raise InputError(
                f"{file} already has {getattr(run, unit):,} {unit}. --{unit} is the total, so "
                "give a larger number."
            )
    if run.finished and run.origin.position.steps == run.steps:
        # Saving would label the run with settings that it never trained under.
        raise InputError(
            f"{file} is finished, so the new settings would train nothing. Add a larger "
            "--episodes or --steps."
        )
    if run.finished:
        run.notes.append("This run is finished. To train on, give a larger --episodes or --steps.")
    return run


def _back_to(file: Path, run: "Run", out: Path | None, force: bool) -> Destination | None:
    """The file that a run was resumed from, if the run may go back there."""
    from tui_lake.storage.run_file import is_run_path, is_sequel

    if not is_run_path(file):
        return None
    if not (same_run := is_sequel(run, file)) and not force:
        difference = f"{file} holds a run of another world or learner"
        if out:
            raise InputError(f"{difference}. Choose another name, or add --force to replace it.")
        run.notes.append(f"{difference}, so it stays as it is.")
        return None
    if not out:
        check_free([file], force=True)
    return Destination(file, holds_this_run=same_run)


def _train(run: "Run", destination: Destination, interrupted: Callable[[], bool]) -> None:
    from tui_lake.cli.output import progress_bar
    from tui_lake.storage.recovery import Checkpointer, rescue
    from tui_lake.training.pacing import Slicer

    slicer, checkpointer = Slicer(), Checkpointer(lambda: destination.save(run))
    try:
        with progress_bar("Training") as show:
            show(run.progress, "getting ready")
            with cancelled_when(interrupted):  # There is nothing new to save yet.
                run.prepare()
            while not run.finished and not interrupted():
                slicer.advance(run)
                show(run.progress, count(run.episodes, "episode"))
                if not run.finished:
                    checkpointer.save_if_due()
        destination.save(run)
    except LakeError as error:
        raise type(error)(f"{error} {rescue(run)}") from error
