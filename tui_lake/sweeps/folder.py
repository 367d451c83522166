"""A sweep's folder: its plan, a journal of finished runs, and the CSV files made from that."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from pydantic import ValidationError

from tui_lake.errors import InputError, LakeError
from tui_lake.numpy_files import reading
from tui_lake.storage.atomic import write_text, writing
from tui_lake.storage.places import MAX_PLAN_BYTES, SWEEP_PLAN
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.results import Result, Results, Row
from tui_lake.text import read_bytes

JOURNAL, RESULTS, CURVES = "journal.jsonl", "results.csv", "curves.csv"
_OUTPUTS = (JOURNAL, RESULTS, CURVES, "curves.png", "heatmap.png", "trends.png")


class SweepFolder(Results):
    """It remembers only where each run's line is in the journal, so memory stays flat."""

    def __init__(self, path: Path, sweep: Sweep) -> None:
        super().__init__(sweep)
        self.path = path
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
                then = {each.name: each.fingerprint for each in folder.sweep.own_learners}
                edits = "".join(
                    f" {each} has been edited since."
                    for each in sweep.own_learners
                    if then.get(each.name, each.fingerprint) != each.fingerprint
                )
                raise InputError(
                    f"{path} holds a different sweep.{edits} Choose another folder, or add --force."
                )
            folder.sweep = replace(sweep, format_version=folder.sweep.format_version).upgraded()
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
                if (result := _parse(line)) and self.sweep.has_run(result.index):
                    self._keep(result, self._read_up_to)
                self._read_up_to += len(line)

    def results(self) -> Iterator[Result]:
        if not self._kept:
            return
        with (self.path / JOURNAL).open("rb") as journal:
            for index in sorted(self._kept):
                journal.seek(self._kept[index])
                yield Result.model_validate_json(journal.readline())

    def write_tables(self) -> None:
        _write_csv(self.path / RESULTS, self.rows())
        _write_csv(self.path / CURVES, self.curve_rows())


def _parse(line: bytes) -> Result | None:
    try:
        return Result.model_validate_json(line) if line.strip() else None
    except ValidationError:
        return None  # Cut off by a kill; that run is done again.


def _write_csv(path: Path, rows: Iterable[Row]) -> None:
    with writing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        table = csv.writer(text)
        for at, row in enumerate(rows):
            if not at:
                table.writerow(row)
            table.writerow([_inert(cell) if type(cell) is str else cell for cell in row.values()])
        text.detach()


@lru_cache
def _inert(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    try:
        float(text)
    except ValueError:
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return text
