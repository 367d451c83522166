"""What the form, the flags, the TOML file and the reference page know about one setting."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, dataclass, field
from functools import cached_property, lru_cache
from keyword import iskeyword
from math import ceil, floor, isfinite
from reprlib import repr as short_repr
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import pydantic

from tui_lake.errors import InputError
from tui_lake.rule.learner import Parameter
from tui_lake.text import one_line

Group = Literal["Run", "World", "Learner", "Exploration"]

AUTO = None
"""The value of a setting that is left to be worked out from the world."""

_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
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

    @classmethod
    def from_parameter(cls, name: str, parameter: Parameter, taken: Collection[str]) -> "Setting":
        """One of a learner's own. It may be a user's, so it is checked."""
        if not (isinstance(name, str) and _NAME.fullmatch(name)) or iskeyword(name):
            raise InputError(f"A learner's setting needs a name in lower case, not {name!r}.")
        if name in taken:
            raise InputError(f"{name} is one of tui-lake's settings. Give yours another name.")
        kinds = tuple(map(type, parameter)) if isinstance(parameter, Parameter) else ()
        if not (kinds and kinds[1] is str and {kinds[0], *kinds[2:]} <= {int, float, bool}):
            raise InputError(
                f'Declare {name} with numbers, as in Parameter(0.1, "Its use.", 0, 1).'
            )
        return _own_setting(name, *parameter)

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
        if self.bounds.get("ge", 0) <= -(10**18):
            bounds = {side: text for side, text in bounds.items() if len(text) < 20}
        if "le" not in bounds:
            return f"{bounds['ge']} or more" if "ge" in bounds else ""
        if bounds.keys() == {"le"}:
            return f"up to {bounds['le']}"
        if len(bounds["le"]) > 14:
            return f"{bounds['ge']} or more"
        if "gt" in bounds:
            return f"above 0, up to {bounds['le']}"
        return f"{bounds['ge']} to {bounds['le']}"

    def applies(self, settings: Any) -> bool:
        """Whether this setting has an effect, given all the others."""
        if self.group == "World" and self.name not in ("env", "max_steps", *settings.takes):
            return False
        ignored = settings.learner.ignores
        # Ties are broken in scoring too.
        if self.name != "ties" and (self.group in ignored or self.name.startswith(ignored)):
            return False
        return self.when(settings)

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
        if self.name == "algorithm":
            wanted += ", or your own as FILE.py or module:NAME"
        raise InputError(f"{self.name} must be {wanted}{limits}, not {short_repr(value)}.")

    @cached_property
    def _validator(self) -> pydantic.TypeAdapter[Any]:
        bounded: Any = Annotated[self.annotation, pydantic.Field(**self.bounds)]
        return pydantic.TypeAdapter(bounded, config={"allow_inf_nan": False})


@lru_cache(maxsize=256, typed=True)  # Each validator takes a millisecond to make.
def _own_setting(name: str, default: float, help_line: str, low: float, high: float) -> Setting:
    kind = type(default)
    if kind is int:  # It has to fit in 64 bits.
        low, high = ceil(max(low, -(10**18))), floor(min(high, 10**18))
    bounds = {
        side: x for side, x in (("ge", low), ("le", high)) if isfinite(x) and kind is not bool
    }
    words = one_line(help_line, 300) or "A setting of this learner's own."
    return Setting(
        name, kind, "Learner", words, default, (), bounds, lambda run: name in run.learner.settings
    )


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
