"""What a chart of learning can show. One key goes through these, for runs and sweeps alike."""

from typing import Literal, get_args

import numpy as np

from tui_lake.render.run_view import RunView
from tui_lake.training.history import stretch_means
from tui_lake.worlds.model import Floats

Measure = Literal["score", "reward", "length", "error"]
MEASURES: tuple[Measure, ...] = get_args(Measure)


def title_of(measure: Measure, headline: str) -> str:
    return {
        "score": f"{headline} of the greedy policy",
        "reward": "return while training",
        "length": "episode length while training",
        "error": "distance from the optimal table",
    }[measure]


def next_measure(measure: Measure, by: int = 1) -> Measure:
    return MEASURES[(MEASURES.index(measure) + by) % len(MEASURES)]


def measured(run: RunView, measure: Measure | Literal["epsilon"]) -> Floats:
    """A value for each point of the run's curve; NaN where there is none."""
    if measure == "score":
        return np.array([run.headline(point) for point in run.curve])
    if measure == "error":
        return np.array([point.error for point in run.curve])
    ends = [point.episodes for point in run.curve]
    if (
        measure == "epsilon" and run.config.epsilon_schedule != "visits"
    ):  # Else each start has its own.
        return np.array([run.history.epsilon[end - 1] if end else np.nan for end in ends])
    return stretch_means(getattr(run.history, measure), ends)
