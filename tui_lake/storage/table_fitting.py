"""Fitting a foreign table to its world: our states down, and our actions across."""

import numpy as np

from tui_lake.errors import InputError
from tui_lake.storage.action_names import column_order
from tui_lake.storage.foreign_table import ForeignTable, State
from tui_lake.worlds.model import Floats
from tui_lake.worlds.observations import state_number
from tui_lake.worlds.world import World

_LARGEST_VALUE = 1e30


def _in_our_order(table: ForeignTable, world: World, notes: list[str]) -> Floats:
    """Columns are matched by name or number, and otherwise taken as they come."""
    theirs, ours = table.action_names, [action.name for action in world.actions]
    if not len(theirs) == len(ours) == table.rows.shape[1]:
        return table.rows
    order = column_order(theirs, ours)
    if order is None:
        notes.append(f"The columns were taken to be {', '.join(ours)}, in that order.")
        return table.rows
    if order != sorted(order):
        notes.append(f"The columns were put in the order {', '.join(ours)}, by their names.")
    return table.rows[:, order]


def fit_table(table: ForeignTable, world: World, notes: list[str]) -> Floats:
    ours = world.actions
    if len(table.rows) == len(ours) != table.rows.shape[1]:
        turned = table.turned()
        if turned.states or turned.rows.shape == world.shape:
            table = turned
            notes.append("The table has a row for each action, so it was turned around.")
    rows = _in_our_order(table, world, notes)

    if table.states is not None and rows.shape[1] == len(ours):
        places = places_of(table.states, world, notes)
        values = np.zeros(world.shape)
        values[places] = rows
        needed = int(world.playable.sum())
        if missing := needed - int(world.playable[places].sum()):
            notes.append(f"{missing:,} of {needed:,} states are not in the file: taken as zeros.")
    else:
        values = rows

    if len(bad := np.argwhere(~(abs(values) < _LARGEST_VALUE))):
        state, action = bad[0]
        value = "NaN" if np.isnan(values[state, action]) else values[state, action]
        raise InputError(f"the value at state {state}, action {action} is {value}.")
    return values


def places_of(states: list[State], world: World, notes: list[str]) -> list[int]:
    """The world's row for each state that a file lists."""
    if sorted(states) == [(state,) for state in range(world.n_states)]:
        return [state[0] for state in states]  # Row numbers, whatever the observations.
    is_whole = len(states) == world.n_states
    if is_whole and world.observation_parts[0].start != 1 and count_from_one(states):
        notes.append("The file numbers its states from 1; here they count from 0.")
        return [state[0] - 1 for state in states]
    places = [_number(state, world) for state in states]
    if len(set(places)) < len(places):
        raise InputError("it lists a state more than once.")
    return places


def count_from_one(states: list[State]) -> bool:
    return sorted(states) == [(state + 1,) for state in range(len(states))]


def _number(state: tuple[int, ...], world: World) -> int:
    parts = world.observation_parts
    if len(state) == 1 < len(parts):
        parts = (range(world.n_states),)
    if (
        len(state) == 2 > len(parts)
        and world.grid
        and world.n_states == world.grid.height * world.grid.width
    ):
        parts = (range(world.grid.height), range(world.grid.width))
    try:
        return state_number(state, parts)
    except ValueError:
        name = state[0] if len(state) == 1 else state
        raise InputError(f"{world.title} has no state {name}.") from None
