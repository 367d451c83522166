"""The moving parts of a learner's run: agent, memory and world, around the compiled loop."""

from functools import cached_property, lru_cache
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from tui_lake.compiling import record
from tui_lake.config import Settings
from tui_lake.config.defaults import largest_return
from tui_lake.rule.agent import Agent
from tui_lake.rule.exploration import epsilon_in
from tui_lake.rule.learner import Counted, Learner
from tui_lake.rule.memory import Layout, Sizes
from tui_lake.training import dynamics, hidden, live
from tui_lake.training.agents import new_agent, new_memory, new_rng
from tui_lake.training.engine import NEVER, Engine, Snapshot
from tui_lake.training.history import Episodes, with_room
from tui_lake.training.loop import BETWEEN_EPISODES, Loop, Position, Report, Rules, loop_for
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World

_LIVE_OUTCOMES = 32


class LearnerEngine(Engine):
    history: Episodes

    def __init__(
        self,
        config: Settings,
        world: World,
        values: Floats,
        history: Episodes,
        *,
        stepped: bool = False,
    ) -> None:
        """A world with no model is always `stepped`."""
        super().__init__(config, world)
        model = None if stepped else world.model
        self.history, self.stepped = history, model is None
        self.agent = new_agent(config, values)
        self.table, self.visits = self.agent.table, self.agent.visits
        self.learner = cast(Learner, config.learner)
        outcomes = model.reward.shape[2] if model else _LIVE_OUTCOMES
        most = largest_return(vars(config), world.scale)
        self.layout, self._kept = self._set_aside(
            Sizes(*world.shape, world.max_steps, outcomes, self.agent.q, most)
        )
        self.memory = record(**self._kept)
        goals = np.zeros(world.n_states, np.bool_) if world.goals is None else world.goals
        self._rules = Rules(world.max_steps, goals, bool(self.potential.any()), self.potential)
        self._dynamics = live if model is None else dynamics if world.seen_as is None else hidden
        self._sampler = _sampler_for(world) if model else None
        self._live = None if model else live.LiveWorld(world.recipe, config.seed)

    def _set_aside(self, sizes: Sizes) -> tuple[Layout, dict[str, NDArray[Any]]]:
        layout = self.learner.memory(sizes)
        return layout, new_memory(layout)

    @property
    def end(self) -> tuple[int, int]:
        return self.config.steps or NEVER, self.config.episodes

    @property
    def backups(self) -> int:
        return int(self.learner.backups(self.agent, self.memory, self.position.steps))

    def counted(self) -> Counted | None:
        find = self.learner.counted
        return Counted._make(map(np.copy, find(self.memory))) if find else None

    def highlighted(self) -> list[int]:
        return [int(state) for state in self.learner.highlight(self.memory)]

    def twin(self, history: Episodes) -> Self:
        return type(self)(self.config, self.world, self.agent.q, history, stepped=self.stepped)

    def go(self, until_step: int = NEVER, until_episode: int = NEVER) -> Report:
        return self._drive(self._loop, until_step, until_episode)

    @cached_property
    def _loop(self) -> Loop:
        """Numba looks at the arguments' types in each call, which takes as long as 700 steps.

        An engine's never change. So after one call, go straight to the code that it came to.
        """
        loop: Any = loop_for(self.learner, self._dynamics)
        loop(*self._parts(), Position(), 0, 0)
        versions = getattr(loop, "signatures", [])
        return cast(Loop, loop.get_overload(versions[0]) if len(versions) == 1 else loop)

    def _parts(self) -> tuple[Agent, Any, Any, Rules, Episodes]:
        world = self._live.line if self._live else self._sampler
        return self.agent, self.memory, world, self._rules, self.history

    def _drive(self, loop: Loop, until_step: int, until_episode: int) -> Report:
        while True:
            room = len(self.history.reward)
            self.position, report = loop(
                *self._parts(), self.position, until_step, min(until_episode, room)
            )
            if self._live:
                self._live.raise_failure()
            if self.position.steps >= until_step or self.position.episodes >= until_episode:
                return report
            if self.position.episodes >= room:
                # Room takes no memory until it is written to, and copying does.
                larger = min(8 * room, self.config.episodes or 0)
                self.history = with_room(self.history, max(larger, 2 * room, 1024))

    def begin_episode(self, seed: int) -> int:
        """Put the agent on a start with fresh luck, for a person to steer. Returns that start."""
        self.abandon_episode()
        self.agent.rng[:] = new_rng(seed)
        if self.world.model and not self.stepped:
            state = np.random.default_rng(seed).choice(
                self.world.n_states, p=self.world.model.start
            )
        else:
            self._live = live.LiveWorld(self.world.recipe, self.config.seed, seeding=seed)
            state = live.reset(self._live.line, self.agent.rng)
            self._live.raise_failure()
        seen = int(self.world.as_seen(np.arange(self.world.n_states))[state])
        epsilon = float(epsilon_in(self.agent, seen))
        self.position = self.position._replace(state=int(state), episode_epsilon=epsilon)
        return seen

    def force(self, action: int) -> Report:
        """Take one step with this action in place of the agent's own choice."""
        self.position = self.position._replace(action=action)
        return self.go(self.position.steps + 1)

    def abandon_episode(self) -> None:
        self.position = self.position._replace(
            state=BETWEEN_EPISODES, episode_steps=0, episode_reward=0.0
        )
        for name, declared in self.layout.items():
            if declared.per_episode:
                self._kept[name][...] = 0

    def snapshot(self) -> Snapshot:
        snapshot = super().snapshot()
        if self._live is None:
            return snapshot
        log = np.array([self._live.seeding, *self._live.log], np.int64)
        return snapshot._replace(arrays={**snapshot.arrays, "env_log": log})

    def restore(self, snapshot: Snapshot) -> None:
        super().restore(snapshot)
        self.agent.state_visits[:] = self.visits.sum(axis=1)
        if self._live:
            seeding, *log = snapshot.arrays["env_log"].tolist()
            self._live = live.LiveWorld(self.world.recipe, self.config.seed, seeding, log)
            if self.position.state not in (BETWEEN_EPISODES, self._live.state):
                self.abandon_episode()  # It has randomness of its own, and is not where it was.

    def arrays(self) -> dict[str, NDArray[Any]]:
        agent = self.agent
        return {
            "q_table": agent.table.values,
            "visits": agent.visits,
            "alpha": agent.alpha,
            "epsilon": agent.epsilon,
            "dice": agent.rng,
            **{f"memory_{name}": array for name, array in self._kept.items()},
        }

    def damage_in(self, snapshot: Snapshot) -> str:
        (n_states, n_actions), at, arrays = self.world.shape, snapshot.position, snapshot.arrays
        if not (BETWEEN_EPISODES <= at.state < n_states and 0 <= at.action < n_actions):
            return "the position"
        named = {"states": n_states, "actions": n_actions, None: NEVER}
        limits = {"visits": NEVER} | {
            f"memory_{name}": each.limit if isinstance(each.limit, int) else named[each.limit]
            for name, each in self.layout.items()
            if each.dtype == "int64"
        }
        for name, limit in limits.items():
            if arrays[name].min(initial=0) < 0 or arrays[name].max(initial=0) >= limit:
                return name
        return ""


@lru_cache(maxsize=2)
def _sampler_for(world: World) -> dynamics.Sampler:
    return dynamics.sampler_of(world.exact_model, world.seen_as)
