"""A world's file, read whole, so that settings can carry it to any machine and any later day."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import Any, Self

from tui_lake.config.instance import Instance

INSTANCE_SUFFIX = ".instance"
SUFFIXES = (".toml", ".npz", INSTANCE_SUFFIX)


@dataclass(frozen=True)
class WorldFile:
    name: str
    content: bytes = field(repr=False)
    instance: Instance | None = field(default=None, repr=False)
    """The environment that the content describes, if it has to be stepped and is to hand."""

    def __post_init__(self) -> None:
        # Any other name could be taken for a module's.
        if not self.name.lower().endswith(SUFFIXES):
            raise ValueError("A world's file ends in .toml or .npz.")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Raises ValueError, TypeError or KeyError if that is not what `as_json` gives."""
        content = str.encode(stored["text"]) if "text" in stored else b64decode(stored["base64"])
        return cls(str(stored["name"]), content, Instance.find(stored.get("instance", "")))

    def as_json(self) -> dict[str, str]:
        if self.name.lower().endswith(".toml"):
            return {"name": self.name, "text": self.content.decode(errors="replace")}
        key = {"instance": self.instance.key} if self.instance else {}
        return {"name": self.name, "base64": b64encode(self.content).decode(), **key}
