from collections.abc import Callable
from pathlib import Path

from tui_lake.api.running import new_run
from tui_lake.cancelling import Cancelled, cancelled_when
from tui_lake.cli.interrupts import deferred_interrupts
from tui_lake.cli.options import check_free
from tui_lake.cli.output import Printer, note, print_json, progress_bar, title
from tui_lake.config import Config
from tui_lake.config.model import MAX_EPISODES
from tui_lake.errors import InputError, LakeError
from tui_lake.storage.destination import Destination
from tui_lake.storage.opening import load
from tui_lake.storage.places import fresh_path
from tui_lake.storage.recovery import Checkpointer, rescue
from tui_lake.storage.run_file import is_run_path, is_sequel
from tui_lake.text import count, duration
from tui_lake.training.pacing import Slicer
from tui_lake.training.run import Run
from tui_lake.training.starting import require_its_learner
from tui_lake.training.summary import training_figures


def train(
    config: Config,
    out: Path | None,
    resume: Path | None,
    in_place: bool,
    as_json: bool,
    force: bool,
    actions: str | None,
) -> int:
    with deferred_interrupts() as interrupted:
        with cancelled_when(interrupted):
            run = _resume(resume, config, actions) if resume else new_run(config)
        destination = (
            _back_to(resume, run, out, force) if resume and (in_place or not out) else None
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


def _report(run: Run, out: Path, as_json: bool) -> None:
    if as_json:
        print_json(run, out, **training_figures(run), finished=run.finished)
        return
    printer, verb = Printer(), "Trained" if run.finished else "Interrupted after"
    amount = f"{count(run.episodes, 'episode')} ({count(run.steps, 'step')})"
    if plan := run.engine.plan_state():
        verb = ("Settled after" if plan.is_settled else "Stopped after") if run.finished else verb
        amount = f"{count(run.iterations, 'iteration')} ({count(run.steps, 'backup')})"
    printer.print(title(run), f"{verb} {amount} in {duration(run.seconds)}.")
    printer.score(run)
    printer.print(f"Saved {out}")
    if not run.finished:
        printer.print(f"Carry on with: tui-lake train --resume {out}")


def _resume(file: Path, given: Config, actions: str | None) -> Run:
    run = load(file, actions=actions, **given)
    require_its_learner(run.config.request)
    for unit in ("iterations",) if run.config.plans else ("episodes", "steps"):
        if (given.get(unit) or 2**62) < (done := getattr(run, unit)):
            raise InputError(
                f"{file} already has {done:,} {unit}. --{unit} is the total, so "
                "give a larger number."
            )
    longer = "--iterations" if run.config.plans else "--episodes or --steps"
    if run.finished and run.origin.position.steps == run.steps:
        # Saving would label the run with settings that it never trained under.
        raise InputError(
            f"{file} is finished, so the new settings would train nothing. Add a larger {longer}."
        )
    if run.finished:
        run.notes.append(f"This run is finished. To train on, give a larger {longer}.")
    return run


def _back_to(file: Path, run: Run, out: Path | None, force: bool) -> Destination | None:
    """The file that a run was resumed from, if the run may go back there."""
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


def _train(run: Run, destination: Destination, interrupted: Callable[[], bool]) -> None:
    slicer, checkpointer = Slicer(), Checkpointer(lambda: destination.save(run))
    try:
        with progress_bar("Training") as show:
            show(run.progress, "getting ready")
            with cancelled_when(interrupted):  # There is nothing new to save yet.
                run.prepare()
            while not run.finished and not interrupted():
                slicer.advance(run)
                show(run.progress, count(*run.length))
                if not run.finished:
                    checkpointer.save_if_due()
        destination.save(run)
    except LakeError as error:
        if not run.steps:  # There is nothing to lose.
            raise
        raise type(error)(f"{error} {rescue(run)}") from error
