"""Finding an algorithm by its name: a built-in learner, a planner, or a user's own learner."""

import copyreg
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Literal

from tui_lake import learners
from tui_lake.config.own_learners import adopt, load_learner
from tui_lake.rule.learner import Algorithm, Learner

Stage = Literal["optimisation", "evaluation", "improvement"]

_LEARNING = ("alpha", "initial_value", "episodes", "steps", "score_every", "seed", "shaping")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Planner(Algorithm):
    stages: tuple[Stage, ...]
    """What one iteration consists of."""
    ignores: tuple[str, ...] = (*_LEARNING, "Exploration")
    off_policy: bool = True


PLANNERS = {
    "value-iteration": Planner(
        "value iteration",
        stages=("optimisation",),
        about="Is told the rules, and works the best values out, sweep by sweep.",
    ),
    "policy-iteration": Planner(
        "policy iteration",
        stages=("evaluation", "improvement"),
        about="Is told the rules, and values a policy and improves it in turn.",
    ),
}


def _built_in_learners() -> dict[str, Algorithm]:
    """`some-name` is the `LEARNER` of `learners/some_name.py`."""
    names = [module.name for module in iter_modules(learners.__path__)]
    modules = {name.replace("_", "-"): import_module(f"tui_lake.learners.{name}") for name in names}
    found = {name: each.LEARNER for name, each in modules.items() if hasattr(each, "LEARNER")}
    return dict(sorted(found.items(), key=lambda item: item[1].rank))


LEARNERS = _built_in_learners()
ALGORITHMS: dict[str, Algorithm] = {**LEARNERS, **PLANNERS}
PREDICTOR = "expected-sarsa"
"""For a fixed policy, unless another is chosen. Its target is TD(0)'s: R + γ V(S′)."""


def algorithm_named(name: str | Algorithm) -> Algorithm:
    """A name that is not built in runs the user's code, as it stands at this moment."""
    if isinstance(name, str):
        return ALGORITHMS.get(name) or load_learner(name)
    return adopt(name) if isinstance(name, Learner) else name


def can_predict(algorithm: Algorithm) -> bool:
    """Whether it can find the values of a policy that is held fixed."""
    if isinstance(algorithm, Learner):
        return algorithm.learns_values and not algorithm.off_policy and not algorithm.choose
    return True


def _pickled(algorithm: Any) -> Any:
    """A built-in one goes by its name, which keeps it the same object."""
    if algorithm in ALGORITHMS.values():
        return algorithm_named, (name_of(algorithm),)
    return object.__reduce_ex__(algorithm, 2)


copyreg.pickle(Learner, _pickled)
copyreg.pickle(Planner, _pickled)


def name_of(algorithm: str | Algorithm) -> str:
    if isinstance(algorithm, str):
        return algorithm
    names = (name for name, built_in in ALGORITHMS.items() if built_in is algorithm)
    return next(names, getattr(algorithm, "name", algorithm.title))
