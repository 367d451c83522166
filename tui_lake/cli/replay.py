import time
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_lake import render
from tui_lake.cli.opening import open_file
from tui_lake.cli.options import (
    PATH,
    Asked,
    check_free,
    file_argument,
    force_option,
    with_settings,
)
from tui_lake.errors import InputError, LakeError
from tui_lake.text import count, number

if TYPE_CHECKING:
    from tui_lake.cli.output import Printer
    from tui_lake.worlds.episodes import Episode

DEFAULT_FPS = 2.5


@click.command("replay")
@file_argument
@click.option(
    "--fps",
    type=click.FloatRange(0.01, 100_000),
    default=DEFAULT_FPS,
    show_default=True,
    help="Frames a second.",
)
@click.option("--window", is_flag=True, help="Play in Gymnasium's pygame window.")
@click.option("--gif", type=PATH, help="Write a GIF instead of playing.")
@force_option
@with_settings
def command(
    file: Path, settings: Asked, fps: float, window: bool, gif: Path | None, force: bool
) -> None:
    """Play one greedy episode in the real environment. --seed chooses which."""
    if isnan(fps):
        raise InputError("--fps must be a number.")
    check_free([gif] if gif else [], force)
    run = open_file(file, settings, "replay")

    from tui_lake.cli.output import Printer, note, title
    from tui_lake.render.pictures.camera import write_gif
    from tui_lake.worlds.episodes import play_one

    printer, episode = Printer(), play_one(run.world, run.policy, run.config.seed)
    printer.print(title(run))
    if gif:
        frames = write_gif(episode, gif, fps)
        printer.print(f"Wrote {gif} ({count(frames, 'frame')}).")
        if frames <= len(episode.moves):
            note(f"The episode has {len(episode.moves):,} steps; the GIF holds the first ones.")
    if window or not gif:
        animate(episode, printer, fps, window=window)


def animate(episode: "Episode", printer: "Printer", fps: float, *, window: bool) -> None:
    """In the window if one is wanted and can be had, and otherwise in the terminal."""
    from tui_lake.cli.output import note

    try:
        opened = render.window.Window(episode) if window else None
    except LakeError as error:
        note(f"{error} Playing in the terminal.")
        opened = None
    if opened:
        _in_window(episode, opened, fps)
    else:
        _in_terminal(episode, printer, fps)
    printer.print(
        f"The episode {episode.ending()} after {count(len(episode.moves), 'step')}, with a "
        f"return of {number(episode.total_reward)}."
    )


def _in_window(episode: "Episode", window: "render.window.Window", fps: float) -> None:
    try:
        for step in range(len(episode.moves) + 1):
            if not window.is_open:
                return
            window.show(episode, step)
            time.sleep(1 / fps)
        time.sleep(1)
    finally:
        window.close()


def _in_terminal(episode: "Episode", printer: "Printer", fps: float) -> None:
    from rich.live import Live
    from rich.text import Text

    console = printer.console
    width, height = console.width, min(console.height - 2, 22)

    def frame(step: int) -> list[Text]:
        return render.replay.frame(episode, step, printer.look, width, height)

    steps = range(len(episode.moves) + 1)
    if not console.is_terminal:  # Nobody is watching: write the frames out without waiting.
        for step in steps:
            printer.print(*frame(step), "")
        return
    with Live(console=console, auto_refresh=False) as live:
        for step in steps:
            live.update(Text("\n").join(map(printer.plain, frame(step))), refresh=True)
            time.sleep(1 / fps)
