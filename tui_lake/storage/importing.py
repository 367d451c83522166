"""Finding the world that a foreign table belongs to, and fitting the table to it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tui_lake.config import Config, resolve, world_settings
from tui_lake.errors import InputError
from tui_lake.storage.foreign_table import ForeignTable
from tui_lake.storage.settings_file import safe_env
from tui_lake.training.run import Run
from tui_lake.training.starting import run_from_table
from tui_lake.worlds.environment import state_number
from tui_lake.worlds.lake_maps import is_named
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World, build_world, shaping_potential

_LARGEST_VALUE = 1e30
_WORLDS: dict[tuple[int, int], dict[str, str]] = {
    (16, 4): {"map": "4x4"},
    (48, 4): {"env": "CliffWalking-v1"},
    (64, 4): {"map": "8x8"},
    (500, 6): {"env": "Taxi-v4"},
    (704, 2): {"env": "Blackjack-v1"},
}


def import_table(table: ForeignTable, settings: Mapping[str, Any]) -> Run:
    """Make a run of a table. The user's settings win over the file's own."""
    own = Config(**table.settings)
    if "env" not in settings:
        safe_env(own.env, None)
    if isinstance(lake := own.get("map"), str) and not is_named(lake):
        raise InputError(f"it names the map {lake[:40]!r}, which is not a built-in one.")
    config = own.merge(**settings)

    assumed = []
    if world_settings(config).env_id == "FrozenLake-v1" and "map" not in config:
        guess = _guess_world(table)
        if "env" not in config or "map" in guess:
            config = Config(**config, **guess)
            assumed.append("world")
    world = build_world(config)
    notes: list[str] = []
    values = _fit(table, world, notes)
    if "shaping" not in own and values.shape == world.shape:
        values = values - shaping_potential(world, resolve(config))[:, None]
    run = run_from_table(config, values)
    if "initial_value" in settings:
        notes.append("initial_value has no effect on a table that is read from a file.")

    run.ice_is_assumed = run.config.family in ("lake", "cliff") and not own.keys() & {
        "slippery",
        "success_rate",
    }
    if run.ice_is_assumed and not config.keys() & {"slippery", "success_rate", "preset"}:
        assumed.append("ice")
    if assumed:
        shape = ", from its shape" if "world" in assumed else ""
        notes.insert(
            0, f"The file does not name its {' or '.join(assumed)}: assumed {world.title}{shape}."
        )
    run.notes += notes
    return run


def _guess_world(table: ForeignTable) -> dict[str, str]:
    n_rows, n_actions = table.rows.shape
    shapes = [(n_rows, n_actions), (n_actions, n_rows)]
    if table.states is not None:
        if len(table.states[0]) == 3:
            return _WORLDS[704, 2]
        if len(table.states[0]) == 2:  # A row and a column of a square lake.
            n_rows = (max(map(max, table.states)) + 1) ** 2
        elif not _counts_from_one(table):
            n_rows = max(state[0] for state in table.states) + 1
        # Some states may be missing. Only the cliff's values are negative as a rule.
        shapes = [
            shape
            for shape in _WORLDS
            if shape[0] >= n_rows and shape[1] == n_actions
            if shape[0] != 48 or n_rows == 48 or (table.rows < 0).any()
            if len(table.states) < n_rows or shape[0] - n_rows <= shape[0] // 4
        ]
    for shape in shapes:
        if shape in _WORLDS:
            return _WORLDS[shape]
    known = ", ".join(f"{states}x{actions}" for states, actions in _WORLDS)
    raise InputError(
        f"a table of shape {n_rows}x{n_actions} (states x actions) fits no built-in world "
        f"({known}). If it is whole, name its world with --map or --env."
    )


def _counts_from_one(table: ForeignTable, n_states: int | None = None) -> bool:
    n_rows = len(table.rows)
    is_whole = n_rows == n_states if n_states else table.rows.shape in _WORLDS
    return is_whole and sorted(table.states or []) == [(state + 1,) for state in range(n_rows)]


def _in_our_order(table: ForeignTable, world: World, notes: list[str]) -> Floats:
    """Columns are matched by English name, initial or arrow, and otherwise taken as they come."""
    theirs = [name.lower().removeprefix("q_").strip() for name in table.action_names]
    if len(theirs) != table.rows.shape[1] or any(char.isdigit() for char in "".join(theirs)):
        return table.rows
    names = [action.name for action in world.actions]
    for ours in (names, [name[0] for name in names], [action.arrow for action in world.actions]):
        if sorted(theirs) == sorted(ours) and len(set(ours)) == len(ours):
            return table.rows[:, [theirs.index(name) for name in ours]]
    notes.append(f"The columns were taken to be {', '.join(names)}, in that order.")
    return table.rows


def _fit(table: ForeignTable, world: World, notes: list[str]) -> Floats:
    rows, ours = _in_our_order(table, world, notes), world.actions

    if table.states is not None and rows.shape[1] == len(ours):
        if _counts_from_one(table, world.n_states):
            places = [state[0] - 1 for state in table.states]
            notes.append("The file numbers its states from 1; here they count from 0.")
        else:
            places = [_number(state, world) for state in table.states]
        values = np.zeros(world.shape)
        values[places] = rows
        if missing := world.n_states - len(set(places)):
            notes.append(
                f"{missing:,} of {world.n_states:,} states are not in the file: taken as zeros."
            )
    elif rows.shape != world.shape and rows.T.shape == world.shape:
        values = rows.T
        notes.append("The table has a row for each action, so it was turned around.")
    else:
        values = rows

    if len(bad := np.argwhere(~(abs(values) < _LARGEST_VALUE))):
        state, action = bad[0]
        value = "NaN" if np.isnan(values[state, action]) else values[state, action]
        raise InputError(f"the value at state {state}, action {action} is {value}.")
    return values


def _number(state: tuple[int, ...], world: World) -> int:
    parts = world.observation_parts
    if len(state) == 1 < len(parts):
        parts = (range(world.n_states),)
    if len(state) == 2 and world.grid and world.n_states == world.grid.height * world.grid.width:
        parts = (range(world.grid.height), range(world.grid.width))
    try:
        return state_number(state, parts)
    except ValueError:
        name = state[0] if len(state) == 1 else state
        raise InputError(f"{world.title} has no state {name}.") from None
