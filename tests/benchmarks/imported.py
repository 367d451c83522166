"""Hits and false alarms of the diagnoses, on tables from plain-Python learners."""

from collections import Counter
from random import Random

from tests.homework import BUGS, WORLDS, Homework
from tui_lake.analysis.scores import is_near_optimal
from tui_lake.training.starting import run_from_table

SEED = 2032  # The thresholds were set on tables from other seeds.
GAMMAS = (0.9, 0.95, 0.99)
LENGTHS = (300, 1000, 3000, 10_000)
LONGER = {"4x4": 30_000, "firm 4x4": 100_000, "Blackjack": 300_000}
A_MILLION = ("4x4", "firm 4x4", "Blackjack")
OF_THE_TASK = ("step-limit", "discount")


def drawn(rng, world, **fixed):
    """With settings such as tutorials use."""
    settings = {
        "seed": rng.randrange(2**32),
        "alpha": rng.choice((0.01, 0.05, 0.1, 0.1, 0.2, 0.5, 0.8)),
        "gamma": rng.choice(GAMMAS),
        "least_epsilon": rng.choice((0.01, 0.05, 0.1, 0.3)),
        "decay": rng.choice((0.0005, 0.001, 0.005)),
    }
    return Homework(world, **settings | fixed)


def correct_learners(seed, each):
    rng = Random(seed)
    for world in WORLDS:
        for number in range(each):
            start = rng.choice(("zeros", "zeros", "ones", "random"))
            learner = drawn(rng, world, start=start, sarsa=rng.random() < 0.25)
            longer = [LONGER[world]] if world in LONGER and number % 3 == 0 else []
            yield learner, (*LENGTHS, *longer)
    for world in A_MILLION:
        yield drawn(rng, world, alpha=0.01), (1_000_000,)


def buggy_learners(seed, each):
    rng = Random(seed)
    for bug in BUGS:
        for world in ("4x4", "firm 4x4", "cliff", "taxi", "Blackjack"):
            if bug != "other-ice" or world != "Blackjack":
                length = {"cliff": 1000, "taxi": 3000, "Blackjack": 50_000}.get(world, 10_000)
                for _ in range(each):
                    yield drawn(rng, world, bug=bug, alpha=rng.choice((0.05, 0.1, 0.5))), (length,)


def first_code(run):
    return next((each.code for each in run.diagnoses if each.code not in OF_THE_TASK), None)


def is_good(run):
    return is_near_optimal(run.score.value, run.score.best_value)


def bugs():
    """With gamma stated."""
    found = {bug: [] for bug in BUGS}
    for learner, lengths in buggy_learners(SEED, each=4):
        runs = map(learner.examined, learner.tables(*lengths))
        found[learner.bug] += [(first_code(run), is_good(run)) for run in runs]
    yield "Bug", "Fell short: told", "Good policy: told", "First diagnosis"
    for bug, results in found.items():
        short, good = ([code for code, is_so in results if is_so == each] for each in (False, True))
        codes = Counter(code for code, _ in results if code).most_common()
        named = ", ".join(f"`{code}` {times}" for code, times in codes)
        yield BUGS[bug], _told(short), _told(good), named


def false_alarms():
    good, good_unstated, only_for_its_gamma, short, too_low, too_high = ([] for _ in range(6))
    for learner, lengths in correct_learners(SEED, each=30):
        for table in learner.tables(*lengths):
            stated, unstated = learner.examined(table), learner.examined(table, stated=False)
            (good if is_good(stated) else short).append(first_code(stated))
            if is_good(unstated):
                good_unstated.append(first_code(unstated))
            elif is_good(stated):
                only_for_its_gamma.append(first_code(unstated))
            if is_good(stated) and not learner.sarsa:
                for gamma in set(GAMMAS) - {learner.gamma}:
                    run = run_from_table(WORLDS[learner.world].merge(gamma=gamma), table)
                    (too_low if gamma < learner.gamma else too_high).append(first_code(run))
    yield "Correct learners", "Tables", "First diagnosis"
    for label, codes in {
        "Good policy, gamma stated": good,
        "Good policy, gamma not stated": good_unstated,
        "Good for its own gamma only, which is not stated": only_for_its_gamma,
        "Falls short, gamma stated": short,
        "Good Q-learning, too low a gamma stated": too_low,
        "Good Q-learning, too high a gamma stated": too_high,
    }.items():
        tally = Counter(f"`{code}`" if code else "none" for code in codes).most_common()
        yield label, len(codes), ", ".join(f"{code} {times}" for code, times in tally)


def _told(codes):
    return f"{sum(map(bool, codes))} of {len(codes)}" if codes else ""
