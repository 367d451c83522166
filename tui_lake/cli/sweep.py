import json
from pathlib import Path

import click

from tui_lake.api import sweeping
from tui_lake.cancelling import cancelled_when
from tui_lake.cli.interrupts import deferred_interrupts
from tui_lake.cli.options import Asked
from tui_lake.cli.output import Printer, note
from tui_lake.config import Config
from tui_lake.config.algorithms import algorithm_named
from tui_lake.config.own_learners import names_code
from tui_lake.errors import InputError, LakeError
from tui_lake.sweeps.asking import DEFAULT_SEEDS, Vary, parse_vary, read_sweep_file
from tui_lake.sweeps.execute import warm_up
from tui_lake.sweeps.folder import CURVES, RESULTS
from tui_lake.sweeps.plan import Sweep
from tui_lake.text import count

_LISTED_ERRORS = 5


def sweep(
    settings: Asked,
    vary: tuple[str, ...],
    seeds: int | None,
    out: Path | None,
    resume: Path | None,
    jobs: int | None,
    scheduler: str | None,
    rank_by: str | None,
    as_json: bool,
    force: bool,
) -> int:
    named = [settings.flags["algorithm"]] if "algorithm" in settings.flags else []
    folder = sweeping.reopen(resume, settings.flags.get("env"), named) if resume else None
    plan = folder.sweep if folder else _plan(settings, vary, seeds)
    sweeping.check_place(plan, jobs, scheduler)
    warm_up(plan)
    folder = folder or sweeping.begin(plan, out, force=force)
    note(*folder.sweep.notes())
    if folder.done:
        note(f"{folder.path} has {folder.done:,} of {count(plan.size, 'run')} already done.")

    try:
        with deferred_interrupts() as interrupted, cancelled_when(interrupted):
            result = sweeping.carry_out(folder, rank_by, jobs, scheduler, may_spawn=True)
    except KeyboardInterrupt:
        note(f"Stopped with {count(folder.done, 'run')} done. The same command carries on.")
        return 130

    files = [folder.path / RESULTS, folder.path / CURVES, *result.write_figures()]
    if as_json:
        click.echo(
            json.dumps({"folder": str(folder.path), "file": str(files[0])} | result.as_json())
        )
    else:
        printer = Printer()
        width = printer.console.width if printer.console.is_terminal else None
        printer.print(*result.report(printer.look, width), *(f"Wrote {path}" for path in files))
    note(*result.failures[:_LISTED_ERRORS])
    if folder.errors:
        raise LakeError(f"{count(len(folder.errors), 'run')} failed; see the error column.")
    return 0


def _plan(settings: Asked, vary: tuple[str, ...], seeds: int | None) -> Sweep:
    flags, varied = dict(settings.flags), parse_vary(vary)
    if both := varied.keys() & {*flags, *flags.get("params", ())} - {"params"}:
        raise InputError(f"{min(both)} is both set and varied.")
    for name in filter(names_code, varied.get("algorithm", ())):
        algorithm_named(name)  # From here on, the file may name it too.

    base, usual_seeds = Config(), DEFAULT_SEEDS
    listed: Vary = {}
    if settings.file:
        base, listed, usual_seeds = read_sweep_file(settings.file, flags.get("env"))
    if names_code(own := flags.get("algorithm", "")) and own in listed.get("algorithm", ()):
        del flags["algorithm"]  # It is named so that the file may, and not in place of the others.
    fixed = {*flags, *flags.get("params", ())}
    listed = {name: values for name, values in listed.items() if name not in fixed}
    return Sweep.over(base, listed | varied, usual_seeds if seeds is None else seeds, **flags)
