"""How the `default` preset suits itself to a world, from its size and its range of rewards.

Nothing here can see where moves lead, or the solution: learning stays model-free.
"""

from collections.abc import Mapping
from math import inf, sqrt
from types import MappingProxyType
from typing import Any, NamedTuple

from tui_lake.config.presets import PRESETS, Recipes
from tui_lake.rule.learner import Regime

PATIENT_GAMMA = 0.999
"""Above this, taking longer costs a learner too little to notice."""

MAX_AUTO_STEPS = 200_000_000
_MIN_STEPS = 3_200_000
_STEPPED_STEPS = 300_000
_ALPHA_HALF_LIFE = 5000
_FEW_ACTIONS = 8

# `optimism` is the share of `_best_hope` that the table starts at: all of it, unless given.
_REGIMES: dict[Regime, dict[str, Any]] = {
    # A lone reward, far away, as on a lake. The settings declare what suits this: full optimism,
    # to find it, and a low alpha, to tell apart values that differ little.
    "sparse": {},
    # Every step costs, as on the cliff. A bold start is safe, and comes to the same rate later.
    "steady": {"alpha": 0.5, "alpha_span": 500},
    # Chance decides a payment at the end, as in Blackjack. It is easily found and very noisy, so
    # average many tries of every action. The largest of noisy values is optimism enough.
    "wager": {"alpha": 0.02, "alpha_span": 500, "optimism": 0}
    | {"epsilon_span": 10_000, "epsilon_min": 0.3, "close_call": 0.0},
    # Rewards along the way, as in the forest. Values are many rewards high, so alpha starts bold,
    # and falls fast to average the noise. Random moves keep every action's value up to date.
    "dense": {"alpha": 1.0, "alpha_span": 100, "epsilon_min": 0.1},
    # With no model, nothing is known of the rewards. The world may give hints.
    "stepped": {},
}
# Shaping is an optimism of its own.
_SHAPED = {"alpha": 0.3, "alpha_span": 300, "optimism": 0}
_TUTORIAL = {name: value for name, value in PRESETS["classic"].items() if name != "episodes"}

# With no policy to find, there is no use for optimism, and only noise to average away.
_PREDICTION = {"alpha": 1.0, "optimism": 0}
# The further a value has to travel, the longer alpha must stay high for it to build up.
_PREDICTION_SPANS = {"wager": 10, "sparse": 100}
_LONGEST_PREDICTION_SPAN = 300

Values = Mapping[str, Any]
"""The settings so far. With them is the `learner` that `algorithm` names."""


class Scale(NamedTuple):
    """All that the defaults may know about a world."""

    states: int
    actions: int
    max_steps: int
    stepped: bool = False
    """Whether each step is a call to a real environment, and so is slow."""
    sparse: bool = False
    """Whether the one reward that matters comes at the end, as on a lake."""
    paid_at_end: bool = False
    """Whether nothing is paid or charged before the end."""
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
    recipes: Recipes = MappingProxyType({})
    hints: Values = MappingProxyType({})
    """Settings that the world suggests for the `default` preset, where sizes are no guide."""

    @property
    def regime(self) -> Regime:
        if self.stepped:
            return "stepped"
        if self.paid_at_end and (not self.sparse or self.actions > _FEW_ACTIONS):
            return "wager"
        return "sparse" if self.sparse else "steady" if self.steady else "dense"


LAKE_SETTINGS = frozenset(
    ("map", "hole_density", "map_seed", "slippery", "success_rate", "shaping")
) | {"goal_reward", "hole_reward", "step_reward"}
SMALL_LAKE = Scale(16, 4, 100, sparse=True, last_reward=1.0, takes=LAKE_SETTINGS)
"""The default world, for showing settings before any world has been built."""


def step_budget(values: Values, scale: Scale) -> int:
    if scale.stepped:
        return _STEPPED_STEPS
    if length := values["learner"].length:
        return _rounded(length(scale.states, scale.actions))
    per_cell = {
        "sparse": 12_500 * sqrt(max(scale.states, 16)),  # The reward has farther to travel.
        "wager": 2500,  # Episodes are short, and each takes room in the history.
    }.get(scale.regime, 10_000)
    steps = max(per_cell * scale.states * scale.actions, _MIN_STEPS)
    return min(_rounded(steps * values["learner"].effort), MAX_AUTO_STEPS)


def _rounded(steps: float) -> int:
    return int(float(f"{steps:.2g}"))


def iteration_limit(scale: Scale) -> int:
    """Without a discount, some values never settle."""
    return int(float(f"{min(max(5e8 / (scale.states * scale.actions), 2e4), 1e6):.1g}"))


def suited_to(values: Values, request: Values, scale: Scale) -> dict[str, Any]:
    """Where `default` departs from what the settings declare."""
    if values["preset"] != "default":
        return {}
    learner, regime = values["learner"], scale.regime
    suited = {"alpha": values["alpha"], "alpha_cooling": values["steps"], **learner.defaults}
    if values["policy"]:
        span = _PREDICTION_SPANS.get(regime, _LONGEST_PREDICTION_SPAN)
        suited |= _PREDICTION | {"alpha_span": span}
    elif not learner.learns_values:
        suited |= learner.by_regime.get(regime, {})
        # A preference moves by alpha times an error, which is as large as the rewards are.
        suited["alpha"] = min(1.0, suited["alpha"] / (scale.largest_reward or 1))
    elif regime == "sparse" and not _optimism_wears_off(values, scale):
        # It would leave a policy that loops, which is worse than the tutorial's aimless one.
        suited = {name: values[name] for name in learner.defaults} | _TUTORIAL
    elif regime in ("sparse", "steady") and is_short(values, scale):
        suited |= _brisk(values, scale)
    else:
        suited |= _REGIMES[regime] | (_calming(values, scale) if regime == "dense" else {})
        suited |= learner.by_regime.get(regime, {})
    if learner.learns_values:
        suited.setdefault("initial_value", suited.pop("optimism", 1) * _best_hope(values, scale))
    return {**learner.defaults, **without_schedules_in(request, suited)}


def _brisk(values: Values, scale: Scale) -> dict[str, Any]:
    """With no time to spare, take each first outcome at its word, and leave the exploring to an
    optimism so mild that the first real reward outshines it."""
    brisk: dict[str, Any] = {"alpha": 1.0, "epsilon": 0.1, "epsilon_span": 1000, "optimism": 0.3}
    brisk |= {"alpha_span": min(4 * scale.states, 100)} | _calming(values, scale)
    brisk |= values["learner"].by_regime.get("brisk", {})
    return brisk | (_SHAPED if values["shaping"] != "none" else {})


def _calming(values: Values, scale: Scale) -> dict[str, Any]:
    """An alpha of 1 must not last, or the last few slips decide the policy. Cooling sees to that
    where the steps are known; for a length in episodes they have to be guessed."""
    if values["steps"]:
        return {}
    steps = values["episodes"] * _episode_length(scale)
    if scale.sparse:
        return {"alpha_cooling": round(2 * steps)}
    visits = steps / (scale.states * scale.actions)
    return {"alpha_span": min(max(int(visits / 20), scale.states), 100)}


def _best_hope(values: Values, scale: Scale) -> float:
    if scale.regime == "dense":  # The best reward at every step is a hope too slow to wear off.
        return max(scale.last_reward, scale.step_reward)
    return largest_return(values, scale)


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
    if scale.regime != "sparse" or not values["learner"].off_policy:
        return 100
    # On a small lake a random move is cheap. On a large one it can cost a long trip.
    return min(max(100_000 // scale.states, 100), 1500)


def largest_return(values: Values, scale: Scale) -> float:
    """Untried moves that look this good get tried, so exploration needs no luck."""
    gamma = values["gamma"]
    if not values["learner"].learns_values:
        return 0.0
    horizon = scale.max_steps if gamma == 1 else 1 / (1 - gamma)
    return float(min(scale.last_reward + scale.step_reward * horizon, 1e9))
