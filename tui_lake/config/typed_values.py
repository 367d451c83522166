"""Values as people type them: `20,000`, `1e6`, `1/3`, `auto`, `is_rainy=true`."""

import json
import re
from contextlib import suppress
from numbers import Integral, Real
from os import PathLike, fspath
from reprlib import repr as short_repr
from typing import Any

from tui_lake.config.fixed_policy import RANDOM, FixedPolicy
from tui_lake.config.own_learners import names_code
from tui_lake.config.setting import Setting
from tui_lake.config.world_file import WorldFile
from tui_lake.errors import InputError

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_ROWS = re.compile(r"[SFHG#]+(/[SFHG#]+)+|(?=.*S)(?=.*G)[SFHG#]+")
_KEYWORD_BREAK = re.compile(r"[\s,]+(?=[A-Za-z_]\w*=)")
_PYTHON_WORDS = {"True": True, "False": False, "None": None}


def understand(setting: Setting, value: Any) -> Any:
    """Turn everyday spellings into plain values. What stays unclear is left to validation."""
    if isinstance(value, PathLike):
        return fspath(value)
    if setting.name in ("env", "policy") and isinstance(value, dict):
        with suppress(ValueError, TypeError, KeyError):
            return (WorldFile if setting.name == "env" else FixedPolicy).from_json(value)
    if setting.name == "bins" and isinstance(value, Integral) and not isinstance(value, bool):
        return (value,)
    if setting.name == "bounds" and isinstance(value, list | tuple):
        return _bounds(value)
    if not isinstance(value, str):
        return value
    text = value.strip()
    if setting.default is None and text.lower() in ("auto", ""):
        return None
    if setting.name == "policy" and text.lower() == RANDOM:
        return RANDOM
    if setting.choices and not (setting.name == "algorithm" and names_code(text)):
        return text.lower().replace("_", "-")
    if setting.kind is dict:
        return _keywords(text)
    if setting.name == "bins":
        return _items(text)
    if setting.name == "bounds":
        return _bounds(_items(re.sub(r"\s*:\s*", ":", text)))
    if setting.kind in (int, float):
        return _number(text, setting.kind)
    if setting.name == "map" and _ROWS.fullmatch(text):
        return tuple(text.split("/"))
    return text


def _items(text: str) -> Any:
    """From `6,12` or `(6, 12)`; or from `6x12`, which `--vary` does not take for two values."""
    return [item for item in re.split(r"[\s,;xX×()\[\]]+", text) if item] or text


def _bounds(items: Any) -> Any:
    """Each range as a pair or as `LOW:HIGH`. Two bare numbers, as in `[-1, 1]`, are one range."""
    pairs = [item.split(":") if isinstance(item, str) and ":" in item else item for item in items]
    if len(pairs) == 2 and all(isinstance(each, str | Real) for each in pairs):
        return [pairs]
    if not pairs or any(isinstance(each, str | Real) for each in pairs):
        raise InputError(
            f"bounds must be LOW:HIGH for each part, as in -1:1,0:5, not {short_repr(items)}."
        )
    return pairs


def _number(text: str, kind: type) -> Any:
    if kind is int and _THOUSANDS.fullmatch(text):
        return text.replace(",", "")
    top, slash, bottom = text.partition("/")
    try:
        if slash:
            return float(top) / float(bottom)
        return float(text) if "e" in text.lower() else text
    except (ValueError, ZeroDivisionError):
        return text


def _keywords(text: str) -> Any:
    if text.startswith("{"):
        return _literal(text)
    pairs = [pair.partition("=") for pair in _KEYWORD_BREAK.split(text) if pair]
    if not all(equals for _, equals, _ in pairs):
        return text
    return {key: _literal(value) for key, _, value in pairs}


def _literal(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _PYTHON_WORDS.get(text, text)
