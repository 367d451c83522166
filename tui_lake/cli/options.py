"""The flags that commands share. Those for settings are made from their declarations."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from tui_lake.cli.group import SettingFlag
from tui_lake.config import SETTINGS, Config, Setting
from tui_lake.config.algorithms import algorithm_named
from tui_lake.config.setting import as_text
from tui_lake.config.typed_values import understand
from tui_lake.errors import InputError
from tui_lake.storage.destination import check_run_name, claimed
from tui_lake.storage.settings_file import read_settings

Command = Callable[..., Any]

_PAIRS = {"env_args": "--env-arg", "params": "--param"}
PATH = click.Path(path_type=Path, readable=False)
file_argument = click.argument("file", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
force_option = click.option("--force", is_flag=True, help="Replace files that exist.")
run_out_option = click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    help="The run file to write. By default, a fresh one in saved_tables/.",
)


class Asked:
    """What the user asked for, in a `--config` file and in flags."""

    def __init__(self, file: Path | None, flags: dict[str, Any]) -> None:
        self.file = file
        self.flags = Config(**flags)
        if "algorithm" in flags:  # From here on, files may name it too.
            algorithm_named(self.flags["algorithm"])

    def config(self) -> Config:
        base = read_settings(self.file, self.flags.get("env")) if self.file else Config()
        return base.merge(**self.flags)


def with_settings(command: Command) -> Command:
    """Add a flag for each setting, and pass them on as one `settings` argument."""

    @wraps(command)
    def collect(*arguments: Any, config: Path | None, **options: Any) -> Any:
        typed = {name: options.pop(name) for name in SETTINGS}
        for name in _PAIRS:
            typed[name] = _merge(name, typed[name]) or None
        flags = {name: value for name, value in typed.items() if value is not None}
        return command(*arguments, settings=Asked(config, flags), **options)

    for setting in reversed(SETTINGS.values()):
        collect = _flag(setting)(collect)
    return click.option(
        "--config", type=PATH, metavar="FILE", help="Read settings from a TOML file."
    )(collect)


def with_config(command: Command) -> Command:
    """The same flags, passed on as one `config`, for a command that treats file and flags alike."""

    @wraps(command)
    def merged(settings: Asked, **options: Any) -> Any:
        return command(config=settings.config(), **options)

    return with_settings(merged)


def _flag(setting: Setting) -> Callable[[Any], Any]:
    choices = f" One of: {', '.join(setting.choices)}." if setting.choices else ""
    usual = f"{setting.default:.4g}" if type(setting.default) is float else as_text(setting.default)
    option = partial(
        click.option,
        cls=SettingFlag,
        heading=f"{setting.group} settings",
        help=f"{setting.help}{choices}{f' [default: {usual}]' if usual else ''}",
    )
    if setting.kind is bool:
        return option(f"{setting.flag}/--no-{setting.name}", default=None)
    if setting.kind is dict:
        return option(setting.flag, _PAIRS[setting.name], multiple=True, metavar="NAME=VALUE")
    if setting.choices:
        return option(
            setting.flag,
            metavar="NAME",
            shell_complete=lambda _c, _p, typed: _starting(setting.choices, typed),
        )
    if setting.name == "env":
        return option(setting.flag, metavar="WORLD", shell_complete=_complete_world)
    metavar = {int: "N", float: "X"}.get(setting.kind, setting.name.upper())
    kind = click.Path(readable=False) if setting.name in ("map", "policy") else click.STRING
    return option(setting.flag, type=kind, metavar=metavar)


def _starting(names: Iterable[str], typed: str) -> list[str]:
    return [name for name in names if name.startswith(typed)]


def _complete_world(context: click.Context, option: click.Parameter, typed: str) -> list[Any]:
    """Built-in names, or files once no name fits. Only this completion waits for NumPy."""
    from tui_lake.worlds.catalogue import built_in_kinds

    return _starting(built_in_kinds(), typed) or PATH.shell_complete(context, option, typed)


def _merge(name: str, texts: tuple[str, ...]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for text in texts:
        if not isinstance(pairs := understand(SETTINGS[name], text), dict):
            raise InputError(f"{SETTINGS[name].flag} takes NAME=VALUE, not {text!r}.")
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
