"""How well the defaults do on random lakes. The defaults were tuned on other lakes than these."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from tui_lake import Config, train
from tui_lake.analysis.scores import optimum
from tui_lake.config.algorithms import ALGORITHMS
from tui_lake.worlds.catalogue import build_world

ANY_ICE = (1 / 3, 1 / 3, 1 / 3, 0.15, 0.5, 0.8, 0.95, 1)
HEADER = "Runs", "At 98% or more", "At 90% or more", "Worst", "Median", "Longest run"


def fresh_lakes(count, sizes, rates, seed=2028):
    generator, found = np.random.default_rng([seed, *sizes]), []
    while len(found) < count:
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


def share_of_optimum(settings):
    run = train(Config(**settings))
    return run.score.value / run.score.best_value, run.seconds


def summary(runs):
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        shares, seconds = np.transpose(list(pool.map(share_of_optimum, runs)))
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


def mean_success(settings):
    return np.mean([train(Config(**settings | {"seed": s})).score.success for s in range(10)])


def lengths():
    """`default` against `classic`, at lengths that people give."""
    yield "Length", "`classic`", "`default`", "Largest shortfall on one lake"
    lakes = fresh_lakes(40, (4, 5, 6, 8, 10, 12, 16, 24), ANY_ICE, seed=2030)
    lakes += [{"map": lake, "slippery": ice} for lake in ("4x4", "8x8") for ice in (True, False)]
    episodes = [("episodes", n) for n in (10, 30, 100, 300, 1000, 5000, 20_000)]
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        for unit, length in episodes + [("steps", 10**power) for power in (3, 4, 5, 6)]:
            classic, default = (
                np.array(list(pool.map(mean_success, [lake | more for lake in lakes])))
                for more in ({unit: length, "preset": name} for name in ("classic", "default"))
            )
            shortfall = f"{100 * max(0, *(classic - default)):.1f} points"
            yield f"{length:,} {unit}", f"{classic.mean():.0%}", f"{default.mean():.0%}", shortfall


def untuned():
    yield "Learner", *HEADER
    lakes = fresh_lakes(40, (4, 5, 6, 7, 8), (1 / 3,), seed=2029)
    for name in ALGORITHMS:
        yield name, *summary([lake | {"algorithm": name} for lake in lakes])
