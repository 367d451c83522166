"""How well the defaults do. They were tuned on other random worlds, and other seeds, than these."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from tests.random_worlds import ANY_ICE, BUILT_IN, fresh, fresh_lakes, maze, mdp
from tui_lake import Config, train
from tui_lake.analysis.evaluation import start_value
from tui_lake.config.algorithms import LEARNERS

HEADER = "Runs", "At 98% or more", "At 90% or more", "Worst", "Median", "Longest run"
LENGTHS = [("episodes", n) for n in (10, 30, 100, 300, 1000, 5000, 20_000)]
LENGTHS += [("steps", 10**power) for power in (3, 4, 5, 6)]


def each(measure, runs):
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        return np.array(list(pool.map(measure, runs)))


def share_of_optimum(settings):
    """One less the shortfall, as a share of the optimal value's size, since it can be negative."""
    run = train(Config(**settings))
    return 1 - (run.score.best_value - run.score.value) / abs(run.score.best_value), run.seconds


def summary(runs):
    shares, seconds = each(share_of_optimum, runs).T
    counts = (len(runs), (shares >= 0.98).sum(), (shares >= 0.9).sum())
    return *counts, f"{shares.min():.1%}", f"{np.median(shares):.1%}", f"{seconds.max():.1f} s"


def defaults():
    yield "Lakes", *HEADER
    for sizes, count in (
        ((4, 5, 6, 7, 8), 100),
        ((10, 12, 14, 16), 60),
        ((20, 24), 40),
        ((32,), 60),
    ):
        name = " to ".join(dict.fromkeys(f"{size}x{size}" for size in (sizes[0], sizes[-1])))
        yield name, *summary(fresh_lakes(count, sizes, ANY_ICE))
    yield "64x64", *summary(fresh_lakes(20, (64,), ANY_ICE))


def worlds():
    """Q-learning with no flags, off the plain lakes."""
    yield "World", *HEADER
    for name, world in BUILT_IN.items():
        yield name, *summary([world | {"seed": seed} for seed in range(100, 110)])
    yield "mazes, 5x5 to 15x15", *summary(fresh(maze, 60, seed=2032))
    yield "mazes, 21x21", *summary(fresh(maze, 20, seed=2033, sizes=(21,)))
    yield "continuing MDPs", *summary(fresh(mdp, 100, seed=2034, ends=(False,)))
    yield "episodic MDPs", *summary(fresh(mdp, 100, seed=2035, ends=(True,)))


def every_learner():
    yield "World", *LEARNERS
    for name, world in BUILT_IN.items():
        runs = [world | {"algorithm": algorithm, "seed": 100} for algorithm in LEARNERS]
        yield name, *(f"{share:.0%}" for share, _ in each(share_of_optimum, runs))


def mean_success(settings):
    return np.mean([train(Config(**settings | {"seed": s})).score.success for s in range(20)])


def mean_progress(settings):
    """How far the value has come, from a random policy's to the optimal one's."""
    runs = [train(Config(**settings | {"seed": seed})) for seed in range(100, 110)]
    world, best = runs[0].world, runs[0].score.best_value
    even_odds = np.full(world.shape, 1 / len(world.actions))
    aimless = start_value(world.model, even_odds, 0.99, world.max_steps)
    return np.mean([max(0, (run.score.value - aimless) / (best - aimless)) for run in runs])


def against_classic(measure, runs, lengths):
    runs = [run | {"score_every": 10**7} for run in runs]  # The curve is not wanted.
    yield "Length", "`classic`", "`default`", "Largest shortfall in one world"
    for unit, length in lengths:
        classic, default = (
            each(measure, [run | {unit: length, "preset": preset} for run in runs])
            for preset in ("classic", "default")
        )
        shortfall = f"{100 * max(0, *(classic - default)):.1f} points"
        yield f"{length:,} {unit}", f"{classic.mean():.0%}", f"{default.mean():.0%}", shortfall


def lengths():
    """`default` against `classic` on lakes and mazes, at lengths that people give."""
    runs = fresh_lakes(24, (4, 5, 6, 8, 10, 12, 16, 24), ANY_ICE, seed=2030)
    runs += [{"map": lake, "slippery": ice} for lake in ("4x4", "8x8") for ice in (True, False)]
    runs += [
        {"map": f"random:{size}", "hole_density": 0.02, "map_seed": 2030, "success_rate": rate}
        for size in (5, 7, 10)
        for rate in (1 / 3, 1)
    ]
    runs += fresh(maze, 8, seed=2036, sizes=(5, 7, 9, 11), step_rewards=(0,))
    return against_classic(mean_success, runs, LENGTHS)


def other_lengths():
    """The same in the other worlds."""
    runs = [world for world in BUILT_IN.values() if world.get("env") not in (None, "random-walk")]
    runs += fresh(mdp, 8, seed=2037, sizes=(5, 10, 20))
    runs += fresh(maze, 6, seed=2038, sizes=(5, 7, 9, 11), step_rewards=(-0.01, -0.04, -1))
    return against_classic(mean_progress, runs, LENGTHS[:5] + LENGTHS[7:])


def untuned():
    yield "Learner", *HEADER
    lakes = fresh_lakes(40, (4, 5, 6, 7, 8), (1 / 3,), seed=2029)
    for name in LEARNERS:
        yield name, *summary([lake | {"algorithm": name} for lake in lakes])
