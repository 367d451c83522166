"""Finding the world that a foreign table belongs to, and fitting the table to it."""

from collections.abc import Mapping
from typing import Any

from tui_lake.config import Config, resolve
from tui_lake.errors import InputError
from tui_lake.storage import course
from tui_lake.storage.binned_table import binned_world_of, with_bins_of
from tui_lake.storage.foreign_table import ForeignTable
from tui_lake.storage.settings_file import safe_env
from tui_lake.storage.table_fitting import count_from_one, fit_table
from tui_lake.training.run import Run
from tui_lake.training.starting import run_from_table
from tui_lake.worlds.catalogue import build_world, built_in_kind, built_in_kinds
from tui_lake.worlds.lake_maps import is_named
from tui_lake.worlds.shaping import shaping_potential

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
    values = fit_table(table, world, notes)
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
