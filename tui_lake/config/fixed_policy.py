"""A policy from a file, read whole, so that settings can carry it as they do a world's file."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import Any, Self

RANDOM = "random"


@dataclass(frozen=True)
class FixedPolicy:
    name: str
    taken: bytes = field(repr=False)
    """A flag for each state and action. Those that are set in one state are equally likely."""

    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Raises ValueError, TypeError or KeyError if that is not what `as_json` gives."""
        return cls(str(stored["name"]), b64decode(stored["taken"]))

    def as_json(self) -> dict[str, str]:
        return {"name": self.name, "taken": b64encode(self.taken).decode()}
