"""What a diagnosis is made from, and what it is."""

import shlex
from dataclasses import dataclass, field, replace
from typing import Any

from tui_lake.config import SETTINGS, Config, Scale, Settings, resolve
from tui_lake.worlds.model import Counts, Floats
from tui_lake.worlds.world import World

HOPELESS = 1e-3
LENGTH = ("episodes", "steps", "score_every")


@dataclass(frozen=True)
class Remedy:
    label: str
    changes: dict[str, Any] = field(default_factory=dict)
    resets: tuple[str, ...] = ()
    """Settings handed back to the preset."""
    by_hand: bool = False
    """Whether it is something that only the user can do."""
    rescores: bool = False
    """Whether the same table is to be scored under the changes, with nothing learned anew."""
    columns: tuple[int, ...] = ()
    """For a table whose actions are in another order: the right one is `table[:, columns]`."""
    column_names: tuple[str, ...] = ()
    """What each of its columns, as they stand, is for."""

    def apply(self, request: Config) -> Config:
        return request.without(*self.resets).merge(**self.changes)

    def then(self, other: "Remedy") -> "Remedy":
        """Both at once. Where they disagree, this one wins."""
        overruled = other.changes.keys() & self.changes.keys()
        label = self.label if overruled else f"{self.label} and {other.label}"
        changes, resets = other.changes | self.changes, self.resets + other.resets
        by_hand, rescores = self.by_hand or other.by_hand, self.rescores and other.rescores
        return Remedy(label, changes, resets, by_hand, rescores)

    def trimmed(self, request: Config, scale: Scale) -> "Remedy":
        """Without the parts that would change nothing."""
        resets = tuple(name for name in request if name in self.resets)
        changes = {
            name: value
            for name, value in self.changes.items()
            if name != "slippery"
            or resolve(self.apply(request).without(name), scale).slippery != value
            if name != "preset" or request.get(name, "default") != value
        }
        return replace(self, changes=changes, resets=resets)

    def as_flags(self) -> str:
        """The change as it would be typed; empty for a new map."""
        flags = [
            f"--{'' if value else 'no-'}{name}"
            if isinstance(value, bool)
            else f"{SETTINGS[name].flag} {value}"
            for name, value in self.changes.items()
            if name != "map"
        ]
        if self.column_names:
            flags.append(f"--actions {shlex.quote(','.join(self.column_names))}")
        if self.resets:
            flags.append(f"without {', '.join(SETTINGS[name].flag for name in self.resets)}")
        return " ".join(flags)


@dataclass(frozen=True)
class Diagnosis:
    code: str
    message: str
    remedy: Remedy


@dataclass(frozen=True)
class Evidence:
    config: Settings
    world: World
    table: Floats
    policy: Floats
    visits: Counts
    steps: int
    episodes: int
    goals: int
    last_epsilon: float
    finished: bool
    untried: bool
    """Whether the table has yet to be trained under these settings."""
    source: str = "trained"
    """What made the table as it stands: training, a planner, or an `imported` one or `policy`."""
    recorded_gamma: float | None = None
    """What a course's hand-in notes beside its table, which is no claim of the user's."""
    gave_up: bool = False
    """Whether a planner came to a limit with the values still moving."""
