import json
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

import click

from tui_lake.cli.interrupts import deferred_interrupts
from tui_lake.cli.options import PATH, Asked, force_option, json_option, with_settings
from tui_lake.config import Config
from tui_lake.errors import InputError, LakeError
from tui_lake.text import count, duration

if TYPE_CHECKING:
    from tui_lake.sweeps.folder import SweepFolder
    from tui_lake.sweeps.plan import Sweep
    from tui_lake.sweeps.ranking import Ranking

_METRICS = ("success", "mean_return", "value", "recent_return")
_LISTED_ERRORS = 5


@click.command("sweep")
@click.option("--vary", multiple=True, metavar="NAME=A,B,C", help="A setting and its values.")
@click.option("--seeds", type=int, metavar="N", help="Run each combination on seeds 0 to N-1. [10]")
@click.option("--out", type=PATH, help="The folder. [one in saved_tables/, named after the sweep]")
@click.option("--resume", type=PATH, help="Carry on with the sweep in this folder.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes. [all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster.")
@click.option("--rank-by", type=click.Choice(_METRICS), help="[success on lakes, else mean_return]")
@json_option
@force_option
@with_settings
def command(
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
    """Compare settings over many seeds. The same command carries on after an interruption."""
    if jobs and scheduler:
        raise InputError("--jobs is for this machine; with --scheduler the cluster decides.")
    if resume and (vary or seeds or out or settings.file or settings.flags.keys() - {"env"}):
        raise InputError("--resume takes the whole sweep from its folder; leave the rest out.")
    from tui_lake.cli.output import note
    from tui_lake.storage.places import SAVED_TABLES
    from tui_lake.sweeps.execute import warm_up
    from tui_lake.sweeps.folder import SweepFolder

    if resume:
        folder = SweepFolder.open(resume)
        folder.sweep = folder.sweep.made_ready(settings.flags.get("env"))
        warm_up(folder.sweep)
    else:
        sweep = _plan(settings, vary, seeds)
        warm_up(sweep)
        folder = SweepFolder.create(
            out or SAVED_TABLES / f"sweep-{sweep.digest}", sweep, force=force
        )
    note(*folder.sweep.notes())
    if folder.done:
        note(f"{folder.done:,} of {folder.sweep.size:,} runs are already done in {folder.path}.")

    with folder.locked():
        began = perf_counter()
        try:
            _execute(folder, jobs, scheduler)
        except KeyboardInterrupt:
            note(f"Stopped with {folder.done:,} runs done. The same command carries on.")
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


def _plan(settings: Asked, vary: tuple[str, ...], seeds: int | None) -> "Sweep":
    from tui_lake.sweeps.plan import DEFAULT_SEEDS, Sweep, parse_vary, read_sweep_file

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


def _execute(folder: "SweepFolder", jobs: int | None, scheduler: str | None) -> None:
    from tui_lake.cli.output import progress_bar
    from tui_lake.sweeps.execute import execute
    from tui_lake.sweeps.pools import cluster_pool, local_pool, usable_cores

    folder.catch_up()
    if not (left := len(folder.remaining())):
        return
    place = cluster_pool(scheduler) if scheduler else local_pool(min(jobs or usable_cores(), left))
    with place as pool, deferred_interrupts() as interrupted, progress_bar("Sweep") as show:

        def on_progress() -> None:
            if interrupted():
                raise KeyboardInterrupt
            show(folder.done / folder.sweep.size, f"{folder.done:,} of {folder.sweep.size:,} runs")

        try:
            execute(folder, pool, on_progress)
        except LakeError:
            on_progress()  # A signal to the whole group takes the workers too; that is no failure.
            raise


def _report(folder: "SweepFolder", metric: str | None, seconds: float, as_json: bool) -> None:
    from tui_lake.cli.output import Printer
    from tui_lake.render.figures.sweeps import write_sweep_figures
    from tui_lake.render.terminal import standings
    from tui_lake.sweeps.folder import CURVES, RESULTS
    from tui_lake.sweeps.ranking import rank

    ranking, files = rank(folder, metric), [folder.path / RESULTS, folder.path / CURVES]
    if ranking.standings:
        files += write_sweep_figures(folder, ranking)
    if as_json:
        click.echo(json.dumps(_as_json(folder, ranking, seconds)))
        return
    printer, sweep = Printer(), folder.sweep
    size = f"{count(len(sweep.variants), 'combination')} x {count(sweep.seeds, 'seed')}"
    printer.print(f"{size} in {duration(seconds)}, ranked by {ranking.metric}.", "")
    printer.print(*standings.table(ranking, printer.look), "")
    printer.print(
        "IQM: mean of the middle half. within 2%: seeds that ended within 2% of the optimal value.",
        "by step: median steps until first that near.",
        *filter(None, [standings.verdict(ranking)]),
        "",
        *(f"Wrote {path}" for path in files),
    )


def _as_json(folder: "SweepFolder", ranking: "Ranking", seconds: float) -> dict[str, object]:
    from tui_lake.sweeps.folder import RESULTS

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
            }
            for standing in ranking.standings
        ],
    }
