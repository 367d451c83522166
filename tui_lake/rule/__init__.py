"""All that a learner's file needs. docs/your-own-learner.md describes it.

A learner sees states, actions and rewards. It never sees the transition probabilities.

The functions here are plain Python, which the training loop compiles along with a learner's own.
Nothing here imports NumPy, as `--help` reads the built-in learners for their settings.
"""

from tui_lake.rule.agent import (
    NO_UPDATE,
    Agent,
    Step,
    Update,
    best_value,
    learning_rate,
    move_toward,
    set_value,
)
from tui_lake.rule.chance import below, uniform
from tui_lake.rule.exploration import greedy, policy_value, state_value
from tui_lake.rule.learner import Learner, Parameter
from tui_lake.rule.memory import Layout, Memory, Sizes, actions, counts, flags, numbers, states

__all__ = [
    "NO_UPDATE",
    "Agent",
    "Layout",
    "Learner",
    "Memory",
    "Parameter",
    "Sizes",
    "Step",
    "Update",
    "actions",
    "below",
    "best_value",
    "counts",
    "flags",
    "greedy",
    "learning_rate",
    "move_toward",
    "numbers",
    "policy_value",
    "set_value",
    "state_value",
    "states",
    "uniform",
]
