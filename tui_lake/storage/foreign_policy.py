"""A policy from another program, before it is known which world it belongs to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isnan, prod
from typing import Any

import numpy as np

from tui_lake.config.limits import MAX_STATES
from tui_lake.storage.action_names import is_action_set
from tui_lake.storage.foreign_table import (
    ACTION_KEYS,
    State,
    count_cells,
    indices,
    names_in,
    table_keys,
)
from tui_lake.storage.pickles import PickledArray

POLICY_KEYS = re.compile(r"((optimal|best|greedy|final)[_ ]?)?(policy|pi|actions?)", re.I)
WHOLE = re.compile(r"-?\d{1,9}")
_KEY = re.compile(r"[^\W\d]*[ _]?\d+|[(\[]?(-?\d+|True|False)([, ]+(-?\d+|True|False))*,?[)\]]?")


@dataclass
class ForeignPolicy:
    rows: list[list[str]]
    """An action's number or name for each state, or a mark for none. A list is a single row."""
    shape: tuple[int, ...]
    """As it was laid out. The rows of a printed grid may fall short of it."""
    states: list[State] | None = None
    """The state of each cell, if the file says."""
    could_be_table: bool = False
    """Whole numbers in rows and columns may be values too. Only the world can tell."""
    action_names: list[str] = field(default_factory=list)
    """What the file says that its numbers mean."""
    about: dict[str, Any] = field(default_factory=dict)
    under_header: "ForeignPolicy | None" = None
    """The rest of it, if its first line may be pandas' header: 0,1,2,3. Only the world can tell."""

    @property
    def cells(self) -> list[str]:
        return [cell for row in self.rows for cell in row]

    @property
    def extent(self) -> tuple[int, ...]:
        """The shape of the smallest array that has a place for each cell."""
        if self.states is None:
            return self.shape
        return tuple(max(part) + 1 for part in zip(*self.states, strict=False))


def policy_from(content: Any) -> ForeignPolicy | None:
    """What was in a pickle, a JSON file or an array file, if it can be a policy."""
    if isinstance(content, list) and content and all(isinstance(row, dict) for row in content):
        content = {key: [row.get(key) for row in content] for key in list(content[0])[:9]}
    if not isinstance(content, dict):
        return _from_array(content)
    names = [key for key in content if isinstance(key, str)]
    if not content or table_keys(names) or is_action_set([n for n in names if n != "state"]):
        return None
    if list(content) == ["0"] and isinstance(content["0"], dict):  # A frame of one column.
        column = _from_mapping(content["0"])
        return column and replace(column, could_be_table=True)
    if (key := policy_key(names)) is None:
        return _from_mapping(content)
    policy = policy_from(content[key])
    if policy is None or (policy.could_be_table and ACTION_KEYS.fullmatch(key)):
        return None
    if listed := _state_column(content):
        if len(set(listed)) != len(policy.cells) or len(listed) != len(policy.cells):
            return None
        policy.states = listed
    elif ACTION_KEYS.fullmatch(key) and len(content) > 1:
        return None  # It lists the columns of a table that goes by an unknown name.
    legends = (names_in(content[n]) for n in names if n != key and ACTION_KEYS.fullmatch(n))
    policy.action_names, policy.about = next(legends, []), content | policy.about
    return policy


def policy_key(names: list[str]) -> str | None:
    """`actions` is the policy only if nothing else is."""
    keys = filter(POLICY_KEYS.fullmatch, names)
    return min(keys, key=lambda key: bool(ACTION_KEYS.fullmatch(key)), default=None)


def _state_column(content: Mapping[Any, Any]) -> list[State]:
    column = content.get("state", content.get("State", []))
    column = list(column.values()) if isinstance(column, dict) else column
    return [indices(state) for state in column] if isinstance(column, list | np.ndarray) else []


def _from_array(content: Any) -> ForeignPolicy | None:
    if not isinstance(content, list | tuple | np.ndarray | PickledArray):
        return None
    if count_cells(content) > MAX_STATES:
        return None
    if isinstance(content, PickledArray):
        content = content.array
    try:
        array = np.array(content, object)
    except ValueError:
        return None
    except SystemError as error:  # NumPy does not check the characters that it reads.
        raise ValueError("its text is garbled") from error
    cells = _cells(array.ravel().tolist())
    if not cells or array.ndim == 0:
        return None
    shape = (array.size,) if array.size in array.shape[:1] + array.shape[-1:] else array.shape
    has_numbers = any(map(WHOLE.fullmatch, cells))
    rows = np.reshape(cells, (prod(shape[:-1]), -1)).tolist()
    return ForeignPolicy(rows, shape, could_be_table=array.ndim > 1 and has_numbers)


def _from_mapping(content: Mapping[Any, Any]) -> ForeignPolicy | None:
    """From state to action. Keys such as (3, 1) may be a state and an action as well."""
    if len(content) > MAX_STATES or not (cells := _cells(list(content.values()))):
        return None
    keys = [re.sub(r"np\.int\d+\((.*?)\)|np\.(True|False)_", r"\1\2", str(key)) for key in content]
    if not all(len(key) < 200 and _KEY.fullmatch(key) for key in keys):
        return None
    states = [indices(key) for key in content]
    could_be_table = len(states[0]) > 1 and any(map(WHOLE.fullmatch, cells))
    return ForeignPolicy([cells], (len(cells),), states, could_be_table)


def _cells(values: list[Any]) -> list[str]:
    """None at all, if any of them is a fraction or a list."""
    cells = []
    for value in values:
        if value is None or (isinstance(value, float) and isnan(value)):
            cells.append("")
        elif isinstance(value, str) and not re.search(r"\d[.,]\d", value):
            cells.append(value.strip())
        elif isinstance(value, int | float | np.integer | np.floating | np.bool_) and _is_whole(
            value
        ):
            cells.append(str(int(value)))
        else:
            return []
    return cells


def _is_whole(value: Any) -> bool:
    return bool(abs(value) < 1e9 and value % 1 == 0)
