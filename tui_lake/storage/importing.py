"""Finding the world that a foreign table belongs to, and fitting the table to it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tui_lake.config import Config, resolve
from tui_lake.errors import InputError
from tui_lake.storage import course
from tui_lake.storage.action_names import column_order
from tui_lake.storage.binned_table import binned_world_of, with_bins_of
from tui_lake.storage.foreign_table import ForeignTable
from tui_lake.storage.settings_file import safe_env
from tui_lake.training.run import Run
from tui_lake.training.starting import run_from_table
from tui_lake.worlds.catalogue import build_world, built_in_kind, built_in_kinds
from tui_lake.worlds.lake_maps import is_named
from tui_lake.worlds.model import Floats
from tui_lake.worlds.observations import state_number
from tui_lake.worlds.shaping import shaping_potential
from tui_lake.worlds.world import World

_LARGEST_VALUE = 1e30
_WORLDS = dict(
    sorted(
        (shape, ({} if "map" in settings else {"env": kind.name}) | dict(settings))
        for kind in built_in_kinds().values()
        for shape, settings in kind.tables.items()
    )
)
"""The settings that a table is taken to be for, by its shape."""


def import_table(table: ForeignTable, settings: Mapping[str, Any]) -> Run:
    """Make a run of a table. The user's settings win over the file's own."""
    table = table.by_state_column()
    exported = table.about.get("settings")  # By tui-lake, as JSON.
    own = Config(**(exported if isinstance(exported, dict) else course.settings_in(table.about)))
    if "env" not in settings:
        safe_env(own.env, None)
    if isinstance(lake := own.get("map"), str) and not is_named(lake):
        raise InputError(f"it names the map {lake[:40]!r}, which is not a built-in one.")
    config = own.merge(**settings)
    notes: list[str] = []
    recipe = course.recipe_in(table.about)
    if recipe and "max_steps" not in settings:
        limit = course.step_limit(str(config.env), own.get("max_steps"))
        if limit and limit != own.get("max_steps"):
            config = config.merge(max_steps=limit)
            notes.append(f"Episodes end after {limit:,} steps, the limit of {config.env} itself.")

    assumed = []
    kind = built_in_kind(config.env)
    if kind and kind.name == Config().env and "map" not in config:
        guess = binned_world_of(table) or _guess_world(table)
        if "env" not in config or "map" in guess:
            config = Config(**config, **guess)
            assumed.append("world")
    config = with_bins_of(table, config, notes)
    world = build_world(config)
    values = _fit(table, world, notes)
    if "shaping" not in own and values.shape == world.shape:
        values = values - shaping_potential(world, resolve(config, world.scale))[:, None]
    run = run_from_table(config, values)
    run.course_recipe = recipe
    if "initial_value" in settings:
        notes.append("initial_value has no effect on a table that is read from a file.")

    is_icy = world.has_ice
    run.ice_is_assumed = is_icy and not own.keys() & {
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
    guess = _world_of(table) or _world_of(table.turned())
    if guess:
        return guess
    known = ", ".join(f"{states}x{actions}" for states, actions in _WORLDS)
    n_rows, n_actions = table.rows.shape
    raise InputError(
        f"a table of shape {n_rows}x{n_actions} (states x actions) fits no built-in world "
        f"({known}). If it is whole, name its world with --map or --env."
    )


def _world_of(table: ForeignTable) -> dict[str, str] | None:
    n_rows, n_actions = table.rows.shape
    if table.states is None:
        return _WORLDS.get((n_rows, n_actions))
    if len(table.states[0]) == 3:
        return _WORLDS[704, 2]
    if len(table.states[0]) == 2:  # A row and a column of a square lake.
        n_rows = (max(map(max, table.states)) + 1) ** 2
    elif not _counts_from_one(table):
        n_rows = max(state[0] for state in table.states) + 1
    # Some states may be missing. Only the cliff's values are negative as a rule.
    worlds = (
        world
        for shape, world in _WORLDS.items()
        if shape[0] >= n_rows and shape[1] == n_actions
        if shape[0] != 48 or n_rows == 48 or (table.rows < 0).any()
        if len(table.states) < n_rows or shape[0] - n_rows <= shape[0] // 4
    )
    return next(worlds, None)


def _counts_from_one(table: ForeignTable, n_states: int | None = None) -> bool:
    n_rows = len(table.rows)
    is_whole = n_rows == n_states if n_states else table.rows.shape in _WORLDS
    return is_whole and sorted(table.states or []) == [(state + 1,) for state in range(n_rows)]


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


def _fit(table: ForeignTable, world: World, notes: list[str]) -> Floats:
    ours = world.actions
    if len(table.rows) == len(ours) != table.rows.shape[1]:
        turned = table.turned()
        if turned.states or turned.rows.shape == world.shape:
            table = turned
            notes.append("The table has a row for each action, so it was turned around.")
    rows = _in_our_order(table, world, notes)

    if table.states is not None and rows.shape[1] == len(ours):
        first = world.observation_parts[0].start
        if sorted(table.states) == [(state,) for state in range(world.n_states)]:
            places = [state[0] for state in table.states]  # Row numbers, whatever the observations.
        elif first != 1 and _counts_from_one(table, world.n_states):
            places = [state[0] - 1 for state in table.states]
            notes.append("The file numbers its states from 1; here they count from 0.")
        else:
            places = [_number(state, world) for state in table.states]
        if len(set(places)) < len(places):
            raise InputError("it lists a state more than once.")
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
