"""Fitting a foreign table to its world: our states down, and our actions across."""

import numpy as np

from tui_lake.errors import InputError
from tui_lake.storage.action_names import column_order, is_action_set, numbered_order
from tui_lake.storage.foreign_table import (
    AS_ROWS,
    ONLY_VALUES,
    ForeignTable,
    State,
    numbers_columns,
)
from tui_lake.worlds.model import Floats
from tui_lake.worlds.observations import state_number
from tui_lake.worlds.world import World

_LARGEST_VALUE = 1e30


def fit_table(
    table: ForeignTable, world: World, order: list[int] | None, notes: list[str]
) -> Floats:
    """`order` has our action for each of its columns, if the user has said."""
    if is_a_grid_of(table, world):
        raise _not_a_table(table, world)
    notes += table.notes
    ours = world.actions
    if len(table.rows) == len(ours) != table.rows.shape[1]:
        turned = table.turned()
        is_whole = turned.rows.shape == world.shape
        if turned.states or is_whole:
            is_named = is_action_set(turned.action_names)
            if not (is_whole or is_named) and _are_actions(table, world):
                raise _not_a_table(table, world)
            if not table.is_nested:
                notes.append("The table has a row for each action, so it was turned around.")
            table = turned
    elif table.is_nested and numbers_columns(table.action_names) and len(table.rows) == len(ours):
        notes.append(
            'Its outer keys were taken to be states. From pandas, that needs orient="index".'
        )
    rows = _in_our_order(table, world, order, notes)

    if table.states is not None and rows.shape[1] == len(ours):
        places = places_of(table.states, world, notes)
        values = np.zeros(world.shape)
        values[places] = rows
        needed = int(world.playable.sum())
        if missing := needed - int(world.playable[places].sum()):
            notes.append(f"{missing:,} of {needed:,} states are not in the table: taken as zeros.")
    else:
        values = rows

    if len(bad := np.argwhere(~(abs(values) < _LARGEST_VALUE))):
        state, action = bad[0]
        value = "NaN" if np.isnan(values[state, action]) else values[state, action]
        raise InputError(f"the value at state {state}, action {action} is {value}.")
    return values


def is_probabilities(values: Floats, world: World) -> bool:
    """Whether a table gives each action's chance in each state, as textbook code keeps a policy."""
    if values.shape != world.shape or len(world.actions) == 1:
        return False
    rows = values[world.playable]
    return bool((rows >= 0).all() and np.allclose(rows.sum(axis=1), 1, rtol=0, atol=1e-6))


def layouts(world: World) -> list[tuple[int, ...]]:
    """The shapes of an array that holds one thing for each state, in their order."""
    shapes = [(world.n_states,), tuple(map(len, world.observation_parts))]
    if world.grid and np.array_equal(world.grid.states[0].flat, range(world.n_states)):
        shapes.append((world.grid.height, world.grid.width))
    return shapes


def is_a_grid_of(table: ForeignTable, world: World) -> bool:
    """Whether it seems to hold one number for each state, laid out as the world is."""
    shape = table.rows.shape
    if world.shape in (shape, shape[::-1]) or is_action_set(table.action_names):
        return False
    if table.states is None:
        return shape in layouts(world)
    is_a_frame = numbers_columns(table.action_names) and numbers_columns(s[0] for s in table.states)
    fits = shape in layouts(world) or (table.is_nested and shape[::-1] in layouts(world))
    return fits and (is_a_frame or _are_actions(table, world))


def _are_actions(table: ForeignTable, world: World) -> bool:
    return bool(table.rows.any() and np.isin(table.rows, range(-1, len(world.actions))).all())


def _not_a_table(table: ForeignTable, world: World) -> InputError:
    if not _are_actions(table, world):
        return InputError(ONLY_VALUES)
    return InputError(
        "its whole numbers may be a policy or part of a table, and either way round. "
        f"{AS_ROWS}, in the shape of {world.title}; or a table with all of its states."
    )


def _in_our_order(
    table: ForeignTable, world: World, given: list[int] | None, notes: list[str]
) -> Floats:
    """Columns are as the user says, or matched by name or number, or else taken as they come."""
    theirs, ours = table.action_names, [action.name for action in world.actions]
    if len(ours) != table.rows.shape[1]:
        return table.rows
    if given:
        if is_action_set(theirs):
            notes.append(f"--actions replaces the table's own names ({', '.join(theirs)}).")
        by_number = numbered_order(theirs) if len(theirs) == len(ours) else None
        rows = table.rows[:, by_number] if by_number and not is_action_set(theirs) else table.rows
        return rows[:, np.argsort(given)]
    if len(theirs) != len(ours):
        return table.rows
    order = column_order(theirs, ours)
    if order is None:
        notes.append(f"The columns were taken to be {', '.join(ours)}, in that order.")
        return table.rows
    if order != sorted(order):
        notes.append(f"The columns were put in the order {', '.join(ours)}, by their names.")
    return table.rows[:, order]


def places_of(states: list[State], world: World, notes: list[str]) -> list[int]:
    """The world's row for each state that a file lists."""
    if sorted(states) == [(state,) for state in range(world.n_states)]:
        return [state[0] for state in states]  # Row numbers, whatever the observations.
    is_whole = len(states) == world.n_states
    if is_whole and world.observation_parts[0].start != 1 and count_from_one(states):
        notes.append("It numbers its states from 1; here they count from 0.")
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
