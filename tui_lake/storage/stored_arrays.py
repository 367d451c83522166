"""Reading an engine's arrays from a run file, trusting none of them."""

from collections.abc import Mapping
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from tui_lake.errors import InputError
from tui_lake.numpy_files import read_member
from tui_lake.training.engine import Engine, Snapshot
from tui_lake.training.live import RESET
from tui_lake.training.loop import Position

SMALL_ARRAY_BYTES = 2**22


def read_snapshot(archive: ZipFile, prefix: str, position: Position, engine: Engine) -> Snapshot:
    arrays = {
        name: read_like(archive, prefix + name, like) for name, like in engine.arrays().items()
    }
    if engine.stepped:
        log = read_member(archive, prefix + "env_log", SMALL_ARRAY_BYTES).astype(np.int64).ravel()
        require(log[0] >= 0 and _within(log[1:], RESET, engine.world.shape[1]), "env_log")
        require(len(log) == 1 or log[1] == RESET, "env_log")
        arrays["env_log"] = log
    _check_indices(arrays, position, engine)
    return Snapshot(position, arrays)


def read_without_its_model(archive: ZipFile, position: Position, engine: Engine) -> Snapshot:
    """For a world whose `P` is no longer trusted: a learned model gets room for more outcomes."""
    arrays = dict(engine.snapshot().arrays)
    for name, room in engine.arrays().items():
        stored = read_member(archive, name, room.nbytes)
        require(_fits(stored, room), name)
        arrays[name][..., : stored.shape[-1]] = stored
    _check_indices(arrays, position, engine)
    return Snapshot(position, arrays)


def read_like(archive: ZipFile, name: str, like: NDArray[Any]) -> NDArray[Any]:
    array = read_member(archive, name, like.nbytes)
    require(array.shape == like.shape and _fits(array, like), name)
    return array.astype(like.dtype, copy=False)


def _fits(array: NDArray[Any], like: NDArray[Any]) -> bool:
    """Format 1 kept a learner's indices in 32 bits."""
    is_alike = array.dtype == like.dtype or (array.dtype == np.uint32 and like.dtype == np.int64)
    return bool(is_alike and np.isfinite(array).all())


def _check_indices(arrays: Mapping[str, NDArray[Any]], at: Position, engine: Engine) -> None:
    counts = (at.goals, at.rewards_seen, at.episode_steps)
    require(all(0 <= count <= at.steps for count in counts), "the position")
    damage = engine.damage_in(Snapshot(at, arrays))
    require(not damage, damage)


def _within(array: NDArray[Any], low: int, high: int) -> bool:
    return bool(((low <= array) & (array.astype(np.int64) < high)).all())


def require(condition: bool | np.bool_, what: str) -> None:
    if not condition:
        raise InputError(f"it is damaged: there is a fault in {what}.")
