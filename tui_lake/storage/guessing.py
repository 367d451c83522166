"""Which built-in world a table or a policy is for, when neither it nor the user says."""

from collections.abc import Mapping
from math import prod
from typing import Any

from tui_lake.config import Config
from tui_lake.config.limits import MAX_STATES, MAX_TABLE_CELLS
from tui_lake.errors import InputError
from tui_lake.storage.binned_table import binned_world_of
from tui_lake.storage.foreign_policy import ForeignPolicy
from tui_lake.storage.foreign_table import ForeignTable
from tui_lake.storage.policy_fitting import as_shape
from tui_lake.storage.table_fitting import count_from_one, is_a_grid_of
from tui_lake.worlds.catalogue import asked_of_world, build_world, built_in_kinds

_WORLDS = dict(
    sorted(
        (shape, ({} if "map" in settings else {"env": kind.name}) | dict(settings))
        for kind in built_in_kinds().values()
        for shape, settings in kind.tables.items()
    )
)
"""The settings that a table is taken to be for, by its shape."""


def world_of_table(table: ForeignTable) -> dict[str, str]:
    for (n_states, _), world in _WORLDS.items():
        if n_states == table.rows.size and is_a_grid_of(table, build_world(Config(**world))):
            return world  # In which it is then refused for what it is.
    guess = binned_world_of(table) or _world_of(table) or _world_of(table.turned())
    if guess:
        return guess
    known = ", ".join(f"{states}x{actions}" for states, actions in _WORLDS)
    n_rows, n_actions = table.rows.shape
    raise InputError(
        f"a table of shape {n_rows}x{n_actions} (states x actions) fits no built-in world "
        f"({known}). If it is whole, name its world with --map or --env."
    )


def world_of_policy(policy: ForeignPolicy) -> dict[str, str]:
    size = prod(policy.extent)
    if policy.states and len(policy.extent) == 3:
        return _WORLDS[704, 2]
    if policy.states and count_from_one(policy.states):
        size -= 1
    # A dict may leave out the last states, as no one acts in them.
    most = size * 4 // 3 if policy.states else size
    for (n_states, _), world in _WORLDS.items():
        if size <= n_states <= most:
            return world
    known = ", ".join(str(n_states) for n_states, _ in _WORLDS)
    raise InputError(
        f"a policy of {as_shape(policy.extent)} states fits no built-in world ({known}). If it is "
        "whole, name its world with --map or --env."
    )


def largest_table(settings: Mapping[str, Any]) -> tuple[int, int]:
    """The most states and actions that a table in plain text, which names no world, can have."""
    config = Config(**settings)
    if not config.keys() & {"env", "map"}:
        return max(states for states, _ in _WORLDS), max(actions for _, actions in _WORLDS)
    try:
        world = build_world(config)
    except InputError:  # It may need the table's own bins.
        return MAX_STATES, MAX_TABLE_CELLS // MAX_STATES
    return MAX_STATES if asked_of_world(config).bins else world.n_states, len(world.actions)


def _world_of(table: ForeignTable) -> dict[str, str] | None:
    n_rows, n_actions = table.rows.shape
    if table.states is None:
        return _WORLDS.get((n_rows, n_actions))
    if len(table.states[0]) == 3:
        return _WORLDS[704, 2]
    if len(table.states[0]) == 2:  # A row and a column of a square lake.
        n_rows = (max(map(max, table.states)) + 1) ** 2
    elif not (table.rows.shape in _WORLDS and count_from_one(table.states)):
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
