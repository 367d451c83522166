"""Fitting a foreign policy to its world, as a table with 1 for each state's action."""

from collections.abc import Sequence

import numpy as np

from tui_lake.errors import InputError
from tui_lake.storage.foreign_policy import WHOLE, ForeignPolicy
from tui_lake.storage.policy_cells import ENDS, action_order, is_blank, meanings
from tui_lake.storage.table_fitting import layouts, places_of
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World


def is_laid_out_for(policy: ForeignPolicy, world: World) -> bool:
    """Whether numbers that could be a table have the shape of this world's policy instead."""
    if policy.states is None:
        return policy.shape != world.shape and policy.shape in layouts(world)
    try:
        places = places_of(policy.states, world, [])
    except InputError:
        return False
    return bool(2 * world.playable[places].sum() > world.playable.sum())


def fit_policy(
    policy: ForeignPolicy, world: World, order: list[int] | None, notes: list[str]
) -> Floats:
    """`order` has our action for each of its numbers, if the user has said."""
    # Whatever stands for a hole or a goal is never acted on, so it need not be understood.
    cells = {
        state: cell for state, cell in _by_state(policy, world, notes) if world.playable[state]
    }
    cells = _without_start_marks(cells, world)
    if any(WHOLE.fullmatch(cell) and not is_blank(cell) for cell in cells.values()):
        order = order or _own_order(policy, world, notes)
    elif order:
        notes.append("The policy names its actions, so --actions has no effect.")
    known = meanings(set(cells.values()), world.actions, order or [])
    values = np.zeros(world.shape)
    for state, cell in cells.items():
        if cell in known:
            values[state, known[cell]] = 1
        elif not is_blank(cell):
            raise _not_an_action(cell, state, world)
    if not values.any():
        raise InputError("it gives no state an action.")
    needed = int(world.playable.sum())
    if missing := needed - int(values.any(axis=1).sum()):
        notes.append(f"{missing:,} of {needed:,} states have no action: there, all are tied.")
    return values


def _without_start_marks(cells: dict[int, str], world: World) -> dict[int, str]:
    """S on the start is the map's own letter, unless the others are a compass's or a keyboard's."""
    grid = world.grid
    others = {
        state: cell
        for state, cell in cells.items()
        if not (cell == "S" and grid and grid.tile(state).start)
    }
    return cells if set("NSEWA") & set(others.values()) else others


def _own_order(policy: ForeignPolicy, world: World, notes: list[str]) -> list[int]:
    order = list(range(len(world.actions)))
    if len(policy.action_names) == len(order):
        try:
            return action_order(policy.action_names, world.actions)
        except InputError:
            pass  # Names that say nothing are as good as none.
    key = ", ".join(f"{at} {action.name}" for at, action in enumerate(world.actions[:6]))
    notes.append(f"Its numbers were taken to be {key}{' and so on' * (len(order) > 6)}.")
    return order


def _by_state(policy: ForeignPolicy, world: World, notes: list[str]) -> list[tuple[int, str]]:
    if policy.states is not None:
        return list(zip(places_of(policy.states, world, notes), policy.cells, strict=True))
    if policy.shape not in layouts(world):
        shapes = " or ".join(map(as_shape, dict.fromkeys(layouts(world))))
        raise InputError(
            f"it is a policy of {as_shape(policy.shape)} states, but {world.title} has {shapes}."
        )
    width = policy.shape[-1]
    filled = (
        _filled(row, world.playable[at * width : (at + 1) * width].tolist(), at)
        for at, row in enumerate(policy.rows)
    )
    return list(enumerate(cell for row in filled for cell in row))


def _filled(row: list[str], playable: Sequence[bool], at: int) -> list[str]:
    """Printed with spaces, a blank on a hole leaves no trace but a shorter row."""
    if len(row) == len(playable):
        return row
    given = [cell for cell in row if cell and cell.lower() not in ENDS]
    if len(given) != sum(playable):
        raise InputError(
            f"row {at + 1} of its policy has {len(given)} actions, but that row of the world has "
            f"{len(playable)} tiles, of which {sum(playable)} need one."
        )
    return [given.pop(0) if needs_one else "" for needs_one in playable]


def _not_an_action(cell: str, state: int, world: World) -> InputError:
    found = f"it has {cell[:40]!r} at {world.describe_state(state)}"
    if WHOLE.fullmatch(cell):
        return InputError(f"{found}, but actions are numbered 0 to {len(world.actions) - 1}.")
    if cell == "F":
        return InputError(f"{found}, which is no action. If it is a map, give it with --map.")
    if cell.lower() in ENDS:
        return InputError(
            f"{found}, where {world.title} needs an action. If it is for another world, name "
            "that with --map or --env."
        )
    ours = ", ".join(action.name for action in world.actions[:8])
    return InputError(f"{found}, which is none of the actions ({ours}).")


def as_shape(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape))
