"""What the form, the flags, the TOML file and the reference page know about one setting."""

import json
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field
from functools import cached_property
from reprlib import repr as short_repr
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import pydantic

from tui_lake.errors import InputError

Group = Literal["Run", "World", "Learner", "Exploration"]

AUTO = None
"""The value of a setting that is left to be worked out from the world."""

_KINDS = {
    int: "a whole number",
    float: "a number",
    bool: "yes or no",
    dict: "NAME=VALUE pairs",
    str: "text",
    tuple: "a list with commas between",
}


def declare(
    default: Any,
    group: Group,
    help_line: str,
    *,
    when: Callable[[Any], bool] = lambda settings: True,
    choices: tuple[str, ...] = (),
    **bounds: Any,
) -> Any:
    """Declare a field of `Settings`. It takes effect, and shows in the form, only `when` true."""
    return field(metadata={"declared": (group, help_line, default, choices, bounds, when)})


@dataclass(frozen=True, eq=False)
class Setting:
    name: str
    annotation: Any
    group: Group
    help: str
    default: Any
    choices: tuple[str, ...]
    bounds: Mapping[str, Any]
    when: Callable[[Any], bool]

    @classmethod
    def from_field(cls, declared: Field[Any]) -> "Setting":
        group, help_line, default, choices, bounds, when = declared.metadata["declared"]
        if get_origin(declared.type) is Literal:
            choices = get_args(declared.type)
        return cls(declared.name, declared.type, group, help_line, default, choices, bounds, when)

    @cached_property
    def kind(self) -> type:
        kind = self.annotation
        if get_origin(kind) in (Union, UnionType):
            kind = next(option for option in get_args(kind) if option is not NoneType)
        return str if self.choices else get_origin(kind) or kind

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    @property
    def limits(self) -> str:
        bounds = {side: f"{bound:,}".removesuffix(".0") for side, bound in self.bounds.items()}
        if "le" not in bounds:
            return ""
        if len(bounds["le"]) > 14:
            return f"{bounds['ge']} or more"
        if "gt" in bounds:
            return f"above 0, up to {bounds['le']}"
        return f"{bounds['ge']} to {bounds['le']}"

    def applies(self, settings: Any) -> bool:
        """Whether this setting has an effect, given all the others."""
        is_foreign = self.group == "World" and self.name not in (
            "env",
            "max_steps",
            *settings.takes,
        )
        return not is_foreign and self.when(settings)

    def checked(self, value: Any) -> Any:
        """The value in this setting's type. Raises InputError, in words that name the cause."""
        try:
            if not self.choices or value in self.choices:
                return self._validator.validate_python(value)
        except pydantic.ValidationError as error:
            if error.errors()[0]["type"] == "less_than_equal" and "or more" in self.limits:
                raise InputError(f"{self.name} can be at most {self.bounds['le']:,}.") from None
        wanted = f"one of {', '.join(self.choices)}" if self.choices else _KINDS[self.kind]
        limits = f" ({self.limits})" if self.limits else ""
        raise InputError(f"{self.name} must be {wanted}{limits}, not {short_repr(value)}.")

    @cached_property
    def _validator(self) -> pydantic.TypeAdapter[Any]:
        bounded: Any = Annotated[self.annotation, pydantic.Field(**self.bounds)]
        return pydantic.TypeAdapter(bounded, config={"allow_inf_nan": False})


def as_text(value: Any) -> str:
    """Write a setting's value so that typing it back gives the same value."""
    match value:
        case None:
            return "auto"
        case bool():
            return "yes" if value else "no"
        case float():
            return repr(value).removesuffix(".0")
        case (str(), *_):
            return "/".join(value)
        case tuple():
            pairs = (item if isinstance(item, tuple) else (item,) for item in value)
            return ",".join(":".join(map(as_text, pair)) for pair in pairs)
        case dict():
            return " ".join(
                f"{key}={json.dumps(item, separators=(',', ':'))}" for key, item in value.items()
            )
    return str(value)
