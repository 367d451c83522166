"""Running a sweep: from Python, and in its steps for the command line and the app."""

import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any

from tui_lake.api.mistakes import takes_a_config
from tui_lake.api.progress import PATIENCE, progress_bar
from tui_lake.api.requests import Env, foreign_to, is_made, request_for
from tui_lake.api.sweep_result import SweepResult
from tui_lake.cancelling import cancellation_point
from tui_lake.config import SETTINGS, Config, Settings
from tui_lake.config.algorithms import algorithm_named
from tui_lake.config.own_learners import OwnLearner
from tui_lake.errors import InputError, LakeError
from tui_lake.storage.places import SAVED_TABLES
from tui_lake.sweeps import pools
from tui_lake.sweeps.asking import DEFAULT_SEEDS, as_vary
from tui_lake.sweeps.execute import execute, warm_up
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.ranking import check_measure
from tui_lake.sweeps.results import Results
from tui_lake.text import count
from tui_lake.worlds.catalogue import build_world

MAX_JOBS = 1024


@takes_a_config
def sweep(
    config: Config | Settings | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seeds: int = DEFAULT_SEEDS,
    *,
    env: Env | None = None,
    rank_by: str | None = None,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> SweepResult:
    """Run every combination of the values in `vary` on seeds 0 to `seeds` - 1.

    Nothing is written, unless `out` names a folder. Then the same call carries on if interrupted.
    """
    check_measure(rank_by)
    if out is not None and not isinstance(out, str | PathLike):
        raise InputError(f"out must be the path of a folder, not {out!r}.")
    plan = _plan(config, {} if vary is None else vary, seeds, env)
    check_place(plan, jobs, scheduler)
    warm_up(plan)
    results = Results(plan) if out is None else begin(plan, Path(out), force=force)
    for note in results.sweep.notes():
        warnings.warn(note, stacklevel=3)

    result = carry_out(results, rank_by, jobs, scheduler, patience=PATIENCE)
    if results.errors:
        failed = f"{count(len(results.errors), 'run')} failed. {result.failures[0]}"
        if len(results.errors) == results.done:
            raise LakeError(failed)
        warnings.warn(failed, stacklevel=3)
    result.write_figures()
    return result


def _plan(config: Config | Settings | None, vary: object, seeds: int, env: Env | None) -> Sweep:
    varied, base = as_vary(vary), request_for(config, env)
    if env is not None and "env" in varied:
        raise InputError("env is both set and varied.")
    if is_made(env) and (of_it := foreign_to(base, Config(**_first_values(varied)))):
        raise InputError(f"env is a world that is already made, so {of_it[0]} cannot be varied.")
    return Sweep.over(base.without("seed") if isinstance(config, Settings) else base, varied, seeds)


def _first_values(vary: Mapping[str, list[Any]]) -> dict[str, Any]:
    return {name: values[0] for name, values in vary.items() if values and name in SETTINGS}


def begin(plan: Sweep, out: Path | None = None, *, force: bool = False) -> SweepFolder:
    """The plan's folder, with whatever the same plan has already put there."""
    plan.notes()  # Settings that do not go together are refused before anything is written.
    return SweepFolder.create(out or SAVED_TABLES / f"sweep-{plan.digest}", plan, force=force)


def reopen(path: Path, named_env: str | None = None, learners: Iterable[str] = ()) -> SweepFolder:
    """A folder runs no code but that of the environment and the learners that the user names."""
    folder = SweepFolder.open(path)
    folder.sweep = folder.sweep.made_ready(named_env)
    name_learners(folder, learners)
    return folder


def name_learners(folder: SweepFolder, names: Iterable[str]) -> None:
    found = [algorithm_named(name) for name in names]
    if not all(isinstance(each, OwnLearner) for each in found):
        raise InputError("Beside --resume, --algorithm only names the sweep's learner of your own.")
    folder.sweep = folder.sweep.with_learners(x for x in found if isinstance(x, OwnLearner))


def check_place(plan: Sweep, jobs: object, scheduler: object) -> None:
    if jobs is not None and not (type(jobs) is int and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS:,}, not {jobs!r}.")
    if scheduler is not None and (jobs or not isinstance(scheduler, str)):
        raise InputError("scheduler is a cluster's address, and is given in place of jobs.")
    for learner in plan.own_learners if scheduler else ():
        raise InputError(
            f"A cluster takes built-in learners only, and {learner} is your own. "
            "Leave out the scheduler to run it on this machine."
        )


def check_learners(results: Results) -> None:
    """Refuse to go on without the code of a learner that has runs to do."""
    needed = (results.sweep.job(index)[0].own_learner for index in results.remaining())
    if absent := list(dict.fromkeys(each.name for each in needed if each and each.is_absent)):
        how = "repeat the command that began it" if absent[1:] else f"add --algorithm {absent[0]}"
        raise InputError(
            f"This sweep needs {' and '.join(absent)}, and opening a folder never runs code. "
            f"To carry on, {how}."
        )


def carry_out(
    results: Results,
    rank_by: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    *,
    patience: float = 0,
    may_spawn: bool = False,
) -> SweepResult:
    """Do the runs that remain. A folder keeps its finished runs and tables however this ends.

    A spawned process imports the main script again, so only a program that guards its own
    `may_spawn`. Where there is no fork, others get threads.
    """
    folder = results if isinstance(results, SweepFolder) else None
    with folder.locked() if folder else nullcontext():
        began = perf_counter()
        try:
            if folder:
                folder.catch_up()
            check_learners(results)
            if results.remaining():
                _execute(results, _place(results, jobs, scheduler, may_spawn), patience)
            return SweepResult(results, rank_by, perf_counter() - began)
        finally:
            if folder and folder.done:
                folder.write_tables()


def _place(
    results: Results, jobs: int | None, scheduler: str | None, may_spawn: bool
) -> AbstractContextManager[pools.Pool]:
    if scheduler:
        return pools.cluster_pool(scheduler)
    plan, workers = results.sweep, min(jobs or pools.usable_cores(), len(results.remaining()))
    if pools.CAN_FORK or (may_spawn and not plan.own_learners):
        return pools.local_pool(workers)
    try:  # Threads must not step one and the same environment.
        is_exact = all(build_world(variant.config).model for variant in plan.variants)
    except LakeError:
        is_exact = False
    return pools.thread_pool(workers if is_exact else 1)


def _execute(results: Results, place: AbstractContextManager[pools.Pool], patience: float) -> None:
    size, has_figures = results.sweep.size, isinstance(results, SweepFolder)
    # Loaded before or after the runs, these would leave every other core idle for a second.
    for_the_report = ["scipy.stats", *["tui_lake.render.figures.sweeps"] * has_figures]
    with ThreadPoolExecutor(1) as loader, place as pool, progress_bar("Sweep", patience) as show:

        def on_progress() -> None:
            cancellation_point()
            while for_the_report:  # Only now, as a worker must not be forked in mid-import.
                loader.submit(import_module, for_the_report.pop())
            show(results.done / size, f"{results.done:,} of {count(size, 'run')}")

        try:
            execute(results, pool, on_progress)
        except LakeError:
            on_progress()  # A signal to the whole group takes the workers too; that is no failure.
            raise
