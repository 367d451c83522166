"""A table from another program, before it is known which world it belongs to."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from tui_lake.config.limits import MAX_STATES, MAX_TABLE_CELLS
from tui_lake.errors import InputError
from tui_lake.storage.action_names import actions_in, is_action_set, listed_actions, numbered_order
from tui_lake.storage.pickles import PickledArray
from tui_lake.worlds.model import Floats

State = tuple[int, ...]
"""An observation: one number, or several as in Blackjack."""

TABLE_KEYS = ("q_table", "qtable", "q", "q_values", "data")
ACTION_KEYS = re.compile(r"columns|header|actions?|actions?[_ ]?(names|order|labels|map\w*)", re.I)
ONLY_VALUES = (
    "it holds one number for each state, and not an action's. A state's value does not say what "
    "to do there: save the table of states x actions, or the policy."
)
AS_ROWS = 'Save a grid of actions as a plain list of rows (in pandas, orient="values")'
_HALF = re.compile(r"q_?(?:table|values)?_?([12ab])(?:_?table|_?values)?", re.I)
_INDEX = re.compile(r"-?\d{1,9}(?:\.0+)?|True|False")


@dataclass
class ForeignTable:
    rows: Floats
    states: list[State] | None = None
    """The state of each row, if the file says. States that it leaves out hold zeros."""
    action_names: list[str] = field(default_factory=list)
    row_names: list[str] = field(default_factory=list)
    """Which matter if the table lies on its side."""
    about: dict[str, Any] = field(default_factory=dict)
    """What else the file holds, such as the name of its world."""
    sizes: tuple[int, ...] = ()
    """For an array of more than two dimensions, all but the last."""
    notes: list[str] = field(default_factory=list)
    is_nested: bool = False
    """Dicts in a dict have no rows: the outer keys may be states or, as pandas has it, actions."""

    def by_state_column(self) -> "ForeignTable":
        """A data frame can have a column of states as well as its own row numbers."""
        names = [name.lower() for name in self.action_names]
        if "state" not in names or len(names) != self.rows.shape[1]:
            return self
        at = names.index("state")
        states = [indices(state) for state in self.rows[:, at].tolist()]
        others = self.action_names[:at] + self.action_names[at + 1 :]
        return ForeignTable(np.delete(self.rows, at, axis=1), states, others, about=self.about)

    def turned(self) -> "ForeignTable":
        """For a file with a row for each action."""
        names = self.row_names or [str(state[0]) for state in self.states or []]
        numbered = self.action_names and all(map(_INDEX.search, self.action_names))
        states = [indices(name) for name in self.action_names] if numbered else None
        return ForeignTable(self.rows.T, states, names, about=self.about)


def table_from(content: Any) -> ForeignTable:
    """Make sense of what was in a pickle, a JSON file or an array file."""
    if isinstance(content, np.ndarray) and content.dtype.names and content.ndim == 1:
        content = [dict(zip(content.dtype.names, row, strict=True)) for row in content.tolist()]
    if isinstance(content, list) and content and all(isinstance(row, dict) for row in content):
        return _from_records(content)
    if isinstance(content, tuple) and len(content) == 2 and all(map(_is_a_table, content)):
        return _mean(*map(table_from, content))
    if not isinstance(content, dict):
        rows = _numbers(content)
        if rows.ndim < 2:
            raise InputError(ONLY_VALUES if rows.ndim else "it holds a single number.")
        sizes = rows.shape[:-1] if rows.ndim > 2 else ()
        return ForeignTable(rows.reshape(-1, rows.shape[-1]), sizes=sizes)
    keys = table_keys(key for key in content if isinstance(key, str))
    keys = keys or [key for key in content if str(key).lower().endswith(("policy", "pi"))][:1]
    if not keys:
        return _from_mapping(content)
    table = table_from(content[keys[0]])
    if len(keys) == 2:
        table = _mean(table, table_from(content[keys[1]]))
    table.about = content | table.about
    if isinstance(index := content.get("index"), list) and len(index) == len(table.rows):
        table.row_names = [str(name) for name in index]  # As pandas writes with orient="split".
        if not is_action_set(table.row_names):
            table.states = [indices(name) for name in table.row_names]
    _name_actions(table, content)
    return table


def numbers_columns(labels: Iterable[Any]) -> bool:
    """Whether these are 0, 1, 2 and so on, as pandas labels what has no names."""
    names = list(map(str, labels))
    return bool(names) and names == [str(at) for at in range(len(names))]


def table_keys(names: Iterable[str]) -> list[str]:
    """The name of the table among these, or those of Double Q-learning's two."""
    named = {name.lower(): name for name in names}
    if whole := [named[key] for key in TABLE_KEYS if key in named]:
        return whole[:1]
    halves = {half[1].lower(): name for name in named.values() if (half := _HALF.fullmatch(name))}
    is_a_pair = halves.keys() in ({"1", "2"}, {"a", "b"})
    has_more = named.keys() & {"q0", "q_0", "q3", "q_3"}  # Then they are a table's columns.
    return list(halves.values()) if is_a_pair and not has_more else []


def _is_a_table(content: Any) -> bool:
    is_array = isinstance(content, np.ndarray | PickledArray)
    return np.asarray(content).ndim > 1 if is_array else isinstance(content, dict)


def _mean(one: ForeignTable, other: ForeignTable) -> ForeignTable:
    """Double Q-learning acts on the sum of its tables. Their mean ranks alike, and is to scale."""
    is_alike = one.rows.shape[1] == other.rows.shape[1] and one.action_names == other.action_names
    if is_alike and one.states and other.states:
        states = list(dict.fromkeys(one.states + other.states))
        row_of = {state: row for row, state in enumerate(states)}
        total = np.zeros((len(states), one.rows.shape[1]))
        total[[row_of[state] for state in one.states]] += one.rows
        total[[row_of[state] for state in other.states]] += other.rows
        one.states = states
    elif is_alike and one.states == other.states and one.rows.shape == other.rows.shape:
        total = one.rows + other.rows
    else:
        raise InputError("it holds two tables, as Double Q-learning does, but of different shapes.")
    note = "It holds two tables, as Double Q-learning does: their mean is used."
    return replace(one, rows=total / 2, notes=[note])


def _from_records(records: list[dict[Any, Any]]) -> ForeignTable:
    """A dict by action for each state, which may say what state that is."""
    rows = {}
    for at, record in enumerate(records):
        labels = {str(key).lower(): cell for key, cell in record.items()}
        state = indices(labels.get("state", labels.get("index", at)))
        rows[state] = {k: v for k, v in record.items() if str(k).lower() not in ("state", "index")}
    if len(rows) < len(records):
        raise InputError("it lists a state more than once.")
    return replace(_from_mapping(rows), is_nested=False)


def _name_actions(table: ForeignTable, content: Mapping[Any, Any], depth: int = 0) -> None:
    """Look beside the table, and in its metadata, for a list of the actions."""
    for key, value in content.items():
        if isinstance(key, str) and ACTION_KEYS.fullmatch(key) and (names := names_in(value)):
            n_rows, n_columns = table.rows.shape
            if len(names) == n_columns:
                if not is_action_set(table.action_names):
                    table.action_names = names
            elif len(names) == n_rows:
                table.row_names = names
            elif is_action_set(names):
                raise InputError(f"it names {len(names)} actions for {n_columns} columns.")
        elif isinstance(key, str) and isinstance(value, dict) and not depth:
            _name_actions(table, value, 1)


def names_in(listed: Any) -> list[str]:
    """From a list, from text, or from a dict between names and numbers, either way round."""
    if isinstance(listed, str):
        return listed_actions(listed) or (list(listed) if is_action_set(listed) else [])
    if isinstance(listed, dict):
        pairs = [(key, value) for key, value in listed.items() if isinstance(value, str | int)]
        if all(str(key).isdecimal() for key, _ in pairs):
            return [str(name) for _, name in sorted(pairs, key=lambda pair: int(pair[0]))]
        if all(isinstance(value, int) for _, value in pairs):
            return [str(name) for name, _ in sorted(pairs, key=lambda pair: pair[1])]
    if isinstance(listed, np.ndarray):
        listed = listed.tolist()
    if isinstance(listed, dict | list | tuple):
        return [str(name) for name in listed if isinstance(name, str | int)]
    return []


def _numbers(content: Any) -> Floats:
    if count_cells(content) > MAX_TABLE_CELLS:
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


def count_cells(content: Any, depth: int = 0) -> int:
    """Count before converting: a few bytes of pickle can repeat one list a billion times."""
    if isinstance(content, np.ndarray | PickledArray):
        return np.asarray(content).size
    if not isinstance(content, list | tuple):
        return 1
    if depth > 8:
        raise InputError("it holds no table of numbers.")
    total = 1 if not content else 0
    for item in content:
        if (total := total + count_cells(item, depth + 1)) > MAX_TABLE_CELLS:
            break
    return total


def _from_mapping(content: Mapping[Any, Any]) -> ForeignTable:
    """From state to row, from state to a dict by action, or from (state, action) to value."""
    if not content or len(content) > MAX_TABLE_CELLS:
        raise InputError("it holds no table of numbers.")
    if all(isinstance(value, Real) for value in content.values()):
        return table_of_cells([(*_state_and_action(key), value) for key, value in content.items()])
    rows = list(content.values())
    by_action = "state" in content or is_action_set([str(key) for key in content])
    if not all(isinstance(row, dict) for row in rows):
        if by_action:
            return _checked(ForeignTable(_numbers(rows).T, None, [str(key) for key in content]))
        states = [indices(key) for key in content]
        return _checked(ForeignTable(_numbers(rows), states))
    if sum(map(len, rows)) > MAX_TABLE_CELLS:
        raise InputError(f"its table is past the limit of {MAX_TABLE_CELLS:,} cells.")
    if by_action:
        named = content.get("state", {})
        cells = [
            (indices(named.get(state, state)), action, value)
            for action, row in content.items()
            if action != "state"
            for state, value in row.items()
        ]
    else:
        by_state = zip(map(indices, content), rows, strict=True)
        cells = [(s, a, value) for s, row in by_state for a, value in row.items()]
    return replace(table_of_cells(cells), is_nested=not by_action)


def _state_and_action(key: Any) -> tuple[State, Any]:
    """From a key such as (3, 1), (3, "up") or "3,up"."""
    state = indices(key)
    if name := _INDEX.split(re.sub(r"np\.[a-z]\w*", "", str(key)))[-1].strip(" ,;:_-|()[]'\""):
        return state, name
    if len(state) < 2:
        raise InputError(ONLY_VALUES)
    return state[:-1], state[-1]


def table_of_cells(cells: list[tuple[State, Any, Any]]) -> ForeignTable:
    """Each cell is a state, an action's number or name, and a value."""
    for state, action, value in cells:
        if value is None or isinstance(value, str):
            place = f"state {', '.join(map(str, state))}, action {str(action)[:40]}"
            hint = f" {AS_ROWS}." if value and (len(value) == 1 or actions_in(value)) else ""
            raise InputError(f"{repr(value)[:40]} at {place} is not a number.{hint}")
    values = _numbers([value for _, _, value in cells])
    row_of = {state: row for row, state in enumerate(dict.fromkeys(cell[0] for cell in cells))}
    names = list(dict.fromkeys(action for _, action, _ in cells))
    by_name = all(
        isinstance(name, str) and (actions_in(name) or not _INDEX.search(name)) for name in names
    )
    # A number alone is the action's own, but a1 to a4 are four names.
    if all(isinstance(name, str) and name[:1].isalpha() for name in names):
        by_name |= numbered_order(names) is not None
    column_of = {name: at if by_name else _action_number(name) for at, name in enumerate(names)}
    width = max(column_of.values()) + 1
    if values.ndim != 1 or len(row_of) * width > MAX_TABLE_CELLS:
        raise InputError("its keys are not states and actions of any world.")
    rows = np.zeros((len(row_of), width))
    rows[[row_of[cell[0]] for cell in cells], [column_of[cell[1]] for cell in cells]] = values
    names = names if by_name else [str(number) for number in range(width)]
    return _checked(ForeignTable(rows, list(row_of), names))


def _action_number(key: Any) -> int:
    number, *more = indices(key)
    if more or number < 0:
        raise InputError("its keys are not states and actions of any world.")
    return number


def _checked(table: ForeignTable) -> ForeignTable:
    if table.rows.ndim != 2 or len(table.rows) > MAX_STATES:
        raise InputError(f"its table has shape {table.rows.shape}, which fits no world.")
    return table


def indices(key: Any) -> State:
    """The numbers in a key: 3, (3, 1), ((14, 10, False), 1), or any of those as JSON text."""
    if isinstance(key, Integral):
        return (int(key),)
    text = re.sub(r"np\.[a-z]\w*", "", str(key)) if isinstance(key, str | tuple | float) else ""
    if not (found := _INDEX.findall(text)):
        raise InputError(f"the key {str(key)[:40]!r} is neither a state nor a table's name.")
    return tuple(int(part == "True") if part.isalpha() else int(float(part)) for part in found)
