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


_FADING_EPSILON = {"epsilon_min": 0.001}
_PATIENT = {"initial_value": 0.0}
_CRITIC = ("critic_alpha",)
_TRACES = ("trace_decay",)
_STEADY = {"alpha_schedule": "constant", "alpha": 0.2}

ALGORITHMS = {
    "q-learning": Algorithm("Q-learning", off_policy=True),
    "sarsa": Algorithm("SARSA", (), _FADING_EPSILON),
    "expected-sarsa": Algorithm("Expected SARSA", (), _FADING_EPSILON),
    "double-q": Algorithm("Double Q-learning", off_policy=True),
    "sarsa-lambda": Algorithm("SARSA(λ)", _TRACES, _FADING_EPSILON),
    "q-lambda": Algorithm("Watkins's Q(λ)", _TRACES, off_policy=True),
    "dyna-q": Algorithm("Dyna-Q", ("planning_steps",), off_policy=True),
    "monte-carlo": Algorithm("Monte Carlo control", (), _PATIENT),
    "reinforce": Algorithm("REINFORCE", _CRITIC, _STEADY, learns_values=False),
    "actor-critic": Algorithm("Actor-critic", _CRITIC, _STEADY, learns_values=False),
}

PLANNERS = ("value-iteration", "policy-iteration")
