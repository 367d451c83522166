"""The core and the command line against their peers."""

import os
import subprocess
from functools import partial
from statistics import median

import numpy as np

from tests.benchmarks import peers
from tests.benchmarks.timing import (
    forget_solutions,
    median_seconds,
    one_core,
    peak_megabytes,
    run,
    timed,
)
from tui_lake import Config, QLearningAgent, solve, train
from tui_lake.analysis.evaluation import greedy_policy, start_value
from tui_lake.analysis.planning import policy_iteration, value_iteration
from tui_lake.config.algorithms import LEARNERS
from tui_lake.text import duration
from tui_lake.worlds.catalogue import build_world


def rate(steps_and_seconds):
    return steps_and_seconds[0] / steps_and_seconds[1]


def whole_run(config):
    """Steps and seconds, from nothing to the final exact score."""

    def work():
        run = train(config)
        return run.score and run.steps

    forget_solutions()
    return timed(work)


def our_rate(repeats=15, **settings):
    whole_run(Config(**settings))
    return median(rate(whole_run(Config(seed=seed, **settings))) for seed in range(repeats))


def training():
    yield "Lake", "Trainer", "Steps a second", "tui-lake is faster by"
    for lake in ("4x4", "8x8"):
        with one_core():
            scan = peers.jax_scan(build_world(Config(map=lake)), 2_000_000)
            rates = {
                "tui-lake": our_rate(preset="classic", map=lake),
                "JAX scan": median(rate(scan()) for _ in range(7)),
                "plain loop": rate(peers.plain_loop(lake, 20_000)),
            }
            if python := os.environ.get("BETTERMDPTOOLS_PYTHON"):
                printed = subprocess.check_output([python, "-c", peers.BETTERMDPTOOLS, lake])
                rates["bettermdptools"] = float(printed.split()[-1])
        for name, value in rates.items():
            ratio = rates["tui-lake"] / value
            yield lake, name, f"{value:,.0f}", "" if ratio == 1 else f"{ratio:,.1f}x"


def learners():
    yield "Learner", "Million steps a second, 8x8", "Slower than Q-learning", "64x64"
    reference = None
    for name in LEARNERS:
        small = our_rate(5, preset="classic", map="8x8", algorithm=name, steps=3_000_000)
        large = train(Config(map="random:64", algorithm=name, steps=10_000_000, score_every=10**7))
        reference = reference or small
        ratio = f"{reference / small:.1f}x"
        yield name, f"{small / 1e6:.0f}", ratio, f"{large.steps / large.seconds / 1e6:.0f}"


def stepped():
    yield "World", "Bare `env.step` a second", "tui-lake, scoring included", "Ratio"
    worlds = (
        ("MountainCar-v0", {}, 1),
        ("Taxi-v4", {"fickle_passenger": True}, 1),
        ("Blackjack-v1", {}, 15),  # It has a model, and shows what that is worth.
    )
    for env, arguments, repeats in worlds:
        train(Config(env=env, env_args=arguments, steps=10))
        configs = (Config(env=env, env_args=arguments, seed=seed) for seed in range(repeats))
        ours = median(rate(whole_run(config)) for config in configs)
        bare = rate(peers.bare_stepping(env, arguments, 300_000))
        yield env, f"{bare:,.0f}", f"{ours:,.0f}", f"{ours / bare:.3g}x"


def control():
    yield "World", "Method", "Return, by seed", "Median time"
    for env in ("MountainCar-v0", "CartPole-v1"):
        for method in (solve, train):
            runs = [timed(partial(method, Config(env=env, seed=seed))) for seed in range(3)]
            returns = ", ".join(f"{run.curve[-1].mean_return:.0f}" for run, _ in runs)
            yield env, f"`{method.__name__}`", returns, duration(median(t for _, t in runs))


def planning():
    yield "Lake", "Planner", "Time", "Value iteration is faster by", "Value of its policy"
    for size in (64, 128, 256):
        world = build_world(Config(map=f"random:{size}"))
        problem = peers.quantecon_problem(world, 0.99)
        planners = {
            "value iteration": lambda m=world.model: value_iteration(m, 0.99).q_table,
            "policy iteration": lambda m=world.model: policy_iteration(m, 0.99).q_table,
            "quantecon MPI": lambda p=problem: np.eye(4)[
                p.solve("mpi", epsilon=1e-8, max_iter=100_000).sigma
            ],
        }
        ours = None
        for name, plan in planners.items():
            seconds = median_seconds(plan, 9 if size == 64 else 3)
            ours = ours or seconds
            value = start_value(world.model, greedy_policy(plan(), "first"), 0.99, 0)
            ratio = "" if seconds == ours else f"{seconds / ours:.1f}x"
            yield f"{size}x{size}", name, duration(seconds), ratio, f"{value:.6g}"


def standalone():
    yield "World", "Agent", "A step's `act` and `update`", "`QLearningAgent` is faster by"
    for env in ("FrozenLake-v1", "Taxi-v4"):
        shape, steps = peers.recorded_steps(env, 50_000)
        agent = QLearningAgent(*shape, epsilon=0.1)

        def ours(agent=agent, steps=steps):
            for state, reward, next_state, terminated in steps:
                agent.update(state, agent.act(state), reward, next_state, terminated)

        loops = {"`QLearningAgent`": ours, "NumPy": partial(peers.two_lines, shape, steps, 0.1)}
        best = np.min([[timed(loop)[1] for loop in loops.values()] for _ in range(9)], axis=0)
        for name, seconds in zip(loops, best, strict=True):
            ratio = "" if seconds == best[0] else f"{seconds / best[0]:.1f}x"
            yield env, name, f"{seconds / len(steps) * 1e6:.2f} µs", ratio


def pipeline():
    yield "Whole pipeline", "Plain loop, two trainings", "Share"
    ours = median_seconds(lambda: run("pipeline --skip-animation"), 7)
    theirs = sum(peers.plain_loop("4x4", 20_000, slippery)[1] for slippery in (True, False))
    yield duration(ours), duration(theirs), f"{ours / theirs:.1%}"


def memory():
    yield "Command", "Peak memory"
    for command in (
        "train --preset classic --episodes 10000000",
        "solve --map random:256",
        "sweep --preset classic --episodes 500 --seeds 1000",
        "sweep --preset classic --episodes 500 --seeds 10000",
    ):
        yield f"`{command}`", f"{peak_megabytes(command)} MB"


WORLDS = {
    "4x4": "",
    "4x4, ten times as long": "--steps 32000000",
    "Taxi": "--env Taxi-v4",
    "64x64": "--map random:64",
    "256x256": "--map random:256",
}


def commands():
    """Whole processes, start-up included."""
    yield "Seconds", *WORLDS
    cold = timed(lambda: run("train", NUMBA_CACHE_DIR="empty"))[1]
    yield "`train`, first ever", f"{cold:.1f}", *[""] * (len(WORLDS) - 1)
    run("solve --env Taxi-v4")
    for name, command in {
        "train": "train {flags} --out {at}.npz",
        "solve": "solve {flags}",
        "eval": "eval {at}.npz",
        "show": "show {at}.npz",
        "replay": "replay {at}.npz",
        "export (table)": "export {at}.npz --out {at}.csv",
        "export (figures)": "export {at}.npz --out figures-{at}",
    }.items():
        lines = [command.format(flags=flags, at=at) for at, flags in enumerate(WORLDS.values())]
        yield f"`{name}`", *(f"{timed(lambda line=line: run(line))[1]:.1f}" for line in lines)
    whole_run(Config(map="random:12", episodes=1))
    calls = {"train": lambda c: train(c).score, "solve": lambda c: solve(c).score}
    for name, call in calls.items():
        row = []
        for flags in WORLDS.values():
            config = Config(**dict([flags.removeprefix("--").split()] if flags else []))
            forget_solutions()
            row.append(f"{timed(lambda config=config, call=call: call(config))[1]:.2f}")
        yield f"Python `{name}`", *row
