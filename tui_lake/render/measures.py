"""What a chart of learning can show. One key goes through these, for runs and sweeps alike."""

from typing import Literal, get_args

import numpy as np

from tui_lake.render.run_view import RunView
from tui_lake.training.history import stretch_means
from tui_lake.worlds.model import Floats

Measure = Literal["score", "reward", "length", "error", "time"]
MEASURES: tuple[Measure, ...] = get_args(Measure)


def title_of(measure: Measure, headline: str) -> str:
    return {
        "score": f"{headline} of the greedy policy",
        "reward": "return while training",
        "length": "episode length while training",
        "error": "distance from the optimal table",
        "time": f"{headline} against computing time",
    }[measure]


def title_for(run: RunView, measure: Measure) -> str:
    """A planner plays no episodes, so those measures make way for its own."""
    if run.plan and measure in ("reward", "length"):
        return "largest change" if measure == "reward" else "arrows changed"
    if run.config.policy and measure == "error":
        return "distance from the policy's exact values"
    return title_of(measure, run.world.headline).replace("greedy policy", run.policy_name)


def next_measure(measure: Measure, by: int = 1) -> Measure:
    return MEASURES[(MEASURES.index(measure) + by) % len(MEASURES)]


def measured(run: RunView, measure: Measure | Literal["epsilon"]) -> Floats:
    """A value for each point of the run's curve; NaN where there is none."""
    if measure in ("score", "time"):
        return np.array([run.headline(point) for point in run.curve])
    if measure == "error":
        return np.array([point.error for point in run.curve])
    ends = [point.episodes for point in run.curve]
    if run.plan:
        record = run.plan.history.residual if measure == "reward" else run.plan.history.new_arrows
        return np.array([record[end - 1] if end else np.nan for end in ends], np.float64)
    if (
        measure == "epsilon" and run.config.epsilon_schedule != "visits"
    ):  # Else each start has its own.
        return np.array([run.history.epsilon[end - 1] if end else np.nan for end in ends])
    return stretch_means(getattr(run.history, measure), ends)
