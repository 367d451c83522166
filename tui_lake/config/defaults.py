"""How the `default` preset suits itself to a world, from its size and its range of rewards.

Nothing here can see where moves lead, or the solution: learning stays model-free.
"""

from collections.abc import Mapping
from math import inf, sqrt
from types import MappingProxyType
from typing import Any, NamedTuple

from tui_lake.config.algorithms import ALGORITHMS
from tui_lake.config.presets import PRESETS

PATIENT_GAMMA = 0.999
"""Above this, taking longer costs a learner too little to notice."""

MAX_AUTO_STEPS = 200_000_000
_MIN_STEPS = 3_200_000
_STEPPED_STEPS = 300_000
_ALPHA_HALF_LIFE = 5000

# For a run with no time to spare: take each first outcome at its word, and leave the exploring to
# an optimism so mild that the first real reward outshines it.
_BRISK = {"alpha": 1.0, "alpha_span": 100, "epsilon": 0.1, "epsilon_span": 1000, "optimism": 0.3}
# Shaping is an optimism of its own.
_SHAPED = {"alpha": 0.3, "alpha_span": 300, "optimism": 0}
_TUTORIAL = {name: value for name, value in PRESETS["classic"].items() if name != "episodes"}

Values = Mapping[str, Any]


class Scale(NamedTuple):
    """All that the defaults may know about a world."""

    states: int
    actions: int
    max_steps: int
    stepped: bool = False
    """Whether each step is a call to a real environment, and so is slow."""
    sparse: bool = False
    """Whether the one reward that matters comes at the end, as on a lake."""
    steady: bool = False
    """Whether every step pays, and much the same each time, as on the cliff."""
    last_reward: float = 0.0
    """The largest reward that ends an episode, or 0 if that is more. So is `step_reward`."""
    step_reward: float = 0.0
    largest_reward: float = 1.0
    """In size, whatever its sign."""
    takes: frozenset[str] = frozenset()
    """The settings that the world has a use for, and below, its own values for some of them."""
    implied: Values = MappingProxyType({})
    hints: Values = MappingProxyType({})
    """Settings that the world suggests for the `default` preset, where sizes are no guide."""


LAKE_SETTINGS = frozenset(
    ("map", "hole_density", "map_seed", "slippery", "success_rate", "shaping")
) | {"goal_reward", "hole_reward", "step_reward"}
SMALL_LAKE = Scale(16, 4, 100, sparse=True, last_reward=1.0, takes=LAKE_SETTINGS)
"""The default world, for showing settings before any world has been built."""


def step_budget(values: Values, scale: Scale) -> int:
    if scale.stepped:
        return _STEPPED_STEPS
    # A lone reward has to travel farther in a larger world.
    per_cell = 12_500 * sqrt(max(scale.states, 16)) if scale.sparse else 10_000
    steps = max(per_cell * scale.states * scale.actions, _MIN_STEPS)
    return min(int(float(f"{steps * ALGORITHMS[values['algorithm']].effort:.2g}")), MAX_AUTO_STEPS)


def suited_to(values: Values, request: Values, scale: Scale) -> dict[str, Any]:
    """Where `default` departs from what the settings declare."""
    if values["preset"] != "default":
        return {}
    learner = ALGORITHMS[values["algorithm"]]
    suited: dict[str, Any] = {
        "alpha": values["alpha"],
        "alpha_cooling": values["steps"],
        **learner.defaults,
    }
    if not learner.learns_values:
        # A preference moves by alpha times an error, which is as large as the rewards are.
        suited["alpha"] /= max(1.0, scale.largest_reward)
    elif scale.sparse and not _optimism_wears_off(values, scale):
        # It would leave a policy that loops, which is worse than the tutorial's aimless one.
        suited = {name: values[name] for name in learner.defaults} | _TUTORIAL
    elif (scale.sparse or scale.steady) and is_short(values, scale):
        suited |= {**_BRISK, **learner.brisk, **(_SHAPED if values["shaping"] != "none" else {})}
        suited["initial_value"] = suited.pop("optimism") * largest_return(values, scale)
    elif scale.steady:  # A bold start is safe. In the long run it comes to the same rate.
        suited["alpha"] *= 10
        suited["alpha_span"] = suited.get("alpha_span", _ALPHA_HALF_LIFE) // 10
    return {**learner.defaults, **without_schedules_in(request, suited)}


def without_schedules_in(request: Values, values: Values) -> dict[str, Any]:
    """Whoever sets a part of a schedule gets the learner's plain one for the rest."""
    touched = {name.split("_")[0] for name in request if name != "alpha_cooling"}
    schedules = tuple(touched & {"alpha", "epsilon"})
    return {name: value for name, value in values.items() if not name.startswith(schedules)}


def _optimism_wears_off(values: Values, scale: Scale) -> bool:
    """On a safe loop only the discount wears it away, and that takes time."""
    episodes = min(values["episodes"], (values["steps"] or inf) / _episode_length(scale))
    return bool(episodes >= 100 + 1.5 * scale.states and values["gamma"] <= PATIENT_GAMMA)


def is_short(values: Values, scale: Scale) -> bool:
    steps = min(values["steps"] or inf, values["episodes"] * _episode_length(scale))
    return bool(steps < step_budget(values, scale) / 2)


def _episode_length(scale: Scale) -> float:
    return 5 * sqrt(scale.states)


def half_life(name: str, values: Values, scale: Scale) -> int:
    """Visits until alpha or epsilon is halved."""
    if name == "alpha":
        return _ALPHA_HALF_LIFE
    if not scale.sparse or not ALGORITHMS[values["algorithm"]].off_policy:
        return 100
    # On a small lake a random move is cheap. On a large one it can cost a long trip.
    return min(max(100_000 // scale.states, 100), 1500)


def largest_return(values: Values, scale: Scale) -> float:
    """Untried moves that look this good get tried, so exploration needs no luck."""
    gamma = values["gamma"]
    if not ALGORITHMS[values["algorithm"]].learns_values:
        return 0.0
    horizon = scale.max_steps if gamma == 1 else 1 / (1 - gamma)
    return float(min(scale.last_reward + scale.step_reward * horizon, 1e9))
