import click

from tui_lake.worlds.catalogue import built_in_kinds


def list_worlds() -> None:
    for kind in built_in_kinds().values():
        if kind.about:
            click.echo(f"{kind.name:16} {kind.about}")
