"""A table from elsewhere, with the measurements that several diagnoses take of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_lake.analysis.diagnoses.terms import Diagnosis, Remedy
from tui_lake.analysis.evaluation import (
    HIGHEST_GAMMA,
    action_values,
    follow,
    greedy_policy,
    start_value,
    state_values,
)
from tui_lake.analysis.reach import reachable
from tui_lake.analysis.scores import is_near_optimal, optimum
from tui_lake.config import Settings
from tui_lake.text import number, percent
from tui_lake.worlds.model import Flags, Floats, Model
from tui_lake.worlds.world import World

_NO_LOSS = 0.005
_MOST_EPSILON = 0.5
_LARGEST_START = 1000


class Misreading(NamedTuple):
    """A table that does well once it is read another way."""

    share: float
    """Of the optimal value, when it is read that way."""
    diagnosis: Diagnosis


@dataclass(frozen=True, eq=False)
class Exam:
    config: Settings
    world: World
    table: Floats
    policy: Floats
    holds_values: bool
    """Whether the entries claim to be returns. A policy's only rank the actions."""
    gamma_is_stated: bool

    @property
    def model(self) -> Model:
        return self.world.exact_model

    @property
    def gamma(self) -> float:
        return self.config.gamma

    @property
    def optimal(self) -> Floats:
        return optimum(self.world, self.gamma).q_table

    @cached_property
    def value(self) -> float:
        return start_value(self.model, self.policy, self.gamma, self.world.max_steps)

    @property
    def share(self) -> float:
        """How much of the optimal value the policy earns, from 0 to 1, as gains or as costs."""
        best = optimum(self.world, self.gamma).value
        if self.value >= best:
            return 1.0
        return max(self.value, 0) / best if best > 0 else best / self.value

    @property
    def falls_short(self) -> bool:
        """Where good and bad starts cancel, 2% of their mean is too little to call a fault."""
        best = optimum(self.world, self.gamma).value
        by_start = self.model.start * self.optimal.max(axis=1)
        cancelled = float(abs(by_start).sum() - abs(by_start.sum()))
        return not is_near_optimal(self.value, best) and best - self.value > _NO_LOSS * cancelled

    @cached_property
    def best_policy(self) -> Floats:
        """Of the optimal policies, the one most like the table's: it may know only one way."""
        is_optimal = optimum(self.world, self.gamma).policy > 0
        return greedy_policy(np.where(is_optimal, self.table, -np.inf), self.config.ties)

    @cached_property
    def route(self) -> Floats:
        """The share of a good episode that is spent in each state: its own, if it is good."""
        policy = self.best_policy if self.falls_short else self.policy
        time_in = follow(self.model, policy, self.world.max_steps).time_in
        return np.asarray(time_in / time_in.sum())

    def chosen(self, by_action: Floats | Flags) -> Floats:
        """For each state, what goes with the table's greedy action."""
        return np.asarray((self.policy * by_action).sum(axis=1))

    def size(self, by_state: Floats | Flags) -> float:
        """The mean magnitude on the route."""
        return float(self.route @ np.abs(by_state))

    def targets(self, gamma: float) -> Floats:
        """What the Bellman equation makes of each entry, given the table's other entries."""
        return action_values(self.model, self.table.max(axis=1), gamma)

    @cached_property
    def fitted_gamma(self) -> float:
        """The gamma at which the greedy entries' Bellman errors cancel along the route.

        Each state's noise enters once as a value and once as a target, so it drops out too.
        """
        values = self.table.max(axis=1)
        ahead = self.chosen(self.model.expect(self.model.ahead(values)))
        if not self.size(ahead):
            return self.gamma
        earned_later = values - self.chosen(self.model.expect(self.model.reward))
        gamma = float(self.route @ (np.sign(ahead) * earned_later)) / self.size(ahead)
        return round(min(max(gamma, 0.0), 1.0), 2 if gamma < 0.99 else 3)

    def misfit(self, truth: Floats | None = None) -> float:
        """How far the route's values are from the optimal ones, as a share of the larger."""
        held, due = self.table.max(axis=1), self.optimal.max(axis=1) if truth is None else truth
        return self.size(held - due) / (max(self.size(held), self.size(due)) or 1)

    @property
    def entry_error(self) -> float:
        """The mean distance from the optimal table on the route, over all actions."""
        return self.size(abs(self.table - self.optimal).mean(axis=1))

    def on_policy_misfit(self) -> float:
        """The misfit from what SARSA would learn, at the epsilon that suits the table best."""
        greedy = self.chosen(self.targets(self.gamma))
        at_random = self.chosen(action_values(self.model, self.table.mean(axis=1), self.gamma))
        lack = float(self.route @ (greedy - self.table.max(axis=1)))
        epsilon = min(max(lack / (self.size(greedy - at_random) or 1), 0), _MOST_EPSILON)
        exploring = (1 - epsilon) * self.policy + epsilon / len(self.world.actions)
        gamma = min(self.gamma, HIGHEST_GAMMA)
        values = state_values(self.model, exploring, gamma)
        return self.misfit(self.chosen(action_values(self.model, values, gamma)))

    @cached_property
    def idle_rows(self) -> Floats:
        """The rows in which no one ever chooses, which should be as the program began them."""
        rows = self.table[~reachable(self.world)]
        return np.asarray(rows[rows.any(axis=1)])

    @property
    def start_range(self) -> tuple[float, float]:
        """What the entries seem to have been before any update, and zero."""
        rows = self.table[reachable(self.world)]
        flat = rows[np.ptp(rows, axis=1) == 0, 0]
        round_and_flat = flat[flat == flat.round(1)]
        idle = self.idle_rows if self.idle_rows.all() else np.zeros(0)
        spread = 1.5 if idle.size and np.ptp(idle) else 1  # A few draws understate their range.
        starts = np.concatenate([[0], spread * idle.ravel(), round_and_flat])
        starts = starts[abs(starts) <= _LARGEST_START]
        return float(starts.min()), float(starts.max())

    def name(self, state: int) -> str:
        """By its number, as the user's program knows it, and by its place."""
        numbered, place = f"state {self.world.name_state(state)}", self.world.describe_state(state)
        is_a_place = self.world.grid and self.world.grid.is_a_place and place != numbered
        return f"{numbered} ({place})" if is_a_place else place

    def contrast(self, other: "Exam") -> tuple[str, str]:
        """How the other does, as a clause, and the same figure for this one."""
        theirs, ours = (follow(e.model, e.policy, e.world.max_steps) for e in (other, self))
        if self.world.headline != "success":
            return f"its return is {number(theirs.mean_return)}", number(ours.mean_return)
        if theirs.success > ours.success + 0.05:
            return f"it succeeds {percent(theirs.success)} of the time", percent(ours.success)
        return f"its discounted value is {number(other.value)}", number(self.value)


def by_hand(label: str) -> Remedy:
    return Remedy(label, by_hand=True)


def rough(value: float) -> str:
    """A learned value is seldom good to more than three digits."""
    return number(float(f"{value:.3g}"))
