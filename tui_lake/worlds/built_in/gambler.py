"""The gambler's problem: Sutton and Barto's Example 4.3."""

import numpy as np

from tui_lake.worlds.parts import (
    FLOOR,
    GOAL,
    HOLE,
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

_RUIN = HOLE._replace(symbol="0", label="RUIN", noun="ruin", arrival="lost it all", material="")


def build(settings: WorldSettings) -> World:
    heads, goal = parameters(settings, heads=0.4, goal=100).values()
    if not (0 <= heads <= 1 and 2 <= goal <= 1000):
        raise InputError("heads is a chance from 0 to 1, and goal a capital from 2 to 1,000.")

    def outcomes(capital: int, action: int) -> list[Outcome]:
        # Every state has every action, so a stake that is too high counts as the highest allowed.
        stake = min(action + 1, capital, goal - capital)
        won, lost = capital + stake, capital - stake
        if not stake:
            return [(1.0, capital, 0.0, True)]
        return [(heads, won, float(won == goal), won == goal), (1 - heads, lost, 0.0, lost == 0)]

    capitals, stakes = np.arange(goal + 1), range(1, goal // 2 + 1)
    playing = (capitals > 0) & (capitals < goal)
    model = model_from(outcomes, playing / playing.sum(), range(goal + 1), range(len(stakes)))
    return World.of_model(
        f"Gambler · heads {heads:g}",
        model.with_goals(capitals == goal, playing),
        tuple(Action(f"stake {stake}", str(stake)) for stake in stakes),
        task=f"Stake some capital on each toss, to reach {goal}. You win {heads:.0%} of tosses.",
        goals=capitals == goal,
        headline="success",
        grid=Grid.wrapped([_RUIN, *[FLOOR] * (goal - 1), GOAL], "capital"),
    )


KINDS = (
    Kind(
        "gambler",
        "Stake on tosses of an unfair coin, to turn a capital into 100.",
        build,
        frozenset({"env_args"}),
        rank=110,
    ),
)
