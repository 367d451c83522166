"""The Click group: how help is laid out, and loading a command's work only once it is asked for."""

from importlib import import_module
from types import ModuleType
from typing import Any

import click

from tui_lake.cli.interrupts import deferred_interrupts


class SettingFlag(click.Option):
    """A flag that help lists under a heading, apart from the command's own options."""

    def __init__(self, *arguments: Any, heading: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.heading = heading


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (line := option.get_help_record(ctx)):
                heading = option.heading if isinstance(option, SettingFlag) else "Options"
                sections.setdefault(heading, []).append(line)
        for heading, lines in sections.items():
            with formatter.section(heading):
                formatter.write_dl(lines, col_max=22)


class LazyGroup(Command, click.Group):
    command_class = Command

    def __init__(self, *arguments: Any, examples: list[str], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.examples = examples

    def work_of(self, module: str) -> ModuleType:
        """The module that does a command's work. It is free to import NumPy, Numba and Textual."""
        with deferred_interrupts() as interrupted:  # Compiled libraries take ctrl+c for a fault.
            loaded = import_module(f"tui_lake.{module}")
        if interrupted():
            raise KeyboardInterrupt
        return loaded

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of use, not of the alphabet.

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write_text(example)
        super().format_options(ctx, formatter)
