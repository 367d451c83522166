"""Sending a sweep's remaining runs to a pool, and journalling them as they come back."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from time import monotonic

from tui_lake.errors import InputError, LakeError
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.pools import Pool
from tui_lake.sweeps.work import Job, build, run_batch
from tui_lake.training.starting import new_run

_BATCH_SECONDS = 0.25


def warm_up(sweep: Sweep) -> None:
    """Compile each learner once, here, and refuse a world that no run could use."""
    varies_world = bool({"env", "env_args"} & set(sweep.varied))
    for config in {v.config.get("algorithm"): v.config for v in sweep.variants}.values():
        try:
            new_run(config).prepare()
        except LakeError as error:
            if isinstance(error, InputError) and not varies_world:
                raise


def execute(folder: SweepFolder, pool: Pool, on_progress: Callable[[], None]) -> None:
    remaining = folder.remaining()
    jobs, left = _jobs(folder.sweep, remaining), len(remaining)
    began, finished, batch_size = monotonic(), 0, 1
    pending: set[Future[list[str]]] = set()
    while left or pending:
        while left and len(pending) < 2 * pool.workers:
            # Small batches towards the end keep every worker busy to the last.
            batch = list(islice(jobs, max(1, min(batch_size, left // (4 * pool.workers)))))
            pending.add(pool.executor.submit(run_batch, build(), batch))
            left -= len(batch)
        arrived, pending = wait(pending, timeout=0.25, return_when=FIRST_COMPLETED)
        # A cancelled future never counts as arrived.
        for future in arrived | {future for future in pending if future.cancelled()}:
            lines = _lines_of(future)
            folder.append(lines)
            finished += len(lines)
        batch_size = int(_BATCH_SECONDS * finished / pool.workers / (monotonic() - began))
        on_progress()


def _jobs(sweep: Sweep, indices: list[int]) -> Iterator[Job]:
    for index in indices:
        variant, seed = sweep.job(index)
        yield index, {**variant.config, "seed": seed}


def _lines_of(future: Future[list[str]]) -> list[str]:
    try:
        return future.result()
    except LakeError:
        raise
    except Exception as error:  # Each kind of pool has its own ways to lose a worker.
        raise LakeError(
            f"The workers were lost ({type(error).__name__}). Finished runs are kept; "
            "the same command carries on."
        ) from error
