"""What a diagnosis is made from, and what it is."""

from dataclasses import dataclass, field
from typing import Any

from tui_lake.config import SETTINGS, Config
from tui_lake.worlds.model import Counts, Floats
from tui_lake.worlds.world import World

PATIENT_GAMMA = 0.999
"""Above this, taking longer costs a learner too little to notice."""

HOPELESS = 1e-3


@dataclass(frozen=True)
class Remedy:
    label: str
    changes: dict[str, Any] = field(default_factory=dict)
    resets: tuple[str, ...] = ()
    """Settings handed back to the preset."""

    def apply(self, config: Config) -> Config:
        return config.without(*self.resets).updated(**self.changes)

    def trimmed(self, config: Config) -> "Remedy":
        """Without the parts that would change nothing."""
        resets = tuple(name for name in self.resets if name in config.given)
        rest = config.without(*resets).updated(preset=self.changes.get("preset", config.preset))
        changes = {
            name: value
            for name, value in self.changes.items()
            if getattr(config if name == "preset" else rest, name) != value
        }
        return Remedy(self.label, changes, resets)

    def as_flags(self) -> str:
        """The change as it would be typed; empty for a new map."""
        flags = [
            f"--{'' if value else 'no-'}{name}"
            if isinstance(value, bool)
            else f"{SETTINGS[name].flag} {value}"
            for name, value in self.changes.items()
            if name != "map"
        ]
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
    config: Config
    world: World
    table: Floats
    policy: Floats
    visits: Counts
    episodes: int
    goals: int
    last_epsilon: float
    finished: bool
    untried: bool
    """Whether the table has yet to be trained under these settings."""
