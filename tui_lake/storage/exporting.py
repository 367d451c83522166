"""Tables out, in the formats that other programs read."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tui_lake.config import SETTINGS, WorldFile
from tui_lake.storage.atomic import writing
from tui_lake.storage.pickles import portable_pickle
from tui_lake.training.run import Run
from tui_lake.worlds.model import Floats


def _as_array(run: Run) -> Floats:
    """A binned table is shaped (bins..., actions), as people index it, and so tells its bins."""
    if not (run.config.bins and "bins" in run.world.takes):
        return run.q_table
    return run.q_table.reshape(*map(len, run.world.observation_parts), -1)


def _as_npy(run: Run) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, _as_array(run))
    return buffer.getvalue()


def _as_csv(run: Run) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["state", *(action.name for action in run.world.actions)])
    parts = run.world.observation_parts
    states = parts[0] if len(parts) == 1 else range(run.world.n_states)
    writer.writerows([state, *row] for state, row in zip(states, run.q_table.tolist(), strict=True))
    return text.getvalue().encode()


def _as_json(run: Run) -> bytes:
    settings = {
        name: value.as_json() if isinstance(value, WorldFile) else value
        for name, value in run.config.in_use().items()
        if SETTINGS[name].group == "World" or name in ("algorithm", "gamma", "ties")
    }
    if "env_args" in settings and "slippery" not in run.config.request:
        settings.pop("slippery", None)  # The arguments may have the last word on it.
    if run.world.model is None:
        settings["seed"] = run.config.seed  # It decides which episodes the score is from.
    actions = [action.name for action in run.world.actions]
    content = {"settings": settings, "actions": actions, "q_table": run.q_table.tolist()}
    return json.dumps(content).encode()


def _as_pickle(run: Run) -> bytes:
    return portable_pickle(_as_array(run).copy())


FORMATS: dict[str, Callable[[Run], bytes]] = {
    ".npy": _as_npy,
    ".csv": _as_csv,
    ".json": _as_json,
    ".pkl": _as_pickle,
}


def export_table(run: Run, path: Path) -> None:
    content = FORMATS[path.suffix.lower()](run)
    with writing(path) as file:
        file.write(content)
