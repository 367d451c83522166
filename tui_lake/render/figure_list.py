"""The figures of a run. `--help` lists them, so this loads neither NumPy nor matplotlib."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tui_lake.render.run_view import RunView


class Listed(NamedTuple):
    drawn_by: str
    """A function in `figures/`."""
    is_had_by: Callable[["RunView"], bool] = lambda run: True
    is_usual: Callable[["RunView"], bool] = lambda run: True
    """Whether it is among those written when none is named."""


FIGURE_LIST = {
    "reward": Listed("curves.reward", lambda run: run.episodes > 0),
    "success": Listed("curves.score", lambda run: run.episodes > 0 or run.plan is not None),
    "heatmap": Listed("heatmap.heatmap"),
    "policy": Listed("policy.policy", lambda run: run.world.grid is not None),
    "values": Listed("curves.values", lambda run: run.has_values, lambda run: False),
    "error": Listed(
        "error", lambda run: run.optimal_table is not None, lambda run: bool(run.config.policy)
    ),
    "residuals": Listed("curves.residuals", lambda run: len(run.residuals) > 0),
}
