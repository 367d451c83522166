"""Settings and their choices in plain words."""

import re

from tui_lake.config import WorldFile
from tui_lake.config.algorithms import ALGORITHMS

LABELS = {"env": "world", "env_args": "parameters", "success_rate": "goes as aimed"}

# Short enough for three lines of the pane. Every other setting has its own `help`.
HELP = {
    "env": "The task that the agent is to learn.",
    "map": "The lake: a standard one, a random one, or your own.",
    "slippery": "Whether a move can go another way than it was aimed.",
    "algorithm": "The rule by which the agent learns from each step, or a planner.",
    "policy": "Look for the best policy, or hold one fixed and find its values.",
    "preset": "The recipe for every setting that you leave alone.",
    "gamma": "The discount: what a reward is worth one step earlier.",
    "alpha": "The learning rate: how far one update moves a value.",
    "epsilon": "Exploration: the chance of a random move, at first.",
    "length": "How long to train, in episodes or in steps.",
}

# What else people call a setting, for the palette.
ALSO_CALLED = {
    "env": "environment, env, task",
    "map": "lake, size",
    "slippery": "slippery ice, rain",
    "algorithm": "learner, method",
    "gamma": "discount factor",
    "alpha": "learning rate, step size",
    "epsilon": "exploration rate",
    "length": "episodes, steps",
    "epsilon_rate": "decay rate",
    "success_rate": "success rate",
    "max_steps": "step limit",
    "initial_value": "optimism",
    "trace_decay": "lambda",
    "env_args": "env args",
}

MAPS = {
    "4x4": "The standard small lake, with four holes.",
    "8x8": "The standard large lake, with ten holes.",
    "random:12": "A random 12x12 lake that can be crossed.",
    "random:16": "A random 16x16 lake: the reward has far to travel.",
    "random:32": "A random 32x32 lake: slow to learn, quick to solve.",
}

_SCHEDULES = {
    "constant": "It stays as it began.",
    "exponential": "It is multiplied by the decay, again and again.",
    "linear": "It falls to its floor in a straight line.",
    "visits": "It falls in each place by how often that was visited.",
}
_PER = {"episode": "It falls once an episode.", "step": "It falls after every step."}

LINES = {
    "algorithm": {name: each.about for name, each in ALGORITHMS.items()},
    "order": {
        "synchronous": "Each sweep reads the values that the last one left.",
        "in-place": "Each backup reads the newest values, going by state number.",
        "goal-first": "The same, but outwards from the goal, so news travels fast.",
    },
    "preset": {
        "default": "Suits itself to the world and the learner.",
        "classic": "The usual tutorial: alpha 0.1, for 20,000 episodes.",
        "primer": "A first lesson: no slipping, and 5,000 episodes.",
        "course": "The Hugging Face course's recipe for the lake or the taxi.",
    },
    "exploration": {
        "epsilon-greedy": "The best move, and now and then a random one.",
        "softmax": "Any move, but the better ones more often.",
        "ucb": "The best move, with a bonus for those seldom tried.",
    },
    "shaping": {
        "none": "The world's own rewards, and no others.",
        "distance": "Also pays for nearing the goal. The best policy is the same.",
    },
    "ties": {
        "random": "Any of the equally good moves.",
        "first": "The first of them, as argmax does.",
    },
    "alpha_schedule": _SCHEDULES,
    "epsilon_schedule": _SCHEDULES
    | {"asymptotic": "It nears its floor ever more slowly, as in the course."},
    "alpha_per": _PER,
    "epsilon_per": _PER,
}


def world_title(env: str | WorldFile) -> str:
    """`FrozenLake-v1` is Frozen Lake, and `dyna-maze` is Dyna maze. A file keeps its name."""
    name = re.sub(r"^.*[:/]|-v\d+$", "", str(env))
    if "." in name:
        return name
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("-", " ")
    return words[:1].upper() + words[1:]
