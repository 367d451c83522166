"""The moving parts of a run: agent, memory, world and position, around the compiled loop."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_lake.config import Settings
from tui_lake.rule.agent import Sizes, learner_named, new_agent
from tui_lake.rule.chance import new_dice
from tui_lake.rule.table import rank_all
from tui_lake.training import dynamics, hidden, live
from tui_lake.training.history import Episodes
from tui_lake.training.loop import BETWEEN_EPISODES, Position, Report, Rules, loop_for
from tui_lake.worlds.model import Floats
from tui_lake.worlds.shaping import shaping_potential
from tui_lake.worlds.world import World

NEVER = 2**62
_LIVE_OUTCOMES = 32


class Snapshot(NamedTuple):
    """Everything that decides how a run goes on from here."""

    position: Position
    arrays: Mapping[str, NDArray[Any]]


class Engine:
    def __init__(
        self,
        config: Settings,
        world: World,
        values: Floats,
        history: Episodes,
        *,
        stepped: bool = False,
    ) -> None:
        """A world with no model is always `stepped`: each step is a call to its environment."""
        model = None if stepped else world.model
        self.config, self.world, self.history = config, world, history
        self.position = Position()
        self.agent = new_agent(config, values)
        self.learner = learner_named(config.algorithm)
        outcomes = model.reward.shape[2] if model else _LIVE_OUTCOMES
        self.memory = self.learner.new_memory(
            Sizes(*world.shape, world.max_steps, outcomes), values
        )
        self.potential = shaping_potential(world, config)
        goals = np.zeros(world.n_states, np.bool_) if world.goals is None else world.goals
        self._rules = Rules(world.max_steps, goals, bool(self.potential.any()), self.potential)
        sampling = dynamics if world.seen_as is None else hidden
        self._loop = loop_for(config.algorithm, sampling if model else live)
        self._sampler = dynamics.sampler_of(model, world.seen_as) if model else None
        self._live = None if model else live.LiveWorld(world.recipe, config.seed)

    @property
    def stepped(self) -> bool:
        return self._live is not None

    def twin(self, history: Episodes) -> "Engine":
        """Another of the same make, to restore a snapshot into."""
        values = self.agent.table.values
        return Engine(self.config, self.world, values, history, stepped=self.stepped)

    def go(self, until_step: int = NEVER, until_episode: int = NEVER) -> Report:
        """Run to whichever comes first. The report is of step `until_step`, if it was taken."""
        while True:
            room = len(self.history.reward)
            self.position, report = self._loop(
                self.agent,
                self.memory,
                self._live.line if self._live else self._sampler,
                self._rules,
                self.history,
                self.position,
                until_step,
                min(until_episode, room),
            )
            if self._live:
                self._live.raise_failure()
            if self.position.steps >= until_step or self.position.episodes >= until_episode:
                return report
            if self.position.episodes >= room:
                # Room takes no memory until it is written to, and copying does.
                larger = min(8 * room, self.config.episodes or 0)
                self.history = self.history.with_room(max(larger, 2 * room, 1024))

    def begin_episode(self, seed: int) -> int:
        """Put the agent on a start with fresh luck, for a person to steer. Returns that start."""
        self.abandon_episode()
        self.agent.dice[:] = new_dice(seed)
        if self.world.model and not self.stepped:
            state = np.random.default_rng(seed).choice(
                self.world.n_states, p=self.world.model.start
            )
        else:
            self._live = live.LiveWorld(self.world.recipe, self.config.seed, seeding=seed)
            state = live.reset(self._live.line, self.agent.dice)
            self._live.raise_failure()
        self.position = self.position._replace(state=int(state))
        return int(self.world.as_seen(np.arange(self.world.n_states))[state])

    def force(self, action: int) -> Report:
        """Take one step with this action in place of the agent's own choice."""
        self.position = self.position._replace(action=action)
        return self.go(self.position.steps + 1)

    def abandon_episode(self) -> None:
        self.position = self.position._replace(
            state=BETWEEN_EPISODES, episode_steps=0, episode_reward=0.0
        )
        if hasattr(self.memory, "length"):
            self.memory.length[0] = 0

    def snapshot(self) -> Snapshot:
        arrays = {name: array.copy() for name, array in self.arrays().items()}
        if self._live:
            arrays["env_log"] = np.array([self._live.seeding, *self._live.log], np.int64)
        return Snapshot(self.position, arrays)

    def restore(self, snapshot: Snapshot) -> None:
        for name, array in self.arrays().items():
            array[...] = snapshot.arrays[name]
        self.agent.state_visits[:] = self.agent.visits.sum(axis=1)
        rank_all(self.agent.table)
        self.position = snapshot.position
        if self._live:
            seeding, *log = snapshot.arrays["env_log"].tolist()
            self._live = live.LiveWorld(self.world.recipe, self.config.seed, seeding, log)
            if self.position.state not in (BETWEEN_EPISODES, self._live.state):
                self.abandon_episode()  # It has randomness of its own, and is not where it was.

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The live arrays that cannot be worked out from one another."""
        agent = self.agent
        return {
            "q_table": agent.table.values,
            "visits": agent.visits,
            "alpha": agent.alpha,
            "epsilon": agent.epsilon,
            "dice": agent.dice,
            **{f"memory_{name}": array for name, array in self.memory._asdict().items()},
        }
