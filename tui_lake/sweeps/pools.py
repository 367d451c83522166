"""The places where runs can be done. Each is a standard `Executor` and a number of workers."""

import logging
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread
from typing import Any, NamedTuple

from tui_lake.errors import InputError, LakeError

_CONNECT_SECONDS = 5
_WORKER_WAIT_SECONDS = 20


class Pool(NamedTuple):
    executor: Executor
    workers: int


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def local_pool(workers: int) -> Iterator[Pool]:
    # A forked worker starts with Numba and the loop already loaded.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(workers, context, initializer=_serve_the_parent)
    try:
        yield Pool(executor, workers)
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
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError as error:
            raise LakeError(f"The scheduler at {address} has no workers.") from error
        _check_builds(client)
        yield Pool(client.get_executor(pure=False), sum(client.nthreads().values()))


def _check_builds(client: Any) -> None:
    # Defined in here so that it is sent whole: the other side may have no tui-lake to find it in.
    def their_build() -> str:
        try:
            from tui_lake.sweeps.work import build
        except ImportError:
            return "no tui-lake"
        return f"tui-lake version {build()}"

    builds = {f"The worker at {name}": found for name, found in client.run(their_build).items()}
    if client.run_on_scheduler(their_build) == "no tui-lake":
        builds["The scheduler"] = "no tui-lake"
    for who, found in builds.items():
        if found != their_build():
            raise LakeError(f"{who} has {found}; install {their_build()} there, as here.")
