from importlib import import_module
from pathlib import Path

from tui_lake.cli.commands import DEFAULT_FPS
from tui_lake.cli.options import check_free
from tui_lake.config import Config
from tui_lake.render.run_view import RunView
from tui_lake.storage.places import fresh_path
from tui_lake.sweeps.pools import local_pool
from tui_lake.text import count, duration

_ICES = {"slippery": True, "not-slippery": False}
_FIGURES = ("heatmap", "policy", "reward", "success")


def pipeline(base: Config, skip_animation: bool, out: Path | None, svg: bool, force: bool) -> None:
    folder = out or fresh_path("pipeline", "")
    suffixes = (".png", ".jpg", ".svg") if svg else (".png", ".jpg")
    runs = {ice: folder / f"{ice}.npz" for ice in _ICES}
    figures = {
        ice: {name: [folder / f"{ice}-{name}{suffix}" for suffix in suffixes] for name in _FIGURES}
        for ice in _ICES
    }
    files = [
        path for ice in _ICES for paths in ([runs[ice]], *figures[ice].values()) for path in paths
    ]
    check_free(files, force)

    # Drawing takes longer than training, so other processes do it, and get ready while
    # this one imports Numba.
    with local_pool(2) as pool:
        drawings = [pool.executor.submit(_draw) for _ in range(pool.workers)]

        from tui_lake.analysis.sampling import usual_sample
        from tui_lake.api.running import train
        from tui_lake.cli.output import Printer, title
        from tui_lake.cli.replay import animate
        from tui_lake.render.terminal.scores import describe_sample
        from tui_lake.worlds.episodes import play_one

        printer = Printer()
        for ice, slippery in _ICES.items():
            run = train(base.merge(slippery=slippery))
            run_view = RunView.of(run)
            drawings += [
                pool.executor.submit(_draw, run_view, *job) for job in figures[ice].items()
            ]
            run.save(runs[ice])
            printer.print(
                title(run), f"Trained {count(run.episodes, 'episode')} in {duration(run.seconds)}."
            )
            printer.score(run)
            printer.print(describe_sample(usual_sample(run.world, run.policy, run.config.seed)), "")
            printer.table(run_view)
            printer.print("")
            if not skip_animation:
                animate(play_one(run.world, run.policy, 0), printer, DEFAULT_FPS, window=True)
                printer.print("")
        for drawing in drawings:
            drawing.result()
    printer.print("Wrote:", *(f"  {path}" for path in files))


def _draw(*job: object) -> None:
    """With no job, only load matplotlib."""
    figures = import_module("tui_lake.render.figures")
    if job:
        figures.write_figure(*job)
