"""Lakes, mazes and array MDPs drawn at random, and the built-in worlds, as settings for a run."""

from io import BytesIO
from itertools import count, islice

import numpy as np

from tui_lake import Config
from tui_lake.analysis.scores import optimum
from tui_lake.config import WorldFile
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.lake_maps import with_path

ANY_ICE = (1 / 3, 1 / 3, 1 / 3, 0.15, 0.5, 0.8, 0.95, 1)
BUILT_IN = {
    "4x4": {},
    "8x8": {"map": "8x8"},
    "cliff": {"env": "CliffWalking-v1"},
    "slippery cliff": {"env": "CliffWalking-v1", "slippery": True},
    "taxi": {"env": "Taxi-v4"},
    "rainy taxi": {"env": "Taxi-v4", "slippery": True},
    **{name: {"env": name} for name in ("small-grid", "four-by-three", "windy", "dyna-maze")},
    **{name: {"env": name} for name in ("random-walk", "gambler", "forest")},
    "forest of 100": {"env": "forest", "env_args": {"states": 100}},
    "Blackjack": {"env": "Blackjack-v1"},
}


def fresh_lakes(how_many, sizes, rates, seed=2028):
    generator, found = np.random.default_rng([seed, *sizes]), []
    while len(found) < how_many:
        config = Config(
            map=f"random:{generator.choice(sizes)}",
            hole_density=generator.choice([0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]).item(),
            map_seed=int(generator.integers(10**6, 10**9)),
            success_rate=generator.choice(rates).item(),
            seed=len(found),
        )
        if optimum(build_world(config), 0.99).value >= 0.01:
            found.append(dict(config))
    return found


def fresh(make, how_many, seed, **choices):
    """Worlds from `maze` or `mdp`, but for those worth so near 0 that 2% of it means nothing."""
    drawn = (make(np.random.default_rng([seed, n]), **choices) | {"seed": n} for n in count())
    return list(islice(filter(_is_worth_something, drawn), how_many))


def _is_worth_something(settings):
    world = build_world(Config(**settings))
    return abs(optimum(world, 0.99).value) >= 0.01 * world.scale.largest_reward


def maze(rng, sizes=(5, 7, 9, 11, 15), step_rewards=(0, 0, -0.01, -0.04, -1)):
    """Corridors or scattered walls, as a lake's map or as a grid file."""
    size = rng.choice(sizes)
    if rng.random() < 0.5:
        tiles = _corridors(rng, size)
    else:
        holes = rng.choice([0, 0.05])
        tiles = rng.choice(["F", "#", "H"], (size, size), p=[0.75 - holes, 0.25, holes])
    tiles[0, 0], tiles[-1, -1] = "S", "G"
    rows = list(with_path(tuple(map("".join, tiles))))
    rules = {
        "success_rate": rng.choice([1, 1, 0.8, 1 / 3]).item(),
        "step_reward": rng.choice(step_rewards).item(),
    }
    if rng.random() < 0.5:
        return {"map": rows, **rules}
    text = "\n".join(f"{name} = {value}" for name, value in ({"rows": rows} | rules).items())
    return {"env": WorldFile("maze.toml", text.encode())}


def _corridors(rng, size):
    """A maze with one way between any two tiles, dug depth first."""
    tiles, trail = np.full((size, size), "#"), [(0, 0)]
    tiles[0, 0] = "F"
    while trail:
        row, column = trail[-1]
        near = (row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2)
        if closed := [at for at in near if 0 <= min(at) <= max(at) < size and tiles[at] == "#"]:
            trail.append(there := closed[rng.integers(len(closed))])
            tiles[there] = tiles[(row + there[0]) // 2, (column + there[1]) // 2] = "F"
        else:
            trail.pop()
    return tiles


def mdp(rng, sizes=(3, 5, 10, 20, 50, 100), ends=(False, True)):
    """After the MDP toolbox's `rand`, with rewards of any sign and scale."""
    states, actions = rng.choice(sizes), rng.choice([2, 3, 4, 6, 10])
    shape = (actions, states, states)
    outcomes = rng.choice([1, 2, 3, states // 2, states])
    p = rng.random(shape) * (rng.random(shape).argsort() < outcomes)
    low, high = rng.choice([(-1, 1), (-1, 1), (0, 1), (-1, 0), (-1, 0.2), (5, 6)])
    r = rng.uniform(low, high, shape if rng.random() < 0.7 else (states, actions))
    terminal = np.arange(states) >= states - rng.choice(ends) * max(1, states // 10)
    scale = 10.0 ** rng.integers(-3, 4)
    return arrays(P=p / p.sum(axis=2, keepdims=True), R=r * scale, terminal=terminal)


def arrays(**named):
    np.savez(file := BytesIO(), **named)
    return {"env": WorldFile("arrays.npz", file.getvalue())}
