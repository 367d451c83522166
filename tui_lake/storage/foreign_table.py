"""A table from another program, before it is known which world it belongs to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from tui_lake.config.environments import MAX_STATES, MAX_TABLE_CELLS
from tui_lake.errors import InputError
from tui_lake.storage.pickles import PickledArray
from tui_lake.worlds.model import Floats

State = tuple[int, ...]
"""An observation: one number, or several as in Blackjack."""

LAKE_RULES = ("success_rate", "goal_reward", "hole_reward", "step_reward")
TABLE_KEYS = ("q_table", "qtable", "q", "q_values")
_INDEX = re.compile(r"-?\d{1,9}(?:\.0+)?|True|False")


@dataclass
class ForeignTable:
    rows: Floats
    states: list[State] | None = None
    """The state of each row, if the file says. States that it leaves out hold zeros."""
    action_names: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    """What the file says about its world."""


def table_from(content: Any) -> ForeignTable:
    """Make sense of what was in a pickle, a JSON file or an array file."""
    if not isinstance(content, dict):
        rows = _numbers(content)
        if rows.ndim < 2:
            raise InputError(f"it holds an array of shape {rows.shape}, not states x actions.")
        return ForeignTable(rows.reshape(-1, rows.shape[-1]))
    for key, inner in content.items():
        if isinstance(key, str) and key.lower() in TABLE_KEYS:
            table = table_from(inner)
            table.settings = _settings(content)
            return table
    return _from_mapping(content)


def _numbers(content: Any) -> Floats:
    if _count_cells(content) > MAX_TABLE_CELLS:
        raise InputError(f"its table is past the limit of {MAX_TABLE_CELLS:,} cells.")
    try:
        array = np.asarray(content)
    except ValueError:
        raise InputError("the rows of its table are not all the same length.") from None
    if array.dtype.kind in "OU" and array.ndim == 2:
        for (row, action), cell in np.ndenumerate(np.asarray(content, object)):
            if not isinstance(cell, Real):
                raise InputError(
                    f"{str(cell)[:40]!r} in row {row}, action {action} is not a number."
                )
    if array.dtype.kind not in "biuf" or array.size == 0:
        raise InputError("it holds no table of numbers.")
    return array.astype(np.float64)


def _count_cells(content: Any, depth: int = 0) -> int:
    """Count before converting: a few bytes of pickle can repeat one list a billion times."""
    if isinstance(content, np.ndarray | PickledArray):
        return np.asarray(content).size
    if not isinstance(content, list | tuple):
        return 1
    if depth > 4:
        raise InputError("it holds no table of numbers.")
    total = 1 if not content else 0
    for item in content:
        if (total := total + _count_cells(item, depth + 1)) > MAX_TABLE_CELLS:
            break
    return total


def _from_mapping(content: Mapping[Any, Any]) -> ForeignTable:
    """From state to row, from state to a dict by action, or from (state, action) to value."""
    if not content or len(content) > MAX_TABLE_CELLS:
        raise InputError("it holds no table of numbers.")
    if all(isinstance(value, Real) for value in content.values()):
        pairs = [(_indices(key), value) for key, value in content.items()]
        if any(len(key) < 2 for key, _ in pairs):
            raise InputError("it holds one number for each state, not one for each action.")
        return table_of_cells([(key[:-1], key[-1], value) for key, value in pairs])
    states = [_indices(key) for key in content]
    rows = list(content.values())
    if not all(isinstance(row, dict) for row in rows):
        return _checked(ForeignTable(_numbers(rows), states))
    if sum(map(len, rows)) > MAX_TABLE_CELLS:
        raise InputError(f"its table is past the limit of {MAX_TABLE_CELLS:,} cells.")
    names = list(dict.fromkeys(name for row in rows for name in row))
    by_name = all(isinstance(name, str) and not _INDEX.search(name) for name in names)
    column = {name: at if by_name else _indices(name)[0] for at, name in enumerate(names)}
    table = table_of_cells(
        [(s, column[a], v) for s, row in zip(states, rows, strict=True) for a, v in row.items()]
    )
    table.action_names = names if by_name else []
    return table


def table_of_cells(cells: list[tuple[State, int, Any]]) -> ForeignTable:
    values = _numbers([value for _, _, value in cells])
    row_of = {state: row for row, state in enumerate(dict.fromkeys(cell[0] for cell in cells))}
    actions = [action for _, action, _ in cells]
    if values.ndim != 1 or min(actions) < 0 or len(row_of) * (max(actions) + 1) > MAX_TABLE_CELLS:
        raise InputError("its keys are not states and actions of any world.")
    rows = np.zeros((len(row_of), max(actions) + 1))
    rows[[row_of[state] for state, _, _ in cells], actions] = values
    return _checked(ForeignTable(rows, list(row_of)))


def _checked(table: ForeignTable) -> ForeignTable:
    if table.rows.ndim != 2 or len(table.rows) > MAX_STATES:
        raise InputError(f"its table has shape {table.rows.shape}, which fits no world.")
    return table


def _indices(key: Any) -> State:
    """The numbers in a key: 3, (3, 1), ((14, 10, False), 1), or any of those as JSON text."""
    if isinstance(key, int):
        return (int(key),)
    text = re.sub(r"np\.\w+", "", str(key)) if isinstance(key, str | tuple | float) else ""
    if not (found := _INDEX.findall(text)):
        raise InputError(f"the key {str(key)[:40]!r} is neither a state nor a table's name.")
    return tuple(int(part == "True") if part.isalpha() else int(float(part)) for part in found)


def _settings(content: Mapping[Any, Any]) -> dict[str, Any]:
    """From tui-lake's JSON export, or from the dict of the Hugging Face deep RL course."""
    if isinstance(content.get("settings"), dict):
        settings = dict(content["settings"])
    else:
        names = {"env_id": "env", "map_name": "map", "desc": "map", "is_slippery": "slippery"}
        names |= {name: name for name in ("slippery", "max_steps", "gamma", *LAKE_RULES)}
        settings = {
            ours: content[key] for key, ours in names.items() if content.get(key) is not None
        }
        if "qtable" in content:
            settings["ties"] = "first"  # The course takes numpy.argmax.
    # The course names its repositories so, and the name often ends up as the id.
    named = re.fullmatch(r"(FrozenLake-v\d)-(4x4|8x8)(-no_slippery)?", str(settings.get("env")))
    if named:
        settings = {"map": named[2], **({"slippery": False} if named[3] else {}), **settings}
        settings["env"] = named[1]
    return settings
