"""A run's figures, under the names that `--json` and a sweep's `results.csv` use."""

from math import isfinite
from typing import Any

from tui_lake.analysis.sampling import Sample
from tui_lake.training.run import Run

EXACT_FIGURES = ("success", "best_success", "mean_return", "best_return", "value", "best_value")


def score_figures(run: Run) -> dict[str, Any]:
    score = run.score
    figures = {name: getattr(score, name) for name in EXACT_FIGURES}
    return figures | {"max_steps": run.world.max_steps} | sample_figures(score.sample)


def training_figures(run: Run) -> dict[str, Any]:
    figures = {
        name: getattr(run, name) for name in ("episodes", "steps", "seconds", "recent_return")
    }
    figures["backups"] = run.engine.backups
    if run.config.plans:  # It takes no steps in the world.
        residual = float(run.residuals[-1]) if run.iterations else None
        figures |= {"episodes": 0, "steps": 0, "iterations": run.iterations, "residual": residual}
    if run.config.policy and run.world.model:
        figures["value_error"] = run.latest_point.error
    return figures


def sample_figures(sample: Sample | None) -> dict[str, Any]:
    if sample is None:
        return {}
    bounded = isfinite(sample.return_interval[0])
    return {
        "sampled_episodes": sample.episodes,
        "sampled_success": sample.success,
        "sampled_success_interval": sample.success_interval,
        "sampled_return": sample.mean_return,
        "sampled_return_interval": sample.return_interval if bounded else None,
    }
