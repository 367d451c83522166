"""The random walk: Sutton and Barto's Example 6.2, and with 19 states their Example 7.1."""

import numpy as np

from tui_lake.text import count
from tui_lake.worlds.parts import (
    FLOOR,
    GOAL,
    HOLE,
    START,
    Action,
    Grid,
    InputError,
    Kind,
    Outcome,
    World,
    WorldSettings,
    model_from,
    parameters,
)

_LEFT_END = HOLE._replace(
    symbol="E", label="END", noun="the left end", arrival="ended on the left", material=""
)


def build(settings: WorldSettings) -> World:
    size, left_reward = parameters(settings, states=5, left_reward=0.0).values()
    if not 1 <= size <= 10_000:
        raise InputError("states must be from 1 to 10,000.")
    endings = {0: left_reward, size + 1: 1.0}

    def outcomes(state: int, action: int) -> list[Outcome]:
        if state in endings:
            return [(1.0, state, 0.0, True)]
        return [(0.5, to, endings.get(to, 0.0), to in endings) for to in (state - 1, state + 1)]

    states, row = np.arange(size + 2), "E" + "S".center(size, "F") + "G"
    grid = Grid.drawn([row], {"E": _LEFT_END, "F": FLOOR, "S": START, "G": GOAL}).on_grass()
    model = model_from(outcomes, row.index("S"), range(size + 2), range(1))
    return World.of_model(
        f"Random walk · {count(size, 'state')}",
        model.with_goals(states == size + 1, grid.stood_on(size + 2)),
        (Action("walk", "↔"),),
        max_steps=min(max(1000, 10 * size**2), 100_000),
        task="There is no choice: each step goes left or right. The right end pays 1.",
        goals=states == size + 1,
        grid=grid,
    )


KINDS = (
    Kind(
        "random-walk",
        "No choices: predict how often a walk by coin tosses ends on the right.",
        build,
        frozenset({"env_args"}),
        rank=110,
    ),
)
