"""Making a run of another program's table or policy."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from tui_lake.config import Config, resolve
from tui_lake.errors import InputError
from tui_lake.storage import course
from tui_lake.storage.binned_table import with_bins_of
from tui_lake.storage.foreign_policy import WHOLE, ForeignPolicy, policy_from
from tui_lake.storage.foreign_table import ForeignTable, numbers_columns, table_from
from tui_lake.storage.guessing import world_of_policy, world_of_table
from tui_lake.storage.policy_cells import action_order
from tui_lake.storage.policy_fitting import as_shape, fit_policy, is_laid_out_for
from tui_lake.storage.settings_file import check_learner, safe_env
from tui_lake.storage.table_fitting import fit_table, is_probabilities
from tui_lake.training.run import Run, Source
from tui_lake.training.starting import run_from_table
from tui_lake.worlds.catalogue import build_world, built_in_kind
from tui_lake.worlds.lake_maps import is_named
from tui_lake.worlds.model import Floats
from tui_lake.worlds.shaping import shaping_potential
from tui_lake.worlds.world import World

Actions = str | Sequence[str | int] | None
"""What a table's columns are, or a policy's numbers, in their order."""


@dataclass
class _Found:
    """The world that a table or a policy is for, and how that was decided."""

    own: Config
    """What the file itself says."""
    config: Config
    world: World
    is_guessed: bool
    recipe: dict[str, Any]
    notes: list[str]


def run_of(content: Any, settings: Mapping[str, Any], actions: Actions = None) -> Run:
    """A run of a table or a policy in an array, a list, a dict or a data frame."""
    if hasattr(content, "to_dict"):
        content = _of_frame(content)
    elif hasattr(content, "__array__"):
        content = np.asarray(content)
    elif isinstance(content, Mapping):
        content = dict(content)
    return run_of_either(policy_from(content), lambda: table_from(content), settings, actions)


def _of_frame(frame: Any) -> Any:
    """`to_dict` goes by column, which is plain only where the columns have names."""
    index, columns = list(getattr(frame, "index", ())), getattr(frame, "columns", ())
    if len(set(index)) < len(index):
        raise InputError("its index lists a state more than once.")
    if not (index and len(columns) and all(str(name).isdecimal() for name in columns)):
        return frame.to_dict()
    if numbers_columns(index) and numbers_columns(columns):
        return frame.to_numpy()
    if len(columns) == 1:
        return {"0": frame.iloc[:, 0].to_dict()}
    return {"data": frame.to_numpy(), "index": index, "columns": list(map(str, columns))}


def run_of_either(
    policy: ForeignPolicy | None,
    read_table: Callable[[], ForeignTable],
    settings: Mapping[str, Any],
    actions: Actions,
) -> Run:
    """The policy, if there can be one and its world agrees; otherwise the table."""
    has_header = policy is not None and _has_header(policy, settings)
    policy = policy.under_header if policy and has_header else policy
    if policy and (found := _world_for_policy(policy, settings)):
        if has_header:
            found.notes.append("Its first line was taken to be a header, as pandas writes one.")
        order = _order(actions, found.world)
        values = fit_policy(policy, found.world, order, found.notes)
        return _run(found, values, "policy", settings)

    table = read_table().by_state_column()
    found = _world_for(table, lambda: world_of_table(table), settings)
    world, notes = found.world, found.notes
    values = fit_table(table, world, _order(actions, world), notes)
    if is_probabilities(values, world):
        notes.append("Each row sums to 1, so it was read as a policy: the likeliest actions count.")
        likeliest = (values == values.max(axis=1, keepdims=True)) & world.playable[:, None]
        return _run(found, likeliest.astype(np.float64), "policy", settings)
    if "shaping" not in found.own and values.shape == world.shape:
        values = values - shaping_potential(world, resolve(found.config, world.scale))[:, None]
    return _run(found, values, "imported", settings)


def reordered(run: Run, actions: Actions) -> Run:
    """A table or a policy that was saved as a run with its columns still in their own order."""
    order = _order(actions, run.world)
    if order is None:
        return run
    if run.steps or run.source not in ("imported", "policy"):
        raise InputError("it is a run, whose actions are its world's own. Leave out --actions.")
    mended = run_from_table(run.config.request, run.q_table[:, np.argsort(order)], run.source)
    mended.ice_is_assumed, mended.course_recipe = run.ice_is_assumed, run.course_recipe
    return mended


def _order(actions: Actions, world: World) -> list[int] | None:
    return None if actions is None else action_order(actions, world.actions)


def _has_header(policy: ForeignPolicy, settings: Mapping[str, Any]) -> bool:
    """A first line of 0,1,2,3 is a header if the rest is a whole policy."""
    if rest := policy.under_header:
        with suppress(InputError):
            found = _world_for_policy(rest, settings)
            return found is not None and is_laid_out_for(rest, found.world)
    return False


def _world_for_policy(policy: ForeignPolicy, settings: Mapping[str, Any]) -> _Found | None:
    """None if its numbers turn out to be a table's."""
    sizes = policy.shape if len(policy.shape) > 1 else ()
    outline = ForeignTable(
        np.zeros((prod(policy.shape), 1)), policy.states, about=policy.about, sizes=sizes
    )
    try:
        found = _world_for(outline, lambda: world_of_policy(policy), settings)
    except InputError:
        if policy.could_be_table:
            return None
        raise
    world = found.world
    is_a_column = policy.could_be_table or (policy.states and WHOLE.fullmatch(policy.cells[0]))
    if is_a_column and len(world.actions) == 1:  # With one action, a table looks just so.
        return None
    if policy.could_be_table:
        # Bins were cut to its shape, so that fits either way.
        has_a_column_an_action = "bins" in found.config and sizes[-1:] == world.shape[1:]
        if has_a_column_an_action or not is_laid_out_for(policy, world):
            return None
        found.notes.append(
            f"Its {as_shape(policy.extent)} whole numbers were read as a policy, an action for "
            "each state, and not as a table of values."
        )
    return found


def _world_for(
    table: ForeignTable, guess_world: Callable[[], dict[str, str]], settings: Mapping[str, Any]
) -> _Found:
    """The user's settings win over the file's own, and those over a guess."""
    exported = table.about.get("settings")  # By tui-lake, as JSON.
    own = Config(**(exported if isinstance(exported, dict) else course.settings_in(table.about)))
    if "env" not in settings:
        safe_env(own.env, None)
    check_learner(own)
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

    is_guessed = False
    kind = built_in_kind(config.env)
    if kind and kind.name == Config().env and "map" not in config:
        guess = guess_world()
        if is_guessed := "env" not in config or "map" in guess:
            config = Config(**config, **guess)
    config = with_bins_of(table, config, notes)
    return _Found(own, config, build_world(config), is_guessed, recipe, notes)


def _run(found: _Found, values: Floats, source: Source, settings: Mapping[str, Any]) -> Run:
    config, world, notes = found.config, found.world, found.notes
    run = run_from_table(config, values, source)
    run.course_recipe = found.recipe
    if "initial_value" in settings:
        notes.append("initial_value has no effect on an imported table.")

    run.ice_is_assumed = world.has_ice and not found.own.keys() & {"slippery", "success_rate"}
    assumed = ["world"] if found.is_guessed else []
    if run.ice_is_assumed and not config.keys() & {"slippery", "success_rate", "preset"}:
        assumed.append("ice")
    if assumed:
        shape = ", from its shape" if "world" in assumed else ""
        what = "policy" if source == "policy" else "table"
        notes.insert(
            0, f"The {what} does not name its {' or '.join(assumed)}: assumed {world.title}{shape}."
        )
    run.notes += notes
    return run
