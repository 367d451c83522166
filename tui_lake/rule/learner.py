"""All that is particular to one learner. Its file makes one of these, called `LEARNER`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple

from tui_lake.rule.agent import Agent, Step, Update
from tui_lake.rule.arrays import Counts, Flags, Floats
from tui_lake.rule.memory import Layout, Memory, Sizes

Regime = Literal["sparse", "steady", "wager", "dense", "brisk", "stepped"]
"""The kinds of run that the `default` preset tells apart. `config/defaults.py` describes them."""

ByRegime = dict[Regime, dict[str, Any]]


class Parameter(NamedTuple):
    """A setting of a learner's own. It is a whole number, a number or a flag, as its default is."""

    default: float
    help: str = ""
    low: float = -inf
    high: float = inf


class Counted(NamedTuple):
    """A learned model. Each array is indexed by state, action and outcome."""

    counts: Counts
    next_states: Counts
    mean_rewards: Floats
    terminated: Flags


@dataclass(frozen=True, eq=False, repr=False)
class Algorithm:
    """What the settings need to know of a learner or a planner."""

    title: str
    _: KW_ONLY
    about: str = ""
    """A line for the list in the app."""
    settings: Mapping[str, Parameter] = field(default_factory=dict)
    ignores: tuple[str, ...] = ()
    """The beginnings of the names of settings that it has no use for, and whole groups."""
    off_policy: bool = False
    learns_values: bool = True
    """False if its table holds action preferences."""

    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Where it departs from the `default` preset."""
    by_regime: ByRegime = field(default_factory=dict)
    """Where it departs from that preset's settings for one kind of run."""
    effort: float = 1
    """How long it trains by default, compared with Q-learning."""
    length: Callable[[int, int], float] | None = None
    """In place of `effort`: its steps by default, from the numbers of states and actions."""
    needs_few_steps: bool = False
    """Whether a diagnosis should offer it where Q-learning runs out of them."""
    rank: int = 100
    """Its place in the list."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.title}>"


@dataclass(frozen=True, eq=False, repr=False)
class Learner(Algorithm):
    learn: Callable[[Agent, Memory, Step], Update | None]
    _: KW_ONLY
    memory: Callable[[Sizes], Layout] = lambda sizes: {}
    choose: Callable[[Agent, Memory, int], int] | None = None
    """The action to take in a state, in place of what the Exploration settings would pick."""
    needs_next_action: bool = False

    # For showing:
    next_value: str = "what the rule expects from the next state on"
    """In words, what the target adds to the reward. Empty if it is no one-step target."""
    whole_target: str = "the discounted return of the episode"
    """What the target is then."""
    estimate: str = "Q(s,a)"
    """What the update moves."""
    side_effect: str = ""
    """In words, why other cells of the table change too."""
    waiting: str = "reported no update for this step"
    """What is said of it after a step that it did not learn from."""
    highlight: Callable[[Memory], Iterable[int]] = lambda memory: ()
    """The states to mark on the grid after a step."""
    counted: Callable[[Memory], Counted] | None = None
    backups: Callable[[Agent, Memory, int], int] = lambda agent, memory, steps: steps
    """How many updates it has made in so many steps."""
