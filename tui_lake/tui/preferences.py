"""The user's theme and keys, in `preferences.toml` in their configuration folder."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import tomli_w
from platformdirs import user_config_path

from tui_lake.errors import InputError
from tui_lake.storage.atomic import write_text
from tui_lake.storage.settings_file import read_toml
from tui_lake.tui.keys.commands import COMMANDS

_KEYS = re.compile(r"([^\s,]+)(,[^\s,]+)*")


def preferences_path() -> Path:
    return user_config_path("tui-lake") / "preferences.toml"


def _theme_path() -> Path:
    """Apart from the file that the user edits, so that their comments are never rewritten."""
    return user_config_path("tui-lake") / "theme.toml"


@dataclass
class Preferences:
    theme: str = ""
    keys: dict[str, str] = field(default_factory=dict)


def read_preferences() -> Preferences:
    theme = read_toml(_theme_path()).get("theme", "") if _theme_path().is_file() else ""
    path = preferences_path()
    table = read_toml(path).get("keys", {}) if path.is_file() else {}
    if not isinstance(table, dict):
        raise InputError(f'{path}: keys must be a table, with lines such as run.train = "T".')
    keys: dict[str, str] = {}
    for owner, value in table.items():
        inner = value if isinstance(value, dict) else {"": value}
        keys |= {f"{owner}.{name}".rstrip("."): chosen for name, chosen in inner.items()}
    for command, chosen in keys.items():
        if command not in {each.id for each in COMMANDS}:
            raise InputError(f"{path}: there is no command {command!r}.")
        if not isinstance(chosen, str) or not _KEYS.fullmatch(chosen):
            raise InputError(f'{path}: {command} needs keys such as "t" or "f5,ctrl+t".')
    return Preferences(str(theme), keys)


def remember_theme(theme: str) -> None:
    write_text(_theme_path(), tomli_w.dumps({"theme": theme}))
