"""Sending a sweep's remaining runs to a pool, and journalling them as they come back."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import islice
from time import monotonic

from tui_lake.errors import InputError, LakeError
from tui_lake.sweeps.build import build, call_if_same
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.pools import CARRY_ON, Pool
from tui_lake.sweeps.results import Results
from tui_lake.sweeps.work import COMPILED, Job, run_batch
from tui_lake.training.starting import new_run

GRACE_SECONDS = 20
_BATCH_SECONDS = 0.25
_log = logging.getLogger(__name__)


def warm_up(sweep: Sweep) -> None:
    """Compile each learner once, here. Refuse one that fails to, and a world no run could use."""
    varies_world = bool({"env", "env_args"} & set(sweep.varied))
    ready = set()
    for variant in sweep.variants:
        algorithm, own = variant.config.get("algorithm"), variant.own_learner
        if algorithm in ready or (own and own.is_absent):
            continue
        run = None
        try:
            run = new_run(variant.config)
            run.prepare()
        except InputError:
            if not varies_world or (own and run):
                raise
        except LakeError:  # Its runs will fail, and say why.
            pass
        if run or not varies_world:
            ready.add(algorithm)


def execute(results: Results, pool: Pool, on_progress: Callable[[], None]) -> None:
    env_ids = sorted({str(variant.config.env) for variant in results.sweep.variants})
    pool.vet(env_ids)
    COMPILED.update({each.fingerprint: each for each in results.sweep.own_learners})
    try:
        _keep_busy(results, pool, partial(call_if_same, build(env_ids), env_ids), on_progress)
    except LakeError:
        on_progress()  # It may be that the user stopped everything.
        pool.vet(env_ids)  # If a worker that joined late is the cause, this names it.
        raise


def _keep_busy(
    results: Results, pool: Pool, call: Callable[..., list[str]], on_progress: Callable[[], None]
) -> None:
    remaining = results.remaining()
    jobs, left = _jobs(results.sweep, remaining), len(remaining)
    began, finished, headcounts = monotonic(), 0, _headcounts(pool, results)
    pending: set[Future[list[str]]] = set()
    while left or pending:
        workers = max(1, next(headcounts))
        batch_size = int(_BATCH_SECONDS * finished / workers / max(monotonic() - began, 1e-3))
        while left and len(pending) < 2 * workers:
            # Small batches towards the end keep every worker busy to the last.
            batch = list(islice(jobs, max(1, min(batch_size, left // (4 * workers)))))
            with _losses_explained():
                pending.add(pool.executor.submit(call, run_batch, batch))
            left -= len(batch)
        arrived, pending = wait(pending, timeout=0.25, return_when=FIRST_COMPLETED)
        # A cancelled future never counts as arrived.
        arrived |= {future for future in pending if future.cancelled()}
        for future in sorted(arrived, key=_has_failed):  # Keep what there is before giving up.
            with _losses_explained():
                lines = future.result()
            results.append(lines)
            finished += len(lines)
        on_progress()


def _headcounts(pool: Pool, results: Results) -> Iterator[int]:
    """The number of workers, asked once a second. Raises LakeError if it stays at zero."""
    deadline, done = None, results.done
    while True:
        workers, asked = pool.workers, monotonic()
        if workers or results.done != done:  # A worker may have come and gone between two counts.
            deadline, done = None, results.done
        elif deadline is None:
            deadline = asked + GRACE_SECONDS
            _log.warning("The scheduler has no workers. Waiting %g s for one.", GRACE_SECONDS)
        elif asked > deadline:
            raise LakeError(f"The scheduler has had no workers for {GRACE_SECONDS} s. {CARRY_ON}")
        yield workers
        while monotonic() < asked + 1:
            yield workers


def _jobs(sweep: Sweep, indices: list[int]) -> Iterator[Job]:
    for index in indices:
        variant, seed = sweep.job(index)
        yield index, {**variant.config, "seed": seed}


def _has_failed(future: Future[list[str]]) -> bool:
    return future.cancelled() or future.exception() is not None


@contextmanager
def _losses_explained() -> Iterator[None]:
    try:
        yield
    except LakeError:
        raise
    except Exception as error:  # Each kind of pool has its own ways to lose a worker.
        raise LakeError(f"The workers were lost ({type(error).__name__}). {CARRY_ON}") from error
