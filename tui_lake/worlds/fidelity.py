"""Deciding whether an environment's `P` tells the truth about its `step`."""

from collections import Counter
from math import sqrt

import numpy as np

from tui_lake.config.environments import FAMILIES
from tui_lake.worlds.environment import NumberedEnv
from tui_lake.worlds.model import Floats, Model, read_model

_PROBE_STEPS = 10_000
_PROBE_EPISODE_STEPS = 500
_PROBE_RESETS = 500


def faithful_model(env: NumberedEnv) -> Model | None:
    """The environment as arrays, or None if only stepping it can be trusted."""
    inner = env.env.unwrapped
    if not hasattr(inner, "P") or getattr(inner, "fickle_passenger", False):
        return None
    try:
        model = read_model(inner.P, _start_distribution(env), env.n_actions)
    except (ValueError, TypeError, LookupError):
        return None
    return model if env.name in FAMILIES or _agrees_with_steps(model, env) else None


def _start_distribution(env: NumberedEnv) -> Floats:
    declared = getattr(env.env.unwrapped, "initial_state_distrib", None)
    if declared is not None:
        start = np.array(declared, dtype=np.float64).reshape(env.n_states)
        if start.min() < 0 or not np.isclose(start.sum(), 1):
            raise ValueError("not a distribution")
        return start
    # Without a declared distribution, only a fixed start is known exactly.
    (only_start,) = {env.reset(seed) for seed in range(_PROBE_RESETS)}
    return np.asarray(np.arange(env.n_states) == only_start, np.float64)


def _agrees_with_steps(model: Model, env: NumberedEnv) -> bool:
    """Walk at random, and compare how often each outcome comes with how often it should."""
    starts = Counter(env.reset(seed) for seed in range(_PROBE_RESETS))
    if not all(_likely(seen, _PROBE_RESETS, model.start[state]) for state, seen in starts.items()):
        return False

    tries: Counter[tuple[int, int]] = Counter()
    outcomes: Counter[tuple[int, int, int, float, bool]] = Counter()
    state = env.reset(0)
    actions = np.random.default_rng(0).integers(env.n_actions, size=_PROBE_STEPS).tolist()
    for step, action in enumerate(actions, 1):
        next_state, reward, terminated, truncated = env.step(action)
        if truncated:  # A clock of its own, which `P` cannot express.
            return False
        tries[state, action] += 1
        outcomes[state, action, next_state, reward, bool(terminated)] += 1
        state = env.reset() if terminated or step % _PROBE_EPISODE_STEPS == 0 else next_state

    for (state, action, next_state, reward, terminated), seen in outcomes.items():
        same = (
            (model.next_state[state, action] == next_state)
            & (abs(model.reward[state, action] - reward) <= 1e-6 * abs(reward))
            & (model.terminated[state, action] == terminated)
        )
        if not _likely(seen, tries[state, action], model.probability[state, action][same].sum()):
            return False
    return True


def _likely(seen: int, tries: int, chance: float) -> bool:
    spread = sqrt(tries * chance * max(1 - chance, 0))
    return chance > 0 and abs(seen - tries * chance) <= 5 * spread + 4
