"""The Gymnasium ids that tui-lake knows how to draw, and the limits on any world."""

from typing import Literal

Family = Literal["lake", "cliff", "taxi", "other"]

MAX_STATES = 65_536
MAX_STEP_LIMIT = 100_000
MAX_TABLE_CELLS = 2**22

FAMILIES: dict[str, Family] = {
    "FrozenLake-v1": "lake",
    "FrozenLake8x8-v1": "lake",
    "CliffWalking-v1": "cliff",
    "CliffWalkingSlippery-v1": "cliff",
    "Taxi-v4": "taxi",
    "Blackjack-v1": "other",
}

# Courses still name these, and Gymnasium refuses them.
RETIRED = {
    "FrozenLake-v0": "FrozenLake-v1",
    "FrozenLake8x8-v0": "FrozenLake8x8-v1",
    "CliffWalking-v0": "CliffWalking-v1",
    "Taxi-v2": "Taxi-v4",
    "Taxi-v3": "Taxi-v4",
    "Blackjack-v0": "Blackjack-v1",
}

_UNVERSIONED = {name.rpartition("-")[0]: name for name in FAMILIES}


def present_id(env: str) -> str:
    return RETIRED.get(env) or _UNVERSIONED.get(env, env)
