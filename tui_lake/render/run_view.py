"""A run at one moment, copied, so that it can be drawn in another thread or process."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tui_lake.config import SETTINGS, Settings
from tui_lake.training.history import CurvePoint, Episodes
from tui_lake.worlds.model import Counts, Flags, Floats
from tui_lake.worlds.world import World

if TYPE_CHECKING:
    from tui_lake.training.run import Run


class Target(NamedTuple):
    """What the headline score is measured against."""

    ceiling: float
    optimal: float
    """The score of the policy that is optimal at this gamma, which a learner aims for."""


@dataclass(frozen=True, eq=False)
class RunView:
    config: Settings
    world: World
    method: str
    table: Floats
    policy: Floats
    visits: Counts
    known: Flags
    optimal_table: Floats | None
    potential: Floats
    target: Target | None
    curve: list[CurvePoint]
    history: Episodes
    """Not copied: what a run has recorded never changes."""
    residuals: Floats
    steps: int
    seconds: float

    @classmethod
    def of(cls, run: "Run") -> Self:
        from tui_lake.analysis.scores import ceiling, optimum

        world, target = run.world, None
        if world.model:
            best, aim = ceiling(world), optimum(world, run.config.gamma)
            by_success = world.headline == "success"
            target = Target(*(x.success if by_success else x.mean_return for x in (best, aim)))
        return cls(
            run.config,
            world,
            run.method,
            run.q_table.copy(),
            run.policy,
            run.visits.copy(),
            run.known,
            run.optimal_table,
            run.engine.potential,
            target,
            run.curve,
            run.history,
            run.residuals,
            run.steps,
            run.seconds,
        )

    @property
    def episodes(self) -> int:
        return len(self.history.reward)

    @property
    def title(self) -> str:
        return f"{self.world.title} · {self.method}"

    @property
    def quantity(self) -> str:
        """What the table holds."""
        return "Q-value" if self.config.learner.learns_values else "action preference"

    @property
    def uses_epsilon(self) -> bool:
        return SETTINGS["epsilon"].applies(self.config)

    def headline(self, point: CurvePoint) -> float:
        return point.success if self.world.headline == "success" else point.mean_return


def binned(values: NDArray[Any], bins: int) -> tuple[Floats, Floats]:
    """The middles and the means of at most so many equal stretches."""
    stride = len(values) // 200_000 + 1  # A sample is as good, and keeps long runs quick.
    sample = values[::stride]
    if not len(sample):
        return np.zeros(0), np.zeros(0)
    edges = np.linspace(0, len(sample), min(bins, len(sample)) + 1).astype(np.int64)
    means = np.add.reduceat(sample, edges[:-1], dtype=np.float64) / np.diff(edges)
    return stride * (edges[:-1] + edges[1:]) / 2, means
