"""The places where runs can be done. Each is a standard `Executor` with its workers."""

import logging
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Event, Thread
from typing import Any, NamedTuple

from tui_lake.cancelling import cancelled_when
from tui_lake.errors import InputError, LakeError
from tui_lake.sweeps.build import build, require_same

CARRY_ON = "Finished runs are kept; the same command carries on."
CAN_FORK = sys.platform == "linux"
_CONNECT_SECONDS = 5


class Pool(NamedTuple):
    executor: Executor
    count_workers: Callable[[], int]
    """How many tasks can run at once, just now."""
    vet: Callable[[list[str]], None] = lambda env_ids: None
    """Raises LakeError, naming any worker that could give other results in these environments."""

    @property
    def workers(self) -> int:
        return self.count_workers()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def local_pool(workers: int) -> Iterator[Pool]:
    # A forked worker starts with Numba and the loop already loaded.
    context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(workers, context, initializer=_serve_the_parent)
    try:
        yield Pool(executor, lambda: workers)
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # Do not wait for a long run that nobody will read.
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def _serve_the_parent() -> None:
    """Leave ctrl+c to the parent, and never outlive it, even after `kill -9`."""

    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=die_with_parent, daemon=True).start()


class _Threads(ThreadPoolExecutor):
    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self.unwanted = Event()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        stoppable = cancelled_when(self.unwanted.is_set)(function)
        return super().submit(stoppable, *arguments, **keywords)


@contextmanager
def thread_pool(workers: int) -> Iterator[Pool]:
    """For where a new process would lack the caller's code. Compiled code needs no GIL."""
    executor = _Threads(workers)
    try:
        yield Pool(executor, lambda: workers)
    finally:
        executor.unwanted.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        raise LakeError("--scheduler needs Dask: install tui-lake's cluster extra.") from error

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"{address} is not a scheduler address: {error}") from error
    except (OSError, ImportError) as error:
        raise LakeError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        yield Pool(
            client.get_executor(pure=False),
            partial(_count_threads, client),
            partial(_vet, client),
        )


def _count_threads(client: Any) -> int:
    try:
        return sum(client.nthreads().values())
    except Exception as error:  # Dask has many ways to say that a connection is gone.
        raise LakeError(f"The scheduler was lost. {CARRY_ON}") from error


def _vet(client: Any, env_ids: list[str]) -> None:
    # Defined in here so that it is sent whole: the other side may have no tui-lake to find it in.
    def their_build() -> dict[str, str] | str:
        try:
            tui_lake = __import__("tui_lake")
        except ImportError:
            return "no tui-lake"
        try:
            from tui_lake.sweeps.build import build
        except ImportError as error:
            return f"tui-lake version {tui_lake.__version__}, but not this one ({error})"
        return build(env_ids)

    try:
        answers = client.run(their_build, on_error="ignore")
        on_scheduler = client.run_on_scheduler(their_build)
    except Exception as error:
        raise LakeError(f"The scheduler was lost. {CARRY_ON}") from error
    builds = {f"The worker at {address}": found for address, found in answers.items()}
    if isinstance(on_scheduler, str):  # It runs nothing, but it must be able to read the tasks.
        builds["The scheduler"] = on_scheduler
    for who, found in builds.items():
        if isinstance(found, str):
            raise LakeError(f"{who} has {found}. Install the same there as here, and restart it.")
        require_same(build(env_ids), found, who)
