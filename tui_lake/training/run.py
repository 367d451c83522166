"""A run: it advances by any number of steps, with the same result however it is sliced."""

from dataclasses import dataclass, field
from math import inf, nan
from time import perf_counter
from typing import Any, Literal

import numpy as np

from tui_lake.analysis.diagnoses import Diagnosis, Evidence, diagnose
from tui_lake.analysis.evaluation import table_error
from tui_lake.analysis.reach import reachable
from tui_lake.analysis.sampling import Sample, quick_sample, usual_sample
from tui_lake.analysis.scores import Score, ceiling, course_of, exact_score, optimum, truth_about
from tui_lake.config import Settings
from tui_lake.config.algorithms import PLANNERS
from tui_lake.text import count
from tui_lake.training.curve import is_slow_to_score, next_point, next_stage_point, steps_to_spare
from tui_lake.training.engine import NEVER, Engine, Snapshot
from tui_lake.training.history import CurvePoint, Episodes, first
from tui_lake.training.loop import Report
from tui_lake.training.planner_engine import Backup, PlannerEngine
from tui_lake.worlds.model import Counts, Flags, Floats
from tui_lake.worlds.world import World

Source = Literal["trained", "imported", "policy", "value-iteration", "policy-iteration"]

_ESTIMATED = (
    "The plan is for a model estimated by stepping the real environment from random points of each "
    "bin, so it may not be the best there is. The score is from real episodes."
)


@dataclass(eq=False)
class Run:
    """One agent in one world."""

    engine: Engine
    origin: Snapshot
    """The earliest moment from which these settings alone lead to the present."""
    source: Source = "trained"
    """Where the starting table came from."""
    curve_points: list[CurvePoint] = field(default_factory=list)
    seconds: float = 0.0
    solver_residuals: Floats = field(default_factory=lambda: np.zeros(0))
    """If `solve` made the starting table: its largest change at each iteration."""
    notes: list[str] = field(default_factory=list)
    """What was assumed or set aside in making this run."""
    ice_is_assumed: bool = False
    course_recipe: dict[str, Any] = field(default_factory=dict)
    """How an imported table was trained and graded, as its Hugging Face course file said."""
    branches: tuple[tuple[int, str], ...] = ()
    """For each change of settings on the way: after how many episodes, and what changed."""
    stored_sample: tuple[tuple[World, bytes, int], Sample] | None = None
    """Where the environment is not to hand: a file's score, with its world, policy and seed."""
    _scored: tuple[bytes, Score] | None = None
    _sampled: tuple[tuple[bytes, float], Sample] | None = None
    _followed: dict[bytes, tuple[float, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.is_estimated and _ESTIMATED not in self.notes:
            self.notes.append(_ESTIMATED)

    def __repr__(self) -> str:
        return f"<Run {self.world.title} · {self.method} · {count(*self.length)}>"

    @property
    def config(self) -> Settings:
        """Every setting, worked out. `config.request` is what was asked for."""
        return self.engine.config

    @property
    def world(self) -> World:
        return self.engine.world

    @property
    def q_table(self) -> Floats:
        """States x actions, read-only. A policy method's table holds action preferences."""
        table = self.engine.table.values.view()
        table.flags.writeable = False
        return table

    @property
    def values(self) -> Floats:
        """V by state: the value of its best action, or its mean under a policy that is fixed."""
        return self.engine.values()

    @property
    def visits(self) -> Counts:
        return self.engine.visits

    @property
    def steps(self) -> int:
        """For a planner, backups."""
        return self.engine.position.steps

    @property
    def episodes(self) -> int:
        """For a planner, sweeps; or evaluations and improvements."""
        return self.engine.position.episodes

    @property
    def history(self) -> Episodes:
        """Empty for a planner, which plays no episodes."""
        return Episodes.empty(0) if self.config.plans else first(self.engine.history, self.episodes)

    @property
    def residuals(self) -> Floats:
        """A planner's largest change at each iteration."""
        engine = self.engine
        return engine.residuals if isinstance(engine, PlannerEngine) else self.solver_residuals

    @property
    def iterations(self) -> int:
        return len(self.residuals)

    @property
    def length(self) -> tuple[int, str]:
        return (self.iterations, "iteration") if self.config.plans else (self.episodes, "episode")

    @property
    def recent_return(self) -> float | None:
        recent = self.history.reward[-100:]
        return float(recent.mean(dtype=np.float64)) if len(recent) else None

    @property
    def policy(self) -> Floats:
        """Each action's probability in each state, acting greedily or as it was fixed."""
        return self.world.as_seen(self.engine.policy())

    @property
    def method(self) -> str:
        if self.steps or self.source == "trained":
            return self.config.method
        if self.source in ("imported", "policy"):
            return "imported table" if self.source == "imported" else "imported policy"
        return PLANNERS[self.source].title + " on an estimated model" * self.is_estimated

    @property
    def is_estimated(self) -> bool:
        """Whether the table is a planner's, from a model that was only estimated."""
        return self.source in PLANNERS and not self.steps and self.world.plans_on_estimates

    @property
    def known(self) -> Flags:
        """For each state, whether its row holds anything but a starting value."""
        visited = np.asarray(self.visits.any(axis=1))
        if self.source in ("imported", "policy"):
            return visited | self.q_table.any(axis=1)
        return visited if self.source == "trained" else self.world.playable

    @property
    def has_values(self) -> bool:
        """Whether the table holds values, as opposed to preferences or only a policy."""
        return self.config.learner.learns_values and (self.source != "policy" or self.steps > 0)

    @property
    def optimal_table(self) -> Floats | None:
        """What the table would hold if learning were perfect."""
        if self.world.model is None or not self.has_values:
            return None
        world, gamma = self.world, self.config.gamma
        aim = (
            truth_about(world, self.policy, gamma) if self.config.policy else optimum(world, gamma)
        )
        return aim.q_table - self.engine.potential[:, None]

    @property
    def progress(self) -> float:
        return self.engine.progress

    @property
    def finished(self) -> bool:
        return self.progress == 1

    @property
    def score(self) -> Score:
        policy = self.policy
        if self.world.model is None:
            return Score(sample=self._sample(policy))
        key = policy.tobytes()
        if self._scored is None or self._scored[0] != key:
            self._scored = (key, exact_score(self.world, policy, self.config.gamma))
        return self._scored[1]

    @property
    def curve(self) -> list[CurvePoint]:
        """The recorded points, ending with the present. That one agrees with `score`."""
        earlier = [point for point in self.curve_points if point.steps < self.steps]
        return [*earlier, self._measure()]

    @property
    def latest_point(self) -> CurvePoint:
        """The curve's last point; or the last one recorded, if a new one would mean a wait."""
        is_slow = is_slow_to_score(self.world) and self.policy.tobytes() not in self._followed
        return self.curve_points[-1] if is_slow and self.curve_points else self._measure()

    @property
    def diagnoses(self) -> list[Diagnosis]:
        """Why the run is short of the ceiling. A good run has none."""
        position, plan = self.engine.position, self.engine.plan_state()
        evidence = Evidence(
            self.config,
            self.world,
            self.world.as_seen(
                self.q_table + self.engine.potential[:, None] * bool(self.config.policy)
            ),
            self.policy,
            self.world.as_seen(self.visits),
            position.steps,
            position.episodes,
            position.goals,
            float(self.history.epsilon[-1]) if len(self.history.epsilon) else self.config.epsilon,
            self.finished,
            self.steps == self.origin.position.steps,
            "trained" if self.steps else self.source,
            self.course_recipe.get("gamma"),
            self.finished and plan is not None and not plan.is_settled,
        )
        return diagnose(evidence) if self.world.model else []

    def prepare(self) -> None:
        """Compile the loop and solve the world, so that neither counts as training time."""
        self.engine.go(self.steps)
        if self.world.model:
            ceiling(self.world)
        if not self.curve_points:
            self.curve_points.append(self._measure())

    def advance(self, steps: int = NEVER, episodes: int = NEVER) -> Report | Backup | None:
        """Train for so many more steps or episodes, or until the run is finished."""
        if not self.curve_points:
            self.prepare()
        report, engine = None, self.engine
        last_step, last_episode = self.steps + steps, self.episodes + episodes
        while self.steps < last_step and self.episodes < last_episode and not self.finished:
            due, began = self.next_curve_point(), perf_counter()
            report = engine.go(*map(min, (last_step, last_episode), due, engine.end))
            self.seconds += perf_counter() - began
            if self.steps == due[0] or self.episodes == due[1]:
                self.curve_points.append(self._measure())
        return report

    def next_curve_point(self) -> tuple[int, int]:
        """The step or the episode, whichever comes first, at which the curve gets a point."""
        if self.config.plans:
            return NEVER, next_stage_point(self.episodes, self.world)
        if every := self.config.score_every:
            return NEVER, (self.episodes // every + 1) * every
        if steps := self.config.steps:
            return next_point(self.steps, steps, self.world, in_steps=True), NEVER
        return NEVER, next_point(self.episodes, self.config.episodes, self.world, in_steps=False)

    def _sample(self, policy: Floats) -> Sample:
        """The one that `eval` draws; or its first episodes, while there is training to do."""
        stored = self.stored_sample
        if stored and stored[0] == (self.world, policy.tobytes(), self.config.seed):
            return stored[1]
        is_final = self.finished or (self.source != "trained" and not self.steps)
        spare = inf if is_final else steps_to_spare(self.config, self.steps, self.episodes)
        key, asked = (policy.tobytes(), spare), (self.world, policy, self.config.seed)
        if self._sampled is None or self._sampled[0] != key:
            self._sampled = (key, usual_sample(*asked) if is_final else quick_sample(*asked, spare))
        return self._sampled[1]

    def _measure(self) -> CurvePoint:
        world, policy, now = self.world, self.policy, (self.episodes, self.steps)
        if world.model is None:
            sample = self._sample(policy)
            success = nan if sample.success is None else sample.success
            of_success = sample.success_interval if world.headline == "success" else None
            band = of_success or sample.return_interval
            return CurvePoint(*now, success, sample.mean_return, nan, *band, self.engine.backups)

        key = policy.tobytes()  # Late in a run, the policy flips between a few variants.
        if key not in self._followed:
            if len(self._followed) * len(key) > 2**20:
                self._followed.clear()
            course = course_of(world, policy)
            self._followed[key] = (course.success if world.has_goal else nan, course.mean_return)
        return CurvePoint(*now, *self._followed[key], self._error(), backups=self.engine.backups)

    def _error(self) -> float:
        if self.config.policy:
            truth = truth_about(self.world, self.policy, self.config.gamma)
            values = self.world.as_seen(self.engine.values() + self.engine.potential)
            return table_error(values[:, None], truth.values[:, None], truth.met)
        optimal, table = self.optimal_table, self.engine.table.values
        return nan if optimal is None else table_error(table, optimal, reachable(self.world))
