"""Whether the remedies help: runs with settings chosen at random, and the same runs mended."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random

from tui_lake import Config, train
from tui_lake.config.algorithms import ALGORITHMS

WORLDS = (
    *({"map": lake, "slippery": ice} for lake in ("4x4", "8x8") for ice in (True, False)),
    {"map": "random:6", "hole_density": 0.25, "success_rate": 0.8},
    {"map": "random:5", "hole_reward": -1},
    {"env": "CliffWalking-v1"},
    {"env": "Taxi-v4"},
)
MISSTEPS = (
    *({}, {"episodes": 30}, {"episodes": 2000}, {"steps": 5000}, {"preset": "classic"}),
    *({"preset": "primer", "ties": "first"}, {"alpha": 0.9}, {"alpha": 0.001}, {"epsilon": 0}),
    *({"epsilon": 1}, {"gamma": 0.5}, {"gamma": 1}, {"max_steps": 12}, {"initial_value": -5}),
)


def mended(settings):
    """The first diagnosis of a run, and what its remedy gains; None if there is none."""
    run = train(Config(**settings))
    if not run.diagnoses:
        return None
    diagnosis = run.diagnoses[0]
    again = train(diagnosis.remedy.apply(run.config.request))
    gains = [
        getattr(again.score, name) - getattr(run.score, name)
        for name in ("success", "mean_return", "value")
        if name != "value" or run.config.gamma == again.config.gamma
    ]
    return diagnosis.code, max(gains) > 1e-6, diagnosis.remedy.label


def troubled_runs(count, seed):
    rng = Random(seed)
    for number in range(count):
        world, first, second = rng.choice(WORLDS), *rng.sample(MISSTEPS, 2)
        algorithm = rng.choice(["q-learning", rng.choice(list(ALGORITHMS))])
        yield world | first | second | {"algorithm": algorithm, "seed": number}


def remedies():
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        found = [each for each in pool.map(mended, troubled_runs(400, seed=2031)) if each]
    given, helped = Counter(code for code, *_ in found), Counter(c for c, ok, _ in found if ok)
    yield "First diagnosis", "Runs", "Scored higher with its remedy"
    for code, times in given.most_common():
        yield f"`{code}`", times, helped[code]
