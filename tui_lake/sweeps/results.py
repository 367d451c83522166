"""What a sweep's runs came to: one record each, and the tables made from them."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from tui_lake.sweeps.plan import Sweep

CURVE_COLUMNS = (
    *("episodes", "steps", "success", "mean_return", "training_return"),
    *("training_length", "table_error", "iterations", "backups", "ms"),
)
LATER_FIGURES = (
    *("backups", "iterations", "residual", "episodes_to_optimal", "backups_to_optimal"),
    *("mean_error", "recent_length", "table_error"),
)
"""Results from tui-lake 0.1.0 lack these, and all but five columns of the curve."""

Figures = dict[str, int | float | None]
Point = Annotated[tuple[int | float | None, ...], Field(min_length=5)]
Row = dict[str, Any]


class Result(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    index: int
    figures: Figures = {}
    diagnoses: list[str] = []
    curve: list[Point] = []
    """All but the last of `CURVE_COLUMNS`."""
    error: str = ""

    @property
    def points(self) -> list[tuple[float | None, ...]]:
        """The curve with every column. A run's time is shared out evenly among its backups."""
        width = len(CURVE_COLUMNS) - 1
        points = [(*point, *[None] * width)[:width] for point in self.curve]
        work = [point[-1] or point[1] or 0 for point in points]
        each = 1000 * (self.figures.get("seconds") or 0) / max([1, *work])
        return [(*point, round(each * done, 6)) for point, done in zip(points, work, strict=True)]


class Results:
    """Kept in memory. A `SweepFolder` keeps them on disk instead."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.errors: dict[int, str] = {}
        self._kept: dict[int, Any] = {}

    @property
    def done(self) -> int:
        return len(self._kept)

    def remaining(self) -> list[int]:
        """Runs not yet done, seed by seed, so that a partial sweep is a fair one."""
        missing = (at for at in self.sweep.indices() if at not in self._kept or at in self.errors)
        return sorted(missing, key=lambda index: index % self.sweep.seeds)

    def append(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._keep(Result.model_validate_json(line), line)

    def _keep(self, result: Result, where: object) -> None:
        self._kept[result.index] = where
        self.errors.pop(result.index, None)
        if result.error:
            self.errors[result.index] = result.error

    def results(self) -> Iterator[Result]:
        return (Result.model_validate_json(self._kept[index]) for index in sorted(self._kept))

    def rows(self) -> Iterator[Row]:
        """One for each run, all with the same names. Varied settings are given by their labels."""
        names = dict.fromkeys(name for result in self.results() for name in result.figures)
        shown = [name for name in names if name not in self.sweep.varied]
        always = LATER_FIGURES[-2:]
        first = [name for name in shown if name not in LATER_FIGURES]
        later = [name for name in LATER_FIGURES if name in (*shown, *always)]
        for result in self.results():
            yield (
                self._key(result)
                | {name: result.figures.get(name) for name in first}
                | {"diagnoses": " ".join(result.diagnoses), "error": result.error}
                | {name: result.figures.get(name) for name in later}
            )

    def curve_rows(self) -> Iterator[Row]:
        """One for each point of each run's curve."""
        names = [f"at_{name}" if name in self.sweep.varied else name for name in CURVE_COLUMNS]
        for result in self.results():
            key = self._key(result)
            yield from (key | dict(zip(names, point, strict=True)) for point in result.points)

    def _key(self, result: Result) -> Row:
        variant, seed = self.sweep.job(result.index)
        return {**variant.labels, "seed": seed}
