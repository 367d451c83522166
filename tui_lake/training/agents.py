"""Making an agent and its memory from the settings."""

from math import exp, prod
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tui_lake.compiling import compiled, record
from tui_lake.config import Settings
from tui_lake.config.fixed_policy import FixedPolicy
from tui_lake.errors import InputError
from tui_lake.rule.agent import EPSILON_GREEDY, FIXED, SOFTMAX, UCB, Agent, Tuning
from tui_lake.rule.chance import Rng
from tui_lake.rule.memory import Array, Layout
from tui_lake.rule.schedules import Schedule
from tui_lake.rule.table import Table, rank
from tui_lake.worlds.model import Floats

MAX_MEMORY_BYTES = 2**32
_EXPLORATION = {"epsilon-greedy": EPSILON_GREEDY, "softmax": SOFTMAX, "ucb": UCB}
_COOLED = 1 / 20


def new_agent(config: Settings, values: Floats) -> Agent:
    table, policy = new_table(values), fixed_policy(config, values.shape)
    read_only = table.values.view()
    read_only.flags.writeable = False
    return Agent(
        read_only,
        np.zeros(values.shape, np.int64),
        config.gamma,
        record(**config.own_values()),
        new_rng(config.seed),
        table,
        np.zeros(len(values), np.int64),
        np.array([config.alpha]),
        np.array([config.epsilon]),
        np.zeros(values.shape[1]),
        np.zeros((0, 0)) if policy is None else policy,
        _tuning(config),
    )


def new_rng(seed: int | None) -> Rng:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64).astype(np.uint64)


def new_table(values: Floats) -> Table:
    rows = len(values)
    table = Table(
        np.array(values, dtype=np.float64, order="C"),
        np.zeros(rows),
        np.zeros(rows),
        np.zeros(rows, np.uint32),
        np.zeros(rows, np.uint32),
        np.zeros(1, np.int64),
    )
    rank_all(table)
    return table


@compiled
def rank_all(table: Table) -> None:
    for state in range(len(table.values)):
        rank(table, state)
    table.changes[0] = 0


def new_memory(layout: Layout) -> dict[str, NDArray[Any]]:
    size = sum(prod(array.shape) * np.dtype(array.dtype).itemsize for array in layout.values())
    if size > MAX_MEMORY_BYTES:
        raise InputError(
            f"The learner's memory would take {size / 2**30:,.1f} GB. The limit is "
            f"{MAX_MEMORY_BYTES // 2**30} GB."
        )
    return {name: _filled(array) for name, array in layout.items()}


def _filled(array: Array) -> NDArray[Any]:
    made = np.zeros(array.shape, array.dtype)  # Zeros cost nothing until they are written to.
    if np.any(array.fill):
        made[...] = array.fill
    return made


def fixed_policy(config: Settings, shape: tuple[int, ...]) -> Floats | None:
    """Each action's probability in each state, if the settings hold a policy fixed."""
    if config.policy is None:
        return None
    taken = np.ones(shape)
    if isinstance(config.policy, FixedPolicy):
        flags = np.frombuffer(config.policy.taken, np.uint8) > 0
        if flags.size != taken.size or not flags.reshape(shape).any(axis=1).all():
            raise InputError(f"The policy in {config.policy} is for a world of another size.")
        taken *= flags.reshape(shape)
    return np.asarray(taken / taken.sum(axis=1, keepdims=True))


def _tuning(config: Settings) -> Tuning:
    # A policy method's table is its policy: a softmax over the preferences as they are.
    by_value = config.learner.learns_values
    exploration = _EXPLORATION[config.exploration] if by_value else SOFTMAX
    return Tuning(
        _schedule(config, "alpha"),
        _schedule(config, "epsilon"),
        FIXED if config.policy else exploration,
        config.close_call if config.learner.off_policy else 0.0,
        config.temperature if by_value else 1.0,
        config.ucb_c,
        config.ties == "random",
    )


def _schedule(config: Settings, name: Literal["alpha", "epsilon"]) -> Schedule:
    start, floor = getattr(config, name), float(getattr(config, f"{name}_min"))
    span, per_step = getattr(config, f"{name}_span"), getattr(config, f"{name}_per") == "step"
    match getattr(config, f"{name}_schedule"):
        case "exponential":
            return Schedule(getattr(config, f"{name}_decay"), 0.0, floor, per_step)
        case "asymptotic":  # What shrinks by the factor is the height above the floor.
            factor = exp(-config.epsilon_rate)
            return Schedule(factor, (factor - 1) * floor, floor, per_step)
        case "linear":
            return Schedule(1.0, (start - floor) / span, floor, per_step)
        case "visits" if name == "alpha" and config.alpha_cooling:
            decrement = start * (1 - _COOLED) / config.alpha_cooling
            return Schedule(1.0, decrement, start * _COOLED, True, float(span), floor)
        case "visits":
            return Schedule(half_life=float(span), floor=floor)
    return Schedule()
