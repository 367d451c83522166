import click


@click.command("worlds")
def command() -> None:
    """List the built-in worlds, for --env."""
    from tui_lake.worlds.catalogue import built_in_kinds

    for kind in built_in_kinds().values():
        if kind.about:
            click.echo(f"{kind.name:17}{kind.about}")
