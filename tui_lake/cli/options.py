"""The flags that commands share. Those for settings are made from their declarations."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tui_lake.config import SETTINGS, Config, Setting
from tui_lake.config.setting import as_text
from tui_lake.config.typed_values import understand
from tui_lake.errors import InputError
from tui_lake.storage.destination import check_run_name, claimed

Command = Callable[..., Any]

PATH = click.Path(path_type=Path, readable=False)
file_argument = click.argument("file", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
force_option = click.option("--force", is_flag=True, help="Replace files that exist.")


class Asked:
    """What the user asked for, in a `--config` file and in flags."""

    def __init__(self, file: Path | None, flags: dict[str, Any]) -> None:
        self.file = file
        self.flags = Config(**flags)

    def config(self) -> Config:
        from tui_lake.storage.settings_file import read_settings

        base = read_settings(self.file, self.flags.get("env")) if self.file else Config()
        return base.merge(**self.flags)


def with_settings(command: Command) -> Command:
    """Add a flag for each setting, and pass them on as one `settings` argument."""

    @wraps(command)
    def collect(*arguments: Any, config: Path | None, **options: Any) -> Any:
        typed = {name: options.pop(name) for name in SETTINGS}
        typed["env_args"] = _merge(typed["env_args"]) or None
        flags = {name: value for name, value in typed.items() if value is not None}
        return command(*arguments, settings=Asked(config, flags), **options)

    for setting in reversed(SETTINGS.values()):
        collect = _flag(setting)(collect)
    return click.option("--config", type=PATH, help="Read settings from a TOML file.")(collect)


def _flag(setting: Setting) -> Callable[[Any], Any]:
    described = f"{setting.help} [{as_text(setting.default) or 'none'}]"
    if setting.kind is bool:
        return click.option(f"{setting.flag}/--no-{setting.name}", default=None, help=described)
    if setting.kind is dict:
        return click.option(
            setting.flag, "--env-arg", multiple=True, metavar="NAME=VALUE", help=described
        )
    if setting.choices:
        return click.option(
            setting.flag,
            metavar="NAME",
            help=f"{described} One of: {', '.join(setting.choices)}.",
            shell_complete=lambda _c, _p, typed: [
                c for c in setting.choices if c.startswith(typed)
            ],
        )
    metavar = {int: "N", float: "X"}.get(setting.kind, setting.name.upper())
    kind = click.Path(readable=False) if setting.name == "map" else click.STRING
    return click.option(setting.flag, type=kind, metavar=metavar, help=described)


def _merge(texts: tuple[str, ...]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for text in texts:
        if not isinstance(pairs := understand(SETTINGS["env_args"], text), dict):
            raise InputError(f"--env-args takes NAME=VALUE, not {text!r}.")
        merged |= pairs
    return merged


def check_free(paths: list[Path], force: bool) -> None:
    """Claim these paths until the command ends, if they are there for the taking."""
    for path in paths:
        if path.is_dir():
            raise InputError(f"{path} is a folder.")
        click.get_current_context().with_resource(claimed(path))
        if path.exists() and not force:
            raise InputError(f"{path} exists. Choose another name, or add --force to replace it.")


def check_run_path(out: Path | None, force: bool) -> None:
    if out:
        check_run_name(out)
        check_free([out], force)
