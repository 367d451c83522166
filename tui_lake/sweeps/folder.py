"""A sweep's folder: its plan, a journal of finished runs, and the CSV files made from that."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout
from pydantic import ValidationError

from tui_lake.errors import InputError, LakeError
from tui_lake.numpy_files import reading
from tui_lake.storage.atomic import write_text, writing
from tui_lake.storage.places import MAX_PLAN_BYTES, SWEEP_PLAN
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.work import CURVE_COLUMNS, LATER_FIGURES, Result
from tui_lake.text import read_bytes

JOURNAL, RESULTS, CURVES = "journal.jsonl", "results.csv", "curves.csv"
_OUTPUTS = (JOURNAL, RESULTS, CURVES, "curves.png", "heatmap.png")


class SweepFolder:
    def __init__(self, path: Path, sweep: Sweep) -> None:
        self.path, self.sweep = path, sweep
        self.errors: dict[int, str] = {}
        self._offsets: dict[int, int] = {}
        """Where each run's line is in the journal. Results stay on disk, so memory stays flat."""
        self._read_up_to = 0

    @classmethod
    def open(cls, path: Path) -> Self:
        with reading(path / SWEEP_PLAN):
            folder = cls(
                path, Sweep.from_json(read_bytes(path / SWEEP_PLAN, MAX_PLAN_BYTES).decode())
            )
        folder.catch_up()
        return folder

    @classmethod
    def create(cls, path: Path, sweep: Sweep, *, force: bool = False) -> Self:
        """A new folder, or the one in which this same sweep was begun."""
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file; a sweep needs a folder.")
        if (path / SWEEP_PLAN).exists() and not force:
            folder = cls.open(path)
            if folder.sweep.digest != sweep.digest:
                raise InputError(
                    f"{path} holds a different sweep. Choose another folder, or add --force."
                )
            folder.sweep = folder.sweep.upgraded()
            return folder
        if len(plan := sweep.to_json()) > MAX_PLAN_BYTES:
            raise InputError(
                "A sweep keeps a copy of its worlds, and these pass the limit of "
                f"{MAX_PLAN_BYTES // 2**20} MB."
            )
        folder = cls(path, sweep)
        with folder.locked():
            for name in _OUTPUTS:
                if (path / name).exists() and not force:
                    raise InputError(
                        f"{path / name} exists. Choose another folder, or add --force."
                    )
                (path / name).unlink(missing_ok=True)
            write_text(path / SWEEP_PLAN, plan)
        return folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path / ".lock", timeout=2):
                yield
        except Timeout as error:
            raise InputError(f"Another sweep is running in {self.path}.") from error
        except OSError as error:
            raise LakeError(f"Cannot write in {self.path}: {error.strerror}.") from error

    @property
    def done(self) -> int:
        return len(self._offsets)

    def remaining(self) -> list[int]:
        """Runs not yet done, seed by seed, so that a partial sweep is a fair one."""
        missing = (
            index
            for index in range(self.sweep.size)
            if index not in self._offsets or index in self.errors
        )
        return sorted(missing, key=lambda index: index % self.sweep.seeds)

    def append(self, lines: Iterable[str]) -> None:
        with (self.path / JOURNAL).open("ab") as journal:
            # The first newline closes off any line that a killed process left unfinished.
            journal.write("".join(f"\n{line}" for line in lines).encode() + b"\n")
        self.catch_up()

    def catch_up(self) -> None:
        """Take in what has been added to the journal, by this process or another."""
        if not (self.path / JOURNAL).exists():
            return
        with (self.path / JOURNAL).open("rb") as journal:
            journal.seek(self._read_up_to)
            while (line := journal.readline()).endswith(b"\n"):
                if (result := _parse(line)) and 0 <= result.index < self.sweep.size:
                    self._offsets[result.index] = self._read_up_to
                    self.errors.pop(result.index, None)
                    if result.error:
                        self.errors[result.index] = result.error
                self._read_up_to += len(line)

    def results(self) -> Iterator[Result]:
        if not self._offsets:
            return
        with (self.path / JOURNAL).open("rb") as journal:
            for index in sorted(self._offsets):
                journal.seek(self._offsets[index])
                yield Result.model_validate_json(journal.readline())

    def write_tables(self) -> None:
        varied = self.sweep.varied
        names = dict.fromkeys(name for result in self.results() for name in result.figures)
        figures = [name for name in names if name not in (*varied, *LATER_FIGURES)]
        with _csv_file(self.path / RESULTS) as results, _csv_file(self.path / CURVES) as curves:
            results.writerow([*varied, "seed", *figures, "diagnoses", "error", *LATER_FIGURES])
            curves.writerow(
                [*varied, "seed", *(f"at_{n}" if n in varied else n for n in CURVE_COLUMNS)]
            )
            for result in self.results():
                variant, seed = self.sweep.job(result.index)
                key = [*map(_inert, variant.labels.values()), seed]
                numbers = [result.figures.get(name) for name in figures]
                later = [result.figures.get(name) for name in LATER_FIGURES]
                codes = _inert(" ".join(result.diagnoses))
                results.writerow([*key, *numbers, codes, _inert(result.error), *later])
                curves.writerows([*key, *point] for point in result.points)


def _parse(line: bytes) -> Result | None:
    try:
        return Result.model_validate_json(line) if line.strip() else None
    except ValidationError:
        return None  # Cut off by a kill; that run is done again.


@contextmanager
def _csv_file(path: Path) -> Iterator[Any]:
    with writing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        yield csv.writer(text)
        text.detach()


def _inert(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    try:
        float(text)
    except ValueError:
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return text
