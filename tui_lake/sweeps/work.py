"""What a worker does: train a batch of runs and report on each."""

from dataclasses import replace
from math import isfinite
from typing import Any

from pydantic import BaseModel, ConfigDict

from tui_lake.analysis.nearness import is_near
from tui_lake.analysis.scores import is_near_optimal, optimum
from tui_lake.config import Config
from tui_lake.training.history import stretch_means
from tui_lake.training.run import Run
from tui_lake.training.starting import new_run
from tui_lake.training.summary import score_figures, training_figures

Job = tuple[int, dict[str, Any]]
"""A run's number and its settings."""

CURVE_COLUMNS = (
    *("episodes", "steps", "success", "mean_return", "training_return"),
    *("training_length", "table_error"),
)
Point = tuple[int, int, float | None, float, float | None, float | None, float | None]
_EarlyPoint = tuple[int, int, float | None, float, float | None]
LATER_FIGURES = ("recent_length", "table_error")
"""Results from tui-lake 0.1.0 lack these, and the last two columns of the curve."""
_MAX_CURVE_POINTS = 100


class Result(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    index: int
    figures: dict[str, int | float | None] = {}
    diagnoses: list[str] = []
    curve: list[Point] | list[_EarlyPoint] = []
    error: str = ""

    @property
    def points(self) -> list[tuple[float | None, ...]]:
        """The curve with every column, whichever version recorded it."""
        return [(*point, None, None)[: len(CURVE_COLUMNS)] for point in self.curve]


def run_batch(jobs: list[Job]) -> list[str]:
    """One line of JSON for each job."""
    lines = []
    for index, given in jobs:
        try:
            result = _run_one(index, Config(**given))
        except Exception as error:  # One bad run must not take the rest with it.
            result = Result(index=index, error=str(error) or type(error).__name__)
        lines.append(result.model_dump_json())
    return lines


def _run_one(index: int, config: Config) -> Result:
    run = new_run(config)
    steps_to_optimal = _train_until_near_optimal(run) if run.world.model else None
    run.advance()
    figures = score_figures(run) | training_figures(run)
    figures |= {"near_optimal": None, "steps_to_optimal": steps_to_optimal}
    if run.world.model:
        best = optimum(run.world, run.config.gamma).value
        figures["near_optimal"] = int(is_near_optimal(figures["value"], best))
    curve, lengths = _curve(run), run.history.length[-100:]
    figures["recent_length"] = float(lengths.mean()) if len(lengths) else None
    figures["table_error"] = curve[-1][-1]
    return Result(
        index=index,
        figures={name: value for name, value in figures.items() if "interval" not in name},
        diagnoses=[diagnosis.code for diagnosis in run.diagnoses],
        curve=curve,
    )


def _train_until_near_optimal(run: Run) -> int | None:
    """The steps until the policy is first within 2% of the optimal value.

    It comes and goes before it stays. So once wide strides have found it, the stretch before is
    gone over again in short ones, which are longer in a large world, where a look takes time.
    """
    world, found = run.world, None
    while not run.finished and found is None:
        run.advance(max(run.steps // 5, world.n_states))
        found = run.steps if is_near(world, run.policy, run.config.gamma) else None
    if found is None:
        return None
    again = replace(run, engine=run.engine.twin(run.engine.history.empty(run.episodes + 1)))
    again.engine.restore(run.origin)
    steps, looked_at = found // 4, -1
    while steps < found:
        again.engine.go(steps)
        before, looked_at = looked_at, int(again.engine.table.changes[0])
        if looked_at != before and is_near(world, again.policy, run.config.gamma):
            return steps
        steps += 1 + steps // (60 if world.n_states <= 100 else 10)
    return found


def _curve(run: Run) -> list[Point]:
    points = run.curve
    points = [*points[: -1 : len(points) // _MAX_CURVE_POINTS + 1], points[-1]]
    ends = [point.episodes for point in points]
    rewards = stretch_means(run.history.reward, ends).tolist()
    lengths = stretch_means(run.history.length, ends).tolist()
    return [
        (
            point.episodes,
            point.steps,
            _known(point.success),
            point.mean_return,
            _known(reward),
            _known(length),
            _known(point.error),
        )
        for point, reward, length in zip(points, rewards, lengths, strict=True)
    ]


def _known(value: float) -> float | None:
    return value if isfinite(value) else None
