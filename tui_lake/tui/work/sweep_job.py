"""A sweep as the app sees it: its folder, and a process of its own that fills it."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import NamedTuple, Self

from tui_lake.api import sweeping
from tui_lake.config import Config
from tui_lake.config.own_learners import was_named
from tui_lake.errors import InputError
from tui_lake.sweeps.asking import DEFAULT_SEEDS, parse_vary
from tui_lake.sweeps.execute import warm_up
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.ranking import Ranking, rank, usual_measure
from tui_lake.sweeps.trends import dimensions
from tui_lake.sweeps.variants import Variant

_END_SECONDS = 0.5


class Progress(NamedTuple):
    done: int
    running: bool
    seconds_left: float | None
    ranking: Ranking
    trouble: str


class SweepJob:
    def __init__(self, folder: SweepFolder, named_env: str | None = None) -> None:
        self.folder, self.named_env = folder, named_env
        self._process: subprocess.Popen[bytes] | None = None
        self.dimensions = dimensions(folder.sweep)
        self.only_plans = all(variant.plans for variant in folder.sweep.variants)
        self._stand_ins = _stand_ins(folder.sweep, self.only_plans)
        self._answer = TemporaryFile()  # noqa: SIM115
        self._began = (0.0, 0)
        self._rankings: dict[str, tuple[int, Ranking]] = {}
        """By measure, each with the number of runs that were done when it was made."""
        self._rank_again_at = 0.0

    @classmethod
    def begin(cls, base: Config, text: str) -> Self:
        """From text such as `alpha=0.1,0.5 seeds=20`."""
        vary = parse_vary(text.replace(", ", ",").split())
        seeds = ",".join(vary.pop("seeds", [str(DEFAULT_SEEDS)]))
        sweep = Sweep.over(base.without("seed"), vary, int(seeds[:12]) if seeds.isdecimal() else 0)
        if sweep.own_learners:  # A rule that does not compile is refused here, with no folder.
            warm_up(sweep)
        job = cls(sweeping.begin(sweep), str(base.env))
        job.start()
        return job

    @classmethod
    def reopen(cls, path: Path) -> Self:
        return cls(sweeping.reopen(path))

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        if self.is_running or not self.folder.remaining():
            return
        plan = self.folder.sweep
        learners = [each.name for each in plan.own_learners if was_named(each.name)]
        sweeping.name_learners(self.folder, learners)
        sweeping.check_learners(self.folder)
        self._answer.seek(0)
        self._answer.truncate()
        arguments = [str(self.folder.path), self.named_env or str(plan.variants[0].config.env)]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tui_lake.tui.work.sweep_process", *arguments, *learners],
            stdin=subprocess.PIPE,
            stdout=self._answer,
            stderr=subprocess.DEVNULL,
        )
        self._began = (monotonic(), self.folder.done)

    def request_for(self, variant: Variant, seed: int) -> Config:
        """For one of its runs. A user's learner goes by its name, if that still means the same."""
        request = variant.config if variant.plans else variant.config.merge(seed=seed)
        if (own := variant.own_learner) is None:
            return request
        if not was_named(own.name):
            raise InputError(
                f"Opening a folder never runs code. Type {own} in the algorithm row first."
            )
        sweeping.name_learners(self.folder, [own.name])
        return request.merge(algorithm=own.name)

    def cancel(self) -> None:
        """Finished runs stay in the folder."""
        if self._process:
            self._process.terminate()

    def end(self) -> None:
        self.cancel()
        if self._process:
            try:
                self._process.wait(_END_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.kill()

    def progress(self, measure: str) -> Progress:
        running, folder = self.is_running, self.folder
        folder.catch_up()
        measure = self._stand_ins.get(measure, measure)
        is_due = not running or monotonic() >= self._rank_again_at
        ranked, ranking = self._rankings.get(measure, (0, None))
        if ranking is None or (folder.done != ranked and is_due):
            began, ranking = monotonic(), rank(folder, measure)
            self._rankings[measure] = (folder.done, ranking)
            self._rank_again_at = monotonic() + 4 * (monotonic() - began)

        left = None
        if running and (new := folder.done - self._began[1]):
            left = (monotonic() - self._began[0]) / new * (folder.sweep.size - folder.done)
        trouble = next((f"A run failed: {error}" for error in folder.errors.values()), "")
        if not trouble and not running:
            self._answer.seek(0)
            trouble = self._answer.read().decode(errors="replace")
        return Progress(folder.done, running, left, ranking, trouble)


def _stand_ins(sweep: Sweep, only_plans: bool) -> dict[str, str]:
    """Measures that say nothing about this sweep make way for ones that do."""
    stand_ins = {"reward": "iterations", "length": "backups"} if only_plans else {}
    if usual_measure(sweep) == "error":
        stand_ins |= {"score": "error", "error": "error" if only_plans else "mean_error"}
    return stand_ins
