"""What a run and its timeline ask of a learner or a planner.

A learner goes by steps and episodes. A planner's step is one backup, and its episode is one stage:
a sweep, or for policy iteration an evaluation or an improvement.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from numpy.typing import NDArray

from tui_lake.analysis.evaluation import greedy_policy
from tui_lake.config import Settings
from tui_lake.rule.learner import Counted
from tui_lake.rule.table import Table
from tui_lake.training.agents import fixed_policy, rank_all
from tui_lake.training.loop import Position
from tui_lake.worlds.model import Counts, Floats
from tui_lake.worlds.shaping import shaping_potential
from tui_lake.worlds.world import World

if TYPE_CHECKING:
    from tui_lake.training.planner_engine import PlanState

NEVER = 2**62


class Snapshot(NamedTuple):
    """Everything that decides how a run goes on from here."""

    position: Position
    arrays: Mapping[str, NDArray[Any]]


class Engine(ABC):
    table: Table
    visits: Counts
    history: Any
    """`Episodes` or `Stages`, with room to spare."""
    stepped = False
    """Whether each step is a call to a real environment."""

    def __init__(self, config: Settings, world: World) -> None:
        self.config, self.world = config, world
        self.position = Position()
        self.potential = shaping_potential(world, config)
        self.fixed_policy = fixed_policy(config, world.shape)

    @abstractmethod
    def go(self, until_step: int = NEVER, until_episode: int = NEVER) -> Any:
        """Run to whichever comes first. Returns a report of step `until_step`, if it was taken."""

    @abstractmethod
    def twin(self, history: Any) -> Self:
        """Another of the same make, to restore a snapshot into."""

    @abstractmethod
    def arrays(self) -> dict[str, NDArray[Any]]:
        """The live arrays that cannot be worked out from one another."""

    @abstractmethod
    def damage_in(self, snapshot: Snapshot) -> str:
        """What in it could not have come about, if anything. Compiled code checks no bounds."""

    @property
    @abstractmethod
    def end(self) -> tuple[int, int]:
        """The step and the episode at which the run is over, whichever comes first."""

    @property
    def progress(self) -> float:
        last_step, last_episode = self.end
        return min(1.0, max(self.position.steps / last_step, self.position.episodes / last_episode))

    @property
    def backups(self) -> int:
        return self.position.steps

    @property
    def can_go(self) -> bool:
        return True

    def policy(self) -> Floats:
        """Each action's probability in each row: the fixed policy's, or else the greedy one's."""
        if self.fixed_policy is not None:
            return self.fixed_policy
        return greedy_policy(self.table.values, self.config.ties)

    def values(self) -> Floats:
        """What the table makes of each state, under that policy."""
        if self.fixed_policy is None:
            return self.table.best.copy()
        values: Floats = (self.fixed_policy * self.table.values).sum(axis=1)
        return values

    def plan_state(self) -> "PlanState | None":
        return None

    def counted(self) -> Counted | None:
        """A copy of the model that it has learned, if it learns one."""
        return None

    def highlighted(self) -> list[int]:
        """The states that its latest step reached back to."""
        return []

    def snapshot(self) -> Snapshot:
        return Snapshot(self.position, {name: each.copy() for name, each in self.arrays().items()})

    def restore(self, snapshot: Snapshot) -> None:
        for name, array in self.arrays().items():
            array[...] = snapshot.arrays[name]
        self.position = snapshot.position
        rank_all(self.table)
