"""A run at one moment, copied, so that it can be drawn in another thread or process."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self, cast

from tui_lake.config import SETTINGS, Settings
from tui_lake.rule.learner import Counted
from tui_lake.training.history import CurvePoint, Episodes
from tui_lake.worlds.model import Counts, Flags, Floats
from tui_lake.worlds.world import World

if TYPE_CHECKING:
    from tui_lake.training.planner_engine import PlanState
    from tui_lake.training.run import Run


_QUICK_STATES = 1024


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
    has_values: bool
    state_values: Floats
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
    is_finished: bool
    values: tuple[float, float] | None
    """The policy's discounted value and the optimal one. Left out if they would slow training."""
    first_goal: int | None
    """The episode, counted from 1."""
    branches: tuple[tuple[int, str], ...]
    plan: "PlanState | None"
    counted: Counted | None
    """The learner's own model of the world, if it keeps one."""

    @classmethod
    def of(cls, run: "Run") -> Self:
        from tui_lake.analysis.scores import ceiling, optimum

        world, target = run.world, None
        if world.model:
            best, aim = ceiling(world), optimum(world, run.config.gamma)
            by_success = world.headline == "success"
            target = Target(*(x.success if by_success else x.mean_return for x in (best, aim)))
        values, goalless = None, run.engine.position.goalless
        is_under_way = not run.finished and (run.steps > 0 or run.source == "trained")
        if world.model and not (is_under_way and (world.n_states > _QUICK_STATES or not run.steps)):
            values = (run.score.value or 0.0, run.score.best_value or 0.0)
        return cls(
            run.config,
            world,
            run.method,
            run.q_table.copy(),
            run.has_values,
            _state_values(run),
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
            run.finished,
            values,
            goalless + 1 if run.engine.position.goals and goalless >= 0 else None,
            tuple(each for each in run.branches if each[0] <= run.episodes),
            run.engine.plan_state(),
            run.engine.counted(),
        )

    @property
    def episodes(self) -> int:
        """0 for a planner."""
        return len(self.history.reward)

    @property
    def title(self) -> str:
        return f"{self.world.title} · {self.method}"

    @property
    def quantity(self) -> str:
        """What the table holds."""
        if not self.config.learner.learns_values:
            return "action preference"
        return "Q-value" if self.has_values else "choice"

    @property
    def is_only_a_policy(self) -> bool:
        return self.config.learner.learns_values and not self.has_values

    @property
    def policy_name(self) -> str:
        if self.config.policy:
            return "fixed policy"
        is_its_own = self.is_only_a_policy or "improvement" in self.config.stages
        return "policy" if is_its_own else "greedy policy"

    @property
    def uses_epsilon(self) -> bool:
        return SETTINGS["epsilon"].applies(self.config)

    def values_in(self, table: Floats) -> Floats:
        """What any table makes of each state: its best, or its mean under a fixed policy."""
        values = (table * self.policy).sum(axis=1) if self.config.policy else table.max(axis=1)
        return cast(Floats, values)

    def headline(self, point: CurvePoint) -> float:
        return point.headline(self.world.headline)


def _state_values(run: "Run") -> Floats:
    """An imported policy comes with no values, so it is shown with its exact ones."""
    if run.source == "policy" and not run.steps and run.world.model:
        from tui_lake.analysis.scores import truth_about

        return truth_about(run.world, run.policy, run.config.gamma).values
    return run.engine.values()
