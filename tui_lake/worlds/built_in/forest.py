"""Forest management, the example of the MDP toolbox (Chadès and others, 2014). It never ends."""

from tui_lake.config.limits import MAX_STATES
from tui_lake.worlds.parts import (
    FLOOR,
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

_WAIT = 0


def build(settings: WorldSettings) -> World:
    # The toolbox's own names, and `states` for its S.
    given = parameters(settings, states=3, S=0, r1=4.0, r2=2.0, p=0.1)
    size, fire = given["S"] or given["states"], given["p"]
    if not (2 <= size <= MAX_STATES and 0 <= fire <= 1):
        raise InputError(f"states must be from 2 to {MAX_STATES:,}, and p a chance from 0 to 1.")

    def outcomes(age: int, action: int) -> list[Outcome]:
        is_oldest = age == size - 1
        if action == _WAIT:
            reward = given["r1"] * is_oldest
            return [(fire, 0, reward, False), (1 - fire, min(age + 1, size - 1), reward, False)]
        return [(1.0, 0, given["r2"] if is_oldest else float(age > 0), False)]

    return World.of_model(
        f"Forest · {size:,} states",
        model_from(outcomes, 0, range(size), range(2)),
        (Action("wait", "W"), Action("cut", "C")),
        task=f"Cut for 1, or wait: the oldest forest pays {given['r1']:g} a year, but may burn.",
        grid=Grid.wrapped([FLOOR] * size, "age"),
    )


KINDS = (
    Kind(
        "forest",
        "Each year, cut a forest or let it grow, at the risk of fire. It never ends.",
        build,
        frozenset({"env_args"}),
        rank=110,
    ),
)
