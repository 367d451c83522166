import json
from pathlib import Path
from time import perf_counter

import click

from tui_lake.cli.interrupts import deferred_interrupts
from tui_lake.cli.options import Asked
from tui_lake.cli.output import Printer, note, progress_bar
from tui_lake.config import Config
from tui_lake.errors import InputError, LakeError
from tui_lake.storage.places import SAVED_TABLES
from tui_lake.sweeps.execute import execute, warm_up
from tui_lake.sweeps.folder import CURVES, RESULTS, SweepFolder
from tui_lake.sweeps.plan import DEFAULT_SEEDS, Sweep, parse_vary, read_sweep_file
from tui_lake.sweeps.pools import cluster_pool, local_pool, usable_cores
from tui_lake.sweeps.ranking import Ranking, rank
from tui_lake.text import count, duration, printable

_LISTED_ERRORS = 5
_EXPLAINED_ROWS = 3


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
    if resume:
        folder = SweepFolder.open(resume)
        folder.sweep = folder.sweep.made_ready(settings.flags.get("env"))
        warm_up(folder.sweep)
    else:
        plan = _plan(settings, vary, seeds)
        warm_up(plan)
        folder = SweepFolder.create(out or SAVED_TABLES / f"sweep-{plan.digest}", plan, force=force)
    note(*folder.sweep.notes())
    if folder.done:
        note(
            f"{folder.path} has {folder.done:,} of {count(folder.sweep.size, 'run')} already done."
        )

    with folder.locked():
        began = perf_counter()
        try:
            _execute(folder, jobs, scheduler)
        except KeyboardInterrupt:
            note(f"Stopped with {count(folder.done, 'run')} done. The same command carries on.")
            return 130
        finally:
            seconds = perf_counter() - began
            if folder.done:
                folder.write_tables()
        _report(folder, rank_by, seconds, as_json)
    for index, error in sorted(folder.errors.items())[:_LISTED_ERRORS]:
        variant, seed = folder.sweep.job(index)
        note(f"The run with {variant.title}, seed {seed} failed: {error}")
    if folder.errors:
        raise LakeError(f"{count(len(folder.errors), 'run')} failed; see the error column.")
    return 0


def _plan(settings: Asked, vary: tuple[str, ...], seeds: int | None) -> Sweep:
    base, usual_seeds = Config(), DEFAULT_SEEDS
    listed: dict[str, list[object]] = {}
    if settings.file:
        base, listed, usual_seeds = read_sweep_file(settings.file, settings.flags.get("env"))
    varied = parse_vary(vary)
    if both := varied.keys() & settings.flags.keys():
        raise InputError(f"{min(both)} is both set and varied.")
    listed = {name: values for name, values in listed.items() if name not in settings.flags}
    seeds = usual_seeds if seeds is None else seeds
    return Sweep.over(base, listed | varied, seeds, **settings.flags)


def _execute(folder: SweepFolder, jobs: int | None, scheduler: str | None) -> None:
    folder.catch_up()
    if not (left := len(folder.remaining())):
        return
    place = cluster_pool(scheduler) if scheduler else local_pool(min(jobs or usable_cores(), left))
    with place as pool, deferred_interrupts() as interrupted, progress_bar("Sweep") as show:

        def on_progress() -> None:
            if interrupted():
                raise KeyboardInterrupt
            size = folder.sweep.size
            show(folder.done / size, f"{folder.done:,} of {count(size, 'run')}")

        try:
            execute(folder, pool, on_progress)
        except LakeError:
            on_progress()  # A signal to the whole group takes the workers too; that is no failure.
            raise


def _report(folder: SweepFolder, rank_by: str | None, seconds: float, as_json: bool) -> None:
    from tui_lake.render.figures.sweeps import write_sweep_figures  # Workers need no matplotlib.
    from tui_lake.render.terminal import spread, standings

    ranking, files = rank(folder, rank_by), [folder.path / RESULTS, folder.path / CURVES]
    if ranking.standings:
        files += write_sweep_figures(folder, ranking)
    if as_json:
        click.echo(json.dumps(_as_json(folder, ranking, seconds)))
        return
    printer, sweep = Printer(), folder.sweep
    size = f"{count(len(sweep.variants), 'combination')} x {count(sweep.seeds, 'seed')}"
    printer.print(f"{size} in {duration(seconds)}. {standings.heading(ranking)}.")
    if ranking.standings:
        width = printer.console.width if printer.console.is_terminal else None
        printer.print("", *standings.table(ranking, printer.look, width), "", *standings.KEY)
    printer.print(*filter(None, [standings.verdict(ranking), *standings.gaps(ranking)]), "")
    for place, standing in enumerate(ranking.standings[:_EXPLAINED_ROWS], 1):
        if reasons := spread.reasons(ranking, standing):
            title = printable(f"#{place}, {standing.variant.title}:")
            printer.print(title, *(f"  {reason}" for reason in reasons), "")
    printer.print(*(f"Wrote {path}" for path in files))


def _as_json(folder: SweepFolder, ranking: Ranking, seconds: float) -> dict[str, object]:
    return {
        "folder": str(folder.path),
        "file": str(folder.path / RESULTS),
        "runs": folder.sweep.size,
        "failed": len(folder.errors),
        "seconds": seconds,
        "metric": ranking.metric,
        "leaders": ranking.leaders,
        "ranking": [
            {
                "settings": standing.variant.labels,
                "mean": standing.mean._asdict(),
                "interquartile_mean": standing.interquartile_mean._asdict(),
                "near_optimal": standing.near_optimal,
                "steps_to_optimal": standing.steps_to_optimal,
                "diagnoses": {code: len(got) for code, got in standing.diagnoses.items()},
            }
            for standing in ranking.standings
        ],
    }
