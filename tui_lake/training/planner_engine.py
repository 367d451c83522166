"""The moving parts of a planner's run, and what it has to show of them."""

from dataclasses import dataclass
from math import log
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from tui_lake.analysis.backups import TOLERANCE, backups_of, goal_first, noise_floor
from tui_lake.analysis.reach import reached_from
from tui_lake.config import Settings
from tui_lake.config.algorithms import Stage
from tui_lake.training.agents import new_table
from tui_lake.training.engine import NEVER, Engine, Snapshot
from tui_lake.training.history import Stages, first, with_room
from tui_lake.training.planner_loop import OUTCOME, SETTLED, UNDER_WAY, Schedule, Work, advance
from tui_lake.worlds.model import Flags, Floats
from tui_lake.worlds.world import World

# An evaluation that cannot settle is given up after about a second, or so many sweeps.
_EVALUATION_WORK, _EVALUATION_SWEEPS = 2 * 10**8, 10_000


@dataclass(frozen=True, eq=False)
class Backup:
    """One backup, for showing."""

    state: int
    stage: Stage
    read: Floats
    """The state values that it looked ahead to."""
    old: float
    old_policy: Floats
    """Each action's probability in this state, before."""


@dataclass(frozen=True, eq=False)
class PlanState:
    """Where a planner stands: in the stage of its latest backup."""

    stages: tuple[Stage, ...]
    stage: Stage
    iteration: int
    sweep: int
    """Within the stage. Both count from 1, and are 0 before the first backup."""
    is_between_stages: bool
    turned: Flags
    history: Stages
    is_settled: bool


class PlannerEngine(Engine):
    history: Stages

    def __init__(self, config: Settings, world: World, history: Stages) -> None:
        super().__init__(config, world)
        model, self.history = world.exact_model, history
        self.stages = config.stages
        self.table, self.visits = new_table(np.zeros(world.shape)), np.zeros(world.shape, np.int64)
        # The book's policy iteration starts anywhere. Random play is sure to find every reward.
        policy = np.full(world.shape, 1 / world.shape[1])
        if self.fixed_policy is not None:
            policy = world.as_seen(self.fixed_policy).copy()
        values, previous = np.zeros((2, world.n_states))
        turned = np.zeros(world.n_states, np.bool_)
        self._work = Work(self.table, values, previous, policy, turned, self.visits, np.zeros(4))
        self._backups = backups_of(model, config.gamma)
        self._schedule = self._plan_backups()

    def _plan_backups(self) -> Schedule:
        config, world, model = self.config, self.world, self.world.exact_model
        order = goal_first(model) if config.order == "goal-first" else np.arange(world.n_states)
        swept = reached_from(model, world.playable | (model.start > 0), np.ones(world.shape, bool))
        # Last come those that only the model tells apart, which the grid cannot show.
        order = np.concatenate([order[(swept & (world.playable == x))[order]] for x in (1, 0)])
        noise = max(noise_floor(model), 1e-250)
        # An improvement tells actions apart to within the tolerance, so needs finer values.
        improves = len(self.stages) > 1
        limits = (noise, TOLERANCE / 1000 if improves else TOLERANCE)
        sweeps = max(_EVALUATION_WORK // model.reward.size, _EVALUATION_SWEEPS) if improves else 1
        return Schedule(
            order,
            np.array([get_args(Stage).index(stage) for stage in self.stages]),
            config.order == "synchronous",
            *(limits if config.tolerance is None else (config.tolerance, 0.0)),
            noise,
            sweeps * len(order),
            config.ties == "random",
        )

    @property
    def end(self) -> tuple[int, int]:
        if self._work.tally[OUTCOME] != UNDER_WAY:
            return NEVER, max(self.position.episodes, 1)
        return NEVER, self.config.iterations * len(self.stages)

    @property
    def progress(self) -> float:
        """Changes shrink geometrically, so it goes by how many digits have settled."""
        by_count, residuals = super().progress, self.residuals
        if by_count == 1 or len(self.stages) > 1 or not len(residuals) or not residuals[-1] > 0:
            return by_count
        shrunk, due = residuals[-1] / residuals[0], self.config.tolerance or TOLERANCE / 10
        return max(by_count, min(log(shrunk) / log(min(due, 0.5)), 0.99))

    @property
    def iterations(self) -> int:
        return self.position.episodes // len(self.stages)

    @property
    def residuals(self) -> Floats:
        """For each iteration, the largest change in its last sweep."""
        return self.history.residual[
            len(self.stages) - 1 : self.position.episodes : len(self.stages)
        ]

    def policy(self) -> Floats:
        return self._work.policy.copy() if "improvement" in self.stages else super().policy()

    def values(self) -> Floats:
        return self._work.values.copy()

    def plan_state(self) -> PlanState:
        at = self.position
        is_between = at.episode_steps == 0
        number = max(at.episodes - is_between, 0)
        length = int(self.history.length[number]) if is_between and at.steps else at.episode_steps
        return PlanState(
            self.stages,
            self.stages[number % len(self.stages)],
            number // len(self.stages) + (at.steps > 0),
            -(-length // len(self._schedule.order)),
            is_between,
            self._work.turned.copy(),
            first(self.history, at.episodes),
            bool(self._work.tally[OUTCOME] == SETTLED),
        )

    def twin(self, history: Stages) -> Self:
        return type(self)(self.config, self.world, history)

    def go(self, until_step: int = NEVER, until_episode: int = NEVER) -> Backup | None:
        self._drive(until_step - 1, until_episode)
        at, work, order = self.position, self._work, self._schedule.order
        if at.steps != until_step - 1:
            return None
        place, stage = at.episode_steps % len(order), self.stages[at.episodes % len(self.stages)]
        state = int(order[place])
        read = work.previous if self._schedule.is_synchronous and place else work.values
        backup = Backup(state, stage, read.copy(), work.values[state], work.policy[state].copy())
        self._drive(until_step, until_episode)
        return backup if self.position.steps == until_step else None

    def _drive(self, until_step: int, until_stage: int) -> None:
        while True:
            at, room = self.position, len(self.history.length)
            counts = at.steps, at.episodes, at.rewards_seen, at.episode_steps
            parts = self._backups, self._schedule, self._work, self.history
            steps, stages, moved, length = advance(
                *parts, counts, until_step, min(until_stage, room)
            )
            self.position = at._replace(
                steps=steps, episodes=stages, rewards_seen=moved, episode_steps=length
            )
            if stages < room or stages >= until_stage:
                return
            self.history = with_room(self.history, 2 * room + 1024)

    def begin_afresh(self) -> None:
        """Under changed settings nothing has settled, and a sweep starts from its first state."""
        self.position = self.position._replace(episode_steps=0)
        self._work.tally[OUTCOME] = UNDER_WAY

    def arrays(self) -> dict[str, NDArray[Any]]:
        work = self._work._asdict()
        kept = {f"plan_{name}": work[name] for name in work.keys() - {"table", "visits"}}
        return {"q_table": self.table.values, "visits": self.visits, **kept}

    def damage_in(self, snapshot: Snapshot) -> str:
        policy = snapshot.arrays["plan_policy"]
        return "" if policy.min() >= 0 and np.allclose(policy.sum(axis=1), 1) else "the policy"
