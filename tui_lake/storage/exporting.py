"""Tables and policies out, in the formats that other programs read."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_lake.config import SETTINGS, WorldFile
from tui_lake.config.algorithms import ALGORITHMS
from tui_lake.storage.atomic import writing
from tui_lake.storage.pickles import portable_pickle
from tui_lake.storage.table_fitting import layouts
from tui_lake.training.run import Run
from tui_lake.worlds.grid import Tile


def _is_policy(run: Run) -> bool:
    return run.source == "policy" and not run.steps


def _by_state(run: Run) -> NDArray[Any]:
    """The table. For a policy, each state's action; or all actions' chances, if it has ties."""
    if not _is_policy(run):
        return run.q_table
    chances = run.engine.policy()
    has_ties = (chances[run.world.playable].max(axis=1) < 1).any()
    return chances if has_ties else chances.argmax(axis=1)


def _as_array(run: Run) -> NDArray[Any]:
    """A binned table is shaped (bins..., actions), as people index it, and so tells its bins."""
    array = _by_state(run)
    if not (run.config.bins and "bins" in run.world.takes):
        return array
    return array.reshape(*map(len, run.world.observation_parts), *array.shape[1:])


def _as_npy(run: Run) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, _as_array(run))
    return buffer.getvalue()


def _as_csv(run: Run) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    array = _by_state(run)
    names = [action.name for action in run.world.actions] if array.ndim > 1 else ["action"]
    writer.writerow(["state", *names])
    parts = run.world.observation_parts
    states = parts[0] if len(parts) == 1 else range(run.world.n_states)
    rows = array.reshape(len(array), -1).tolist()
    writer.writerows([state, *row] for state, row in zip(states, rows, strict=True))
    return text.getvalue().encode()


def _as_json(run: Run) -> bytes:
    settings = {
        name: value.as_json() if isinstance(value, WorldFile) else value
        for name, value in run.config.in_use().items()
        if SETTINGS[name].group == "World" or name in ("algorithm", "gamma", "ties")
    }
    if run.config.algorithm not in ALGORITHMS:  # Opening the file could not load it.
        del settings["algorithm"]
    if "env_args" in settings and "slippery" not in run.config.request:
        settings.pop("slippery", None)  # The arguments may have the last word on it.
    if run.world.model is None:
        settings["seed"] = run.config.seed  # It decides which episodes the score is from.
    actions = [action.name for action in run.world.actions]
    key = "policy" if _is_policy(run) else "q_table"
    content = {"settings": settings, "actions": actions, key: _by_state(run).tolist()}
    return json.dumps(content).encode()


def _as_pickle(run: Run) -> bytes:
    return portable_pickle(_as_array(run).copy())


def _as_text(run: Run) -> bytes:
    """The policy that is scored, ties included: as a grid of arrows, or else a line a state."""
    world, grid = run.world, run.world.grid
    chances = run.engine.policy()
    chosen = [[world.actions[action] for action in np.flatnonzero(row)] for row in chances]
    has_arrows = all(action.offset for action in world.actions)
    if (
        grid
        and has_arrows
        and min(shape := (grid.height, grid.width)) > 1
        and shape in layouts(world)
    ):
        cells = [
            "".join(action.arrow for action in actions) if is_playable else _mark(grid.tile(state))
            for state, (actions, is_playable) in enumerate(zip(chosen, world.playable, strict=True))
        ]
        width = max(map(len, cells))
        rows = np.reshape([cell.ljust(width) for cell in cells], shape)
        lines = [" ".join(row).rstrip() for row in rows]
    else:
        lines = [
            f"{world.name_state(state)}: {'/'.join(action.name for action in chosen[state])}"
            for state in np.flatnonzero(world.playable).tolist()
        ]
    return "".join(f"{line}\n" for line in lines).encode()


def _mark(tile: Tile) -> str:
    return {"goal": "G", "wall": "#"}.get(tile.look, "H" if tile.ends else "X")


FORMATS: dict[str, Callable[[Run], bytes]] = {
    ".npy": _as_npy,
    ".csv": _as_csv,
    ".json": _as_json,
    ".pkl": _as_pickle,
    ".txt": _as_text,
}


def export_table(run: Run, path: Path) -> None:
    content = FORMATS[path.suffix.lower()](run)
    with writing(path) as file:
        file.write(content)
