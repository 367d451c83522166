"""Leading from a flag's usual name, such as `--learning-rate`, to ours."""

import click

from tui_lake.cli.group import Command, LazyGroup
from tui_lake.config.usual_names import meant_by


class HintingCommand(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            flags = [flag for each in self.params for flag in (*each.opts, *each.secondary_opts)]
            by_name = {flag[2:].replace("-", "_"): flag for flag in flags if flag.startswith("--")}
            if meant := meant_by(error.option_name.lstrip("-"), by_name):
                hint = f"{error.message} Did you mean {by_name[meant]!r}?"
                raise click.UsageError(hint, ctx) from error
            raise


class HintingGroup(HintingCommand, LazyGroup):
    command_class = HintingCommand
