import time
from pathlib import Path

from rich.live import Live
from rich.text import Text

from tui_lake import render
from tui_lake.cli.opening import open_file
from tui_lake.cli.output import Printer, note, title
from tui_lake.config import Config
from tui_lake.errors import LakeError
from tui_lake.render.pictures.camera import ansi_frame, write_gif
from tui_lake.text import count, number
from tui_lake.worlds.episodes import Episode, play_one


def replay(
    settings: Config,
    file: Path,
    actions: str | None,
    fps: float,
    window: bool,
    ansi: bool,
    gif: Path | None,
) -> None:
    run = open_file(file, actions, settings, "replay")

    printer, episode = Printer(), play_one(run.world, run.policy, run.config.seed)
    printer.print(title(run))
    if gif:
        frames = write_gif(episode, gif, fps)
        printer.print(f"Wrote {gif} ({count(frames, 'frame')}).")
        if frames <= len(episode.moves):
            note(f"The episode has {len(episode.moves):,} steps; the GIF holds the first ones.")
    if window or not gif:
        animate(episode, printer, fps, window=window, ansi=ansi)


def animate(
    episode: Episode, printer: Printer, fps: float, *, window: bool, ansi: bool = False
) -> None:
    """In the window if one is wanted and can be had, and otherwise in the terminal."""
    try:
        opened = render.window.Window(episode) if window else None
    except LakeError as error:
        note(f"{error} Playing in the terminal.")
        opened = None
    if opened:
        _in_window(episode, opened, fps)
    else:
        _in_terminal(episode, printer, fps, ansi)
    printer.print(
        f"The episode {episode.ending()} after {count(len(episode.moves), 'step')}, with a "
        f"return of {number(episode.total_reward)}."
    )


def _in_window(episode: Episode, window: "render.window.Window", fps: float) -> None:
    try:
        for step in range(len(episode.moves) + 1):
            if not window.is_open:
                return
            window.show(episode, step)
            time.sleep(1 / fps)
        time.sleep(1)
    finally:
        window.close()


def _in_terminal(episode: Episode, printer: Printer, fps: float, ansi: bool) -> None:
    console = printer.console
    grid = episode.world.grid
    rows = (grid.height * (3 if console.is_terminal else 1) if grid else 8) + 3
    width, height = (
        min(console.width, max(60, 8 * grid.width if grid else 0)),
        min(console.height - 3, rows),
    )

    def frame(step: int) -> list[Text]:
        if ansi:
            return ansi_frame(episode, step)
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
