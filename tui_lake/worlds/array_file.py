"""A world as `P` and `R` in an `.npz`, laid out as for pymdptoolbox. See docs/worlds.md."""

from collections.abc import Mapping
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from tui_lake.config import WorldFile, WorldSettings
from tui_lake.errors import InputError
from tui_lake.numpy_files import read_member, reading
from tui_lake.text import one_line
from tui_lake.worlds.actions import numbered_actions
from tui_lake.worlds.grid import FLOOR, Grid, Tile
from tui_lake.worlds.model import Flags, Floats, Model
from tui_lake.worlds.world import Kind, World

MAX_ENTRIES, MAX_ACTIONS = 2**23, 2**16
MAX_FILE_BYTES = 2 * 8 * MAX_ENTRIES + 2**20
_NAMES = ("p", "r", "start", "terminal")
_SUM_TOLERANCE = 1e-5
_END = Tile("E", "special", "END", "a terminal state", "ended", ends=True)


def file_of_arrays(given: Mapping[str, Any]) -> WorldFile:
    """The file that `numpy.savez` would make of `P`, `R`, and maybe `start` and `terminal`."""
    if not {"p", "r"} <= {str(name).lower() for name in given} <= set(_NAMES):
        raise InputError("it must have P and R, and may have start and terminal.")
    arrays = {name.lower(): _as_array(name, value) for name, value in given.items()}
    model_from_arrays(arrays)
    content = BytesIO()
    with ZipFile(content, "w") as archive:  # With no date in it, the same arrays are one world.
        for name, array in arrays.items():
            with archive.open(ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array)
    return WorldFile("arrays.npz", content.getvalue())


def _as_array(name: str, value: Any) -> NDArray[Any]:
    if isinstance(value, list | tuple):  # pymdptoolbox allows a sparse matrix for each action.
        value = [each.toarray() if hasattr(each, "toarray") else each for each in value]
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length.") from None


def kind_of_arrays(file: WorldFile) -> Kind:
    return Kind(Path(file.name).stem, "", partial(_build, file))


def _build(file: WorldFile, settings: WorldSettings) -> World:
    with reading(Path(file.name)), ZipFile(BytesIO(file.content)) as archive:
        stored = {name.lower()[:-4]: name[:-4] for name in archive.namelist()}
        if not {"p", "r"} <= stored.keys():
            raise InputError(
                "it has no arrays P and R, so it is not a world. Save one with "
                "numpy.savez(path, P=P, R=R)."
            )
        if extra := [stored[name] for name in stored if name not in _NAMES]:
            raise InputError(f"it holds {extra[0]}; a world has only P, R, start and terminal.")
        try:
            arrays = {name: read_member(archive, stored[name], 8 * MAX_ENTRIES) for name in stored}
        except InputError as error:
            raise InputError(
                f"{error} P and R are dense arrays of at most {MAX_ENTRIES:,} numbers each."
            ) from None
        model = model_from_arrays(arrays)
    actions = numbered_actions(range(model.reward.shape[1]))
    grid = Grid.wrapped([_END if final else FLOOR for final in model.is_final()], "state")
    task = "Earn as much reward as you can."
    return World.of_model(one_line(Path(file.name).stem), model, actions, task=task, grid=grid)


def model_from_arrays(arrays: Mapping[str, NDArray[Any]]) -> Model:
    for name, array in arrays.items():
        if array.dtype.kind not in "biuf":
            raise InputError(f"{name.upper() if len(name) == 1 else name} does not hold numbers.")
    transitions = arrays["p"]
    if (
        transitions.ndim != 3
        or transitions.shape[1] != transitions.shape[2]
        or not transitions.size
    ):
        turned = transitions.ndim == 3 and transitions.shape[0] == transitions.shape[2]
        raise InputError(
            f"P has shape {transitions.shape}, not (actions, states, states)."
            + (" If it is P[state, action, next], use P.transpose(1, 0, 2)." if turned else "")
        )
    n_actions, n_states, _ = transitions.shape
    if transitions.size > MAX_ENTRIES:
        raise InputError(f"P has {transitions.size:,} entries; the limit is {MAX_ENTRIES:,}.")
    if n_actions > MAX_ACTIONS:
        raise InputError(f"P has {n_actions:,} actions; the limit is {MAX_ACTIONS:,}.")
    terminal = _terminal(arrays.get("terminal"), n_states)
    probability = transitions.transpose(1, 0, 2).astype(np.float64)
    probability[terminal] = np.eye(n_states)[terminal][:, None]  # Whatever their rows say.
    reward = np.where(terminal[:, None, None], 0.0, _rewards(arrays["r"], n_actions, n_states))
    _check(probability, reward)

    # Only the possible outcomes are kept, in order.
    width = int((probability > 0).sum(axis=2).max())
    next_state = np.argsort(probability == 0, axis=2, kind="stable")[:, :, :width]
    probability, reward = (np.take_along_axis(a, next_state, 2) for a in (probability, reward))
    ends = terminal[next_state] & (probability > 0)
    return Model(
        np.ascontiguousarray(probability / probability.sum(axis=2, keepdims=True)),
        np.ascontiguousarray(next_state, np.uint32),
        np.ascontiguousarray(np.where(probability > 0, reward, 0.0)),
        np.ascontiguousarray(ends),
        np.zeros(ends.shape, np.bool_),
        _start(arrays.get("start"), terminal),
    )


def _rewards(given: NDArray[Any], n_actions: int, n_states: int) -> Floats:
    """By state, action and next state."""
    full = (n_states, n_actions, n_states)
    if given.shape == (n_actions, n_states, n_states):
        return given.transpose(1, 0, 2).astype(np.float64)
    if given.shape in ((n_states, n_actions), (n_states,)):
        return np.broadcast_to(given.astype(np.float64).reshape(n_states, -1, 1), full)
    raise InputError(
        f"R has shape {given.shape}. For {n_states} states and {n_actions} actions it must be "
        f"(states, actions) = {full[:2]} or (actions, states, states) = {(n_actions, *full[::2])}."
    )


def _check(probability: Floats, reward: Floats) -> None:
    for name, array in (("P", probability), ("R", reward)):
        for at in np.argwhere(~(abs(array) <= 1e9) | ((array < 0) & (name == "P")))[:1]:
            value = "NaN" if np.isnan(array[tuple(at)]) else f"{array[tuple(at)]:g}"
            raise InputError(f"{name} holds {value} at state {at[0]}, action {at[1]}.")
    totals = probability.sum(axis=2)
    for state, action in np.argwhere(abs(totals - 1) > _SUM_TOLERANCE)[:1]:
        raise InputError(
            f"the row of P for state {state}, action {action} sums to "
            f"{totals[state, action]:.7g}, not 1."
        )


def _terminal(given: NDArray[Any] | None, n_states: int) -> Flags:
    if given is None:
        return np.zeros(n_states, np.bool_)
    if given.shape != (n_states,) or not np.isin(given, (0, 1)).all():
        raise InputError(
            f"terminal must be one flag, true or false, for each of {n_states} states."
        )
    if given.all():
        raise InputError("every state is terminal.")
    return given.astype(np.bool_)


def _start(given: NDArray[Any] | None, terminal: Flags) -> Floats:
    """A probability for each state, or the number of one state."""
    start = (~terminal).astype(np.float64)
    if given is not None and given.size == 1 and given.item() in range(len(start)):
        start = (np.arange(len(start)) == given.item()).astype(np.float64)
    elif given is not None:
        start = given.astype(np.float64)
        if start.shape != terminal.shape or not (start >= 0).all():
            raise InputError(
                f"start must be a state, or a probability for each of {len(terminal)}."
            )
        if abs(start.sum() - 1) > _SUM_TOLERANCE:
            raise InputError(f"start sums to {start.sum():.7g}, not 1.")
    return np.asarray(start / start.sum(), np.float64)
