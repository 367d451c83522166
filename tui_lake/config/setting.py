"""What the form, the flags, the TOML file and the reference page know about one setting."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import Field
from pydantic.fields import FieldInfo

Group = Literal["Run", "World", "Learner", "Exploration"]


@dataclass(frozen=True)
class _Place:
    group: Group
    applies: Callable[[Any], bool]
    choices: tuple[str, ...]


def declare(
    default: Any,
    group: Group,
    help_line: str,
    *,
    when: Callable[[Any], bool] = lambda config: True,
    choices: tuple[str, ...] = (),
    **limits: Any,
) -> Any:
    """Declare a field of `Config`. It takes effect, and shows in the form, only `when` true."""
    field = Field(default, description=help_line, **limits)
    field.metadata.append(_Place(group, when, choices))
    return field


@dataclass(frozen=True)
class Setting:
    name: str
    group: Group
    help: str
    default: Any
    kind: type
    choices: tuple[str, ...]
    limits: str
    applies: Callable[[Any], bool]

    @classmethod
    def from_field(cls, name: str, field: FieldInfo) -> "Setting":
        place = next(item for item in field.metadata if isinstance(item, _Place))
        kind: Any = field.annotation
        if get_origin(kind) in (Union, UnionType):
            kind = next(option for option in get_args(kind) if option is not NoneType)
        choices = get_args(kind) if get_origin(kind) is Literal else place.choices
        return cls(
            name,
            place.group,
            field.description or "",
            field.default,
            str if choices else get_origin(kind) or kind,
            choices,
            _describe_limits(field),
            place.applies,
        )

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


def _describe_limits(field: FieldInfo) -> str:
    bounds = {
        side: f"{getattr(item, side):,}".removesuffix(".0")
        for item in field.metadata
        for side in ("ge", "gt", "le")
        if hasattr(item, side)
    }
    if len(bounds.get("le", "")) > 14:
        return f"{bounds['ge']} or more"
    if "gt" in bounds:
        return f"above 0, up to {bounds['le']}"
    return f"{bounds['ge']} to {bounds['le']}" if bounds else ""


def as_text(value: Any) -> str:
    """Write a setting's value so that typing it back gives the same value."""
    match value:
        case None:
            return "auto"
        case bool():
            return "yes" if value else "no"
        case float():
            return repr(value).removesuffix(".0")
        case tuple():
            return "/".join(value)
        case dict():
            return " ".join(
                f"{key}={json.dumps(item, separators=(',', ':'))}" for key, item in value.items()
            )
    return str(value)
