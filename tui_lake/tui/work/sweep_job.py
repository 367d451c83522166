"""A sweep as the app sees it: the `sweep` command in a process of its own, and its folder."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import NamedTuple, Self

from tui_lake.config import Config
from tui_lake.storage.places import SAVED_TABLES
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.plan import DEFAULT_SEEDS, Sweep, parse_vary
from tui_lake.sweeps.ranking import Ranking, rank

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
        self._errors = TemporaryFile()  # noqa: SIM115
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
        job = cls(SweepFolder.create(SAVED_TABLES / f"sweep-{sweep.digest}", sweep), str(base.env))
        job.start()
        return job

    @classmethod
    def reopen(cls, path: Path) -> Self:
        folder = SweepFolder.open(path)
        folder.sweep = folder.sweep.made_ready(None)
        return cls(folder)

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        if self.is_running or not self.folder.remaining():
            return
        self._errors.seek(0)
        self._errors.truncate()
        env = self.named_env or str(self.folder.sweep.variants[0].config.env)
        command = ["sweep", "--resume", str(self.folder.path), "--env", env]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tui_lake.tui.work.tethered", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=self._errors,
        )
        self._began = (monotonic(), self.folder.done)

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
        if not trouble and self._process and self._process.returncode in (1, 2):
            self._errors.seek(0)
            trouble = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Progress(folder.done, running, left, ranking, trouble)
