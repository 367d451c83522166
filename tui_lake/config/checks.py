"""Refusing bad settings, in words that name the cause."""

from collections.abc import Mapping
from difflib import get_close_matches
from reprlib import repr as short_repr
from typing import Any

from pydantic import ValidationError

from tui_lake.config.setting import Setting
from tui_lake.errors import InputError

_KINDS = {
    int: "a whole number",
    float: "a number",
    bool: "yes or no",
    dict: "NAME=VALUE pairs",
    str: "text",
}


def explain_refusal(error: ValidationError, settings: Mapping[str, Setting]) -> str:
    problem = error.errors()[0]
    name = str(problem["loc"][0])
    if name not in settings:
        return unknown_setting(name, settings)
    if problem["type"] == "less_than_equal" and "or more" in settings[name].limits:
        return f"{name} can be at most {problem['ctx']['le']:,}."
    return _expected(settings[name], problem["input"])


def unknown_setting(name: str, settings: Mapping[str, Setting]) -> str:
    similar = get_close_matches(name, list(settings), n=1)
    return f"There is no setting {short_repr(name)}." + "".join(
        f" Did you mean {match}?" for match in similar
    )


def check_together(given: Mapping[str, Any], settings: Mapping[str, Setting]) -> None:
    """Refuse what no single field's type can: unknown names, and contradictions."""
    for name, value in given.items():
        if settings[name].choices and value not in (*settings[name].choices, None):
            raise InputError(_expected(settings[name], value))
    for name in ("alpha", "epsilon"):
        start, floor = given.get(name, 1), given.get(f"{name}_min", 0)
        if floor > start:
            raise InputError(f"{name}_min ({floor:g}) is above {name} ({start:g}).")
    if given.get("slippery") is False and given.get("success_rate", 1) != 1:
        raise InputError("success_rate is for slippery ice, and slippery is off.")


def _expected(setting: Setting, value: Any) -> str:
    wanted = f"one of {', '.join(setting.choices)}" if setting.choices else _KINDS[setting.kind]
    limits = f" ({setting.limits})" if setting.limits else ""
    return f"{setting.name} must be {wanted}{limits}, not {short_repr(value)}."
