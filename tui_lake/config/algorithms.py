"""The list of learners. The code of `some-name` is in `tui_lake/agents/some_name.py`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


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
    brisk: Mapping[str, Any] = field(default_factory=dict)
    """Where it departs from that preset's settings for a short run."""


# An on-policy learner values its own blunders, so it must make fewer of them in the end.
_CAREFUL = {"epsilon_min": 0.002}
# These lose their optimism early, and make up for it with more random moves.
_CURIOUS = {"epsilon_min": 0.02, "epsilon_span": 5000}
# Whole returns are noisy, so they are averaged over longer.
_PATIENT = {"alpha": 0.01, "alpha_span": 30_000, "epsilon_min": 0.02, "epsilon_span": 3000}
_GRADIENT = {"alpha": 0.3, "alpha_span": 100_000}

# The same, for short runs. On-policy, a bold alpha takes each blunder too much to heart.
_CALM = {"alpha": 0.5, "alpha_span": 200, "epsilon": 0.03, "epsilon_span": 300, "optimism": 0.15}
_AVERAGING = {"alpha": 0.2, "alpha_span": 100, "epsilon": 0.3, "optimism": 0}

_TRACES = ("trace_decay",)
_CRITIC = ("critic_alpha", "open_mind")

ALGORITHMS = {
    "q-learning": Algorithm("Q-learning", off_policy=True),
    "sarsa": Algorithm("SARSA", (), _CAREFUL, brisk=_CALM),
    "expected-sarsa": Algorithm("Expected SARSA", (), _CAREFUL),
    "double-q": Algorithm("Double Q-learning", (), _CURIOUS, off_policy=True),
    "sarsa-lambda": Algorithm("SARSA(λ)", _TRACES, _CAREFUL | {"trace_decay": 0.3}, brisk=_CALM),
    "q-lambda": Algorithm("Watkins's Q(λ)", _TRACES, off_policy=True),
    "dyna-q": Algorithm(
        "Dyna-Q", ("planning_steps",), _CURIOUS, off_policy=True, effort=0.4, brisk={"alpha": 0.3}
    ),
    "monte-carlo": Algorithm("Monte Carlo control", (), _PATIENT, effort=8, brisk=_AVERAGING),
    "reinforce": Algorithm("REINFORCE", _CRITIC, _GRADIENT, learns_values=False, effort=2),
    "actor-critic": Algorithm("Actor-critic", _CRITIC, _GRADIENT, learns_values=False, effort=3),
}

PLANNERS = ("value-iteration", "policy-iteration")
