"""Whether the remedies help: runs with settings chosen at random, and the same runs mended."""

import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random

from tests.random_worlds import BUILT_IN, fresh, maze, mdp
from tui_lake import Config, train
from tui_lake.config.algorithms import LEARNERS

WORLDS = (
    *BUILT_IN.values(),
    *({"map": lake, "slippery": False} for lake in ("4x4", "8x8")),
    {"map": "random:6", "hole_density": 0.25, "success_rate": 0.8},
    {"map": "random:5", "hole_reward": -1},
)
MISSTEPS = (
    *({}, {"episodes": 30}, {"episodes": 2000}, {"steps": 5000}, {"preset": "classic"}),
    *({"preset": "primer", "ties": "first"}, {"alpha": 0.9}, {"alpha": 0.001}, {"epsilon": 0}),
    *({"epsilon": 1}, {"gamma": 0.5}, {"gamma": 1}, {"max_steps": 12}, {"initial_value": -5}),
)


def mended(settings):
    """Each diagnosis of a run, and whether its remedy gives a higher score."""
    with warnings.catch_warnings(action="ignore"):  # Some missteps have no effect on some learners.
        run = train(Config(**settings))
        requests = [each.remedy.apply(run.config.request) for each in run.diagnoses]
        agains = {repr(request): request for request in requests}
        helps = {key: is_better(train(request), run) for key, request in agains.items()}
    return [(each.code, helps[repr(r)]) for each, r in zip(run.diagnoses, requests, strict=True)]


def is_better(again, run):
    names = ["mean_return", *["success"] * run.world.has_goal]
    names += ["value"] * (run.config.gamma == again.config.gamma)
    return any(getattr(again.score, name) > getattr(run.score, name) + 1e-9 for name in names)


def troubled_runs(count, seed):
    rng = Random(seed)
    worlds = (*WORLDS, *fresh(maze, 4, seed, sizes=(5, 7)), *fresh(mdp, 4, seed, sizes=(5, 20)))
    for number in range(count):
        world, first, second = rng.choice(worlds), *rng.sample(MISSTEPS, 2)
        algorithm = rng.choice(["q-learning", rng.choice(list(LEARNERS))])
        yield world | first | second | {"algorithm": algorithm, "seed": number}


def remedies():
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        found = [each for run in pool.map(mended, troubled_runs(400, seed=2031)) for each in run]
    given, helped = Counter(code for code, _ in found), Counter(code for code, ok in found if ok)
    yield "Diagnosis", "Times given", "Scored higher with its remedy"
    for code, times in given.most_common():
        yield f"`{code}`", times, helped[code]
