"""A table's score beside the best possible one."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tui_lake.analysis.evaluation import Course, follow, greedy_policy, policy_table, start_value
from tui_lake.analysis.planning import Plan, best_total, plan
from tui_lake.analysis.reach import reached_from
from tui_lake.analysis.sampling import Sample
from tui_lake.config import Settings
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.model import Flags, Floats
from tui_lake.worlds.world import World

NEAR_OPTIMAL = 0.02


@dataclass(frozen=True)
class Score:
    """Figures for the greedy policy, on the unshaped rewards. `None` where undefined."""

    success: float | None = None
    """The probability of reaching the goal within the step limit."""
    best_success: float | None = None
    """The ceiling for any policy, even one that watches the clock."""
    mean_return: float | None = None
    best_return: float | None = None
    value: float | None = None
    """The discounted return with no step limit; at gamma 1, within it."""
    best_value: float | None = None
    sample: Sample | None = None
    """Stands in for all the above in a world without exact scores."""


class Ceiling(NamedTuple):
    success: float
    mean_return: float


@dataclass(frozen=True, eq=False)
class Optimum:
    """The policy with the highest discounted value, and how it does within the step limit."""

    world: World
    gamma: float
    q_table: Floats
    policy: Floats
    success: float
    mean_return: float
    time_in: Floats

    @cached_property
    def value(self) -> float:
        return value_of(self.world, self.policy, self.gamma)


def course_of(world: World, policy: Floats) -> Course:
    """Remembered, like `value_of`: the curve, the score and the diagnoses all ask the same."""
    return _course(world, policy.tobytes())


def value_of(world: World, policy: Floats, gamma: float) -> float:
    return _value(world, policy.tobytes(), gamma)


@lru_cache(maxsize=4)
def _course(world: World, policy_bytes: bytes) -> Course:
    return follow(world.exact_model, _policy(world, policy_bytes), world.max_steps)


@lru_cache(maxsize=4)
def _value(world: World, policy_bytes: bytes, gamma: float) -> float:
    return start_value(world.exact_model, _policy(world, policy_bytes), gamma, world.max_steps)


def _policy(world: World, policy_bytes: bytes) -> Floats:
    # A read-only array is another type to Numba, which would compile everything again for it.
    return np.frombuffer(policy_bytes).reshape(-1, world.shape[1]).copy()


@lru_cache(maxsize=8)
def ceiling(world: World) -> Ceiling:
    model = world.exact_model
    success = min(best_total(model, model.success, world.max_steps), 1.0)
    if np.array_equal(model.reward, model.success):
        return Ceiling(success, success)
    return Ceiling(success, best_total(model, model.reward, world.max_steps))


@lru_cache(maxsize=2)
def solution(world: World, gamma: float, method: str) -> Plan:
    return plan(world.exact_model, gamma, method)


@lru_cache(maxsize=8)
def optimum(world: World, gamma: float) -> Optimum:
    q_table = solution(world, gamma, "value-iteration").q_table * world.playable[:, None]
    policy = world.as_seen(greedy_policy(q_table, "random"))
    course = course_of(world, policy)
    return Optimum(
        world, gamma, q_table, policy, course.success, course.mean_return, course.time_in
    )


class Truth(NamedTuple):
    """What is so of a fixed policy."""

    q_table: Floats
    values: Floats
    met: Flags
    """The states in which it can come to choose."""


@lru_cache(maxsize=8)
def _truth(world: World, gamma: float, policy_bytes: bytes) -> Truth:
    model, policy = world.exact_model, _policy(world, policy_bytes)
    q_table = policy_table(model, policy, gamma) * world.playable[:, None]
    met = reached_from(model, model.start > 0, policy > 0) & world.playable
    return Truth(q_table, (policy * q_table).sum(axis=1), met)


def truth_about(world: World, policy: Floats, gamma: float) -> Truth:
    return _truth(world, gamma, policy.tobytes())


def best_value(world: World, gamma: float) -> float:
    return ceiling(world).mean_return if gamma == 1 else optimum(world, gamma).value


def near_optimal_from(best: float) -> float:
    return best - NEAR_OPTIMAL * abs(best) - 1e-15 * (best <= 0)


def is_near_optimal(value: float, best: float) -> bool:
    return value >= near_optimal_from(best)


def is_close_estimate(error: float, largest_value: float) -> bool:
    return error <= NEAR_OPTIMAL * largest_value + 1e-12


class OtherIce(NamedTuple):
    slippery: bool
    success: float
    best_success: float

    @property
    def ice(self) -> str:
        return "slippery ice" if self.slippery else "ice that is not slippery"


def on_other_ice(config: Settings, policy: Floats) -> OtherIce:
    """The same policy on the same lake, with slipping switched."""
    request = config.request.without("slippery")
    world = build_world(replace(config, request=request, slippery=not config.slippery))
    success = follow(world.exact_model, policy, world.max_steps).success
    return OtherIce(not config.slippery, success, ceiling(world).success)


def exact_score(world: World, policy: Floats, gamma: float) -> Score:
    course = course_of(world, policy)
    return Score(
        course.success if world.has_goal else None,
        ceiling(world).success if world.has_goal else None,
        course.mean_return,
        ceiling(world).mean_return,
        value_of(world, policy, gamma),
        best_value(world, gamma),
    )
