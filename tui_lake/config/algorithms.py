"""The list of learners. The code of `some-name` is in `tui_lake/learners/some_name.py`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Regime = Literal["sparse", "steady", "wager", "dense", "brisk", "stepped"]
"""The kinds of run that the `default` preset tells apart. `defaults.py` describes them."""

ByRegime = dict[Regime, dict[str, Any]]


@dataclass(frozen=True)
class Algorithm:
    title: str
    extra_settings: tuple[str, ...] = ()
    """Settings that only this kind of learner has."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Where it departs from the `default` preset."""
    learns_values: bool = True
    """False if its table holds action preferences."""
    off_policy: bool = False
    effort: float = 1
    """How long it trains by default, compared with Q-learning."""
    by_regime: ByRegime = field(default_factory=dict)
    """Where it departs from that preset's settings for one kind of run."""


# An on-policy learner values its own blunders, so it must make fewer of them in the end.
_CAREFUL = {"epsilon_min": 0.002}
# These lose their optimism early, and make up for it with more random moves.
_CURIOUS = {"epsilon_min": 0.02, "epsilon_span": 5000}
# Whole returns are noisy, so they are averaged over longer.
_PATIENT = {"alpha": 0.01, "alpha_span": 30_000, "epsilon_min": 0.02, "epsilon_span": 3000}
_GRADIENT = {"alpha": 0.3, "alpha_span": 100_000}

_ON_POLICY: ByRegime = {
    "wager": _CAREFUL | {"epsilon_span": 500},
    "dense": {"epsilon_span": 1000, "epsilon_min": 0.02},
}
# A bold alpha would take each sampled blunder too much to heart.
_CALM = {"alpha": 0.5, "alpha_span": 200, "epsilon": 0.03, "epsilon_span": 300, "optimism": 0.15}
_SARSA: ByRegime = _ON_POLICY | {"brisk": _CALM}
# Each real step brings several updates, so each should be smaller.
_DYNA: ByRegime = {"brisk": {"alpha": 0.3}, "wager": {"alpha": 0.003}}
_MONTE_CARLO: ByRegime = {
    # Returns from a wild start would blame every move for the blunders that followed it.
    "steady": {"alpha": 0.1, "alpha_span": 3000, "epsilon": 0.2, "epsilon_span": 100_000},
    "wager": _ON_POLICY["wager"],
    # A long episode has many visits and only one update.
    "dense": {"alpha": 0.01, "alpha_span": 10_000_000, "epsilon_span": 30_000},
    "brisk": {"alpha": 0.2, "alpha_span": 100, "epsilon": 0.3, "optimism": 0},
}
# Its errors are whole returns, many rewards high, and one of them can shut an action out.
_REINFORCE: ByRegime = {
    "steady": {"critic_alpha": 0.1, "open_mind": 0.03},
    "dense": {"alpha": 0.003},
}

_TRACES = ("trace_decay",)
_CRITIC = ("critic_alpha", "open_mind")

ALGORITHMS = {
    "q-learning": Algorithm("Q-learning", off_policy=True),
    "sarsa": Algorithm("SARSA", (), _CAREFUL, by_regime=_SARSA),
    "expected-sarsa": Algorithm("Expected SARSA", (), _CAREFUL, by_regime=_ON_POLICY),
    "double-q": Algorithm("Double Q-learning", (), _CURIOUS, off_policy=True),
    "sarsa-lambda": Algorithm(
        "SARSA(λ)", _TRACES, _CAREFUL | {"trace_decay": 0.3}, by_regime=_SARSA
    ),
    "q-lambda": Algorithm("Watkins's Q(λ)", _TRACES, off_policy=True),
    "dyna-q": Algorithm(
        "Dyna-Q", ("planning_steps",), _CURIOUS, off_policy=True, effort=0.4, by_regime=_DYNA
    ),
    "monte-carlo": Algorithm("Monte Carlo control", (), _PATIENT, effort=8, by_regime=_MONTE_CARLO),
    "reinforce": Algorithm(
        "REINFORCE", _CRITIC, _GRADIENT, learns_values=False, effort=2, by_regime=_REINFORCE
    ),
    "actor-critic": Algorithm("Actor-critic", _CRITIC, _GRADIENT, learns_values=False, effort=3),
}

PLANNERS = ("value-iteration", "policy-iteration")
