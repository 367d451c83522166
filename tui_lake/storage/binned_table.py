"""What a foreign table's shape, or its keys, tell of the bins that it was learned with."""

from math import prod

from tui_lake.config import Config
from tui_lake.config.setting import as_text
from tui_lake.errors import InputError
from tui_lake.storage.foreign_table import ForeignTable
from tui_lake.worlds.catalogue import asked_of_world, build_world, built_in_kinds, is_file
from tui_lake.worlds.gym_world import needs_bins


def binned_world_of(table: ForeignTable) -> dict[str, str] | None:
    """The built-in world with as many binned parts as this array, and as many actions."""
    for kind in built_in_kinds().values():
        has_as_many = table.sizes and len(table.sizes) == len(kind.implied.get("bins", ()))
        if has_as_many and len(build_world(Config(env=kind.name)).actions) == table.rows.shape[1]:
            return {"env": kind.name}
    return None


def with_bins_of(table: ForeignTable, request: Config, notes: list[str]) -> Config:
    """The request with the table's own bins, if its world needs some and none were given."""
    if is_file(request.env) or "bins" not in (asked := asked_of_world(request)).takes:
        return request
    continuous = needs_bins(asked)
    if not any(continuous):
        return request
    if asked.bounds and not request.get("bounds"):
        notes.append(f"It does not give its bounds: assumed {as_text(asked.bounds)}.")
    if request.get("bins"):
        _check_sizes(table, request)
        return request

    sizes = table.sizes or _extent(table)
    if len(sizes) == len(continuous) and prod(sizes) == len(table.rows):
        bins = tuple(size for size, is_cut in zip(sizes, continuous, strict=True) if is_cut)
        return request.merge(bins=bins)
    if not asked.bins or not _suits(sizes, asked.bins):
        raise InputError(
            f"it does not show which bins of {asked.env} it is for, as a table shaped (bins..., "
            "actions) would. Give them, as with --bins 20."
        )
    notes.append(f"It does not give its bins: assumed {as_text(asked.bins)}.")
    return request


def _extent(table: ForeignTable) -> tuple[int, ...]:
    """For each part of the table's states, the fewest bins that would hold them all."""
    if not table.states or len({len(state) for state in table.states}) > 1:
        return (len(table.rows),)
    return tuple(max(part) + 1 for part in zip(*table.states, strict=True))


def _suits(extent: tuple[int, ...], bins: tuple[int, ...]) -> bool:
    """A dict may lack the outermost bins. Under bins much finer than its own it is nonsense."""
    if len(extent) != len(bins):
        return extent == (prod(bins),)
    return all(0.75 * most <= size <= most for size, most in zip(extent, bins, strict=True))


def _check_sizes(table: ForeignTable, request: Config) -> None:
    """Other bins can come to the same number of states, and would scramble them."""
    sizes = tuple(map(len, build_world(request).observation_parts))
    if table.sizes and table.sizes != sizes:
        raise InputError(
            f"its shape is for bins of {as_text(table.sizes)}, not {as_text(sizes)}. Leave out "
            "--bins."
        )
