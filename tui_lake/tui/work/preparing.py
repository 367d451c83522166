"""The slow work before a run can be shown, in stages that the header names and `x` stops."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from tui_lake.analysis.scores import ceiling, optimum
from tui_lake.api import running
from tui_lake.cancelling import meanwhile
from tui_lake.config import Config
from tui_lake.render.run_view import RunView
from tui_lake.storage.opening import load
from tui_lake.storage.recent import RUNS
from tui_lake.storage.recovery import Recovery
from tui_lake.training.curve import is_slow_to_score
from tui_lake.training.run import Run
from tui_lake.tui.recovery.unsaved_work import UnsavedWork
from tui_lake.tui.work.activity import aside, stage


def new_run(draft: Config) -> Run:
    with stage("building the world"):
        return running.new_run(draft)


def prepared(make: Callable[[], Run]) -> Run:
    def work() -> Run:
        run = make()
        if run.world.model:
            solving = meanwhile(partial(optimum, run.world, run.config.gamma))
            with (
                stage("working out the ceiling"),
                solving if is_slow_to_score(run.world) else nullcontext(),
            ):
                ceiling(run.world)
        with stage("scoring"):
            run.prepare()
            RunView.of(run)
        return run

    return aside(work)


def recovered_run(recovery: Recovery, work: UnsavedWork, env: str | None) -> Run | None:
    """The run that an app had when it died. Its pinned runs are pinned again."""
    desk, named = recovery.read(), {"env": env} if env else {}
    runs: dict[Path | None, Run] = {}
    for path in dict.fromkeys(filter(None, (desk.run, *desk.pinned))):
        if not path.exists():
            work.notices.append(f"One of its runs is no longer kept: {path}")
            continue
        runs[path] = prepared(partial(load, path, **named))
        if path.parent != recovery.folder:
            work.copies.note(runs[path], path, is_checkpoint=path.parent == RUNS.path)
    for path in filter(runs.__contains__, desk.pinned):
        work.pin(runs[path])
    return runs.get(desk.run)
