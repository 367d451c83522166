"""Why a planner's policy is worse than the optimal one, or a fixed policy's values are off."""

from collections.abc import Iterator

import numpy as np

from tui_lake.analysis.diagnoses.terms import LENGTH, Diagnosis, Evidence, Remedy
from tui_lake.analysis.scores import (
    is_close_estimate,
    is_near_optimal,
    optimum,
    truth_about,
    value_of,
)
from tui_lake.config import SETTINGS
from tui_lake.text import count, number

_RATES = tuple(name for name in SETTINGS if name.startswith("alpha"))


def about_the_plan(run: Evidence) -> Iterator[Diagnosis]:
    config, world = run.config, run.world
    best = optimum(world, config.gamma).value
    value = value_of(world, run.policy, config.gamma)
    if is_near_optimal(value, best):
        if run.gave_up and config.request.get("iterations") is None:
            yield from filter(None, [_cut_short(run, "The policy is good, but they mean little.")])
        return
    shortfall = f"The policy's value is {number(value)}; the optimal one's is {number(best)}."
    if cut_short := _cut_short(run, shortfall):
        yield cut_short
    elif config.gamma == 1:
        yield Diagnosis(
            "discount",
            "Gamma 1 puts no price on time or on the step limit, so by these values dawdling is "
            f"as good as arriving. {shortfall}",
            Remedy("set gamma to 0.99", {"gamma": 0.99}),
        )


def about_the_estimate(run: Evidence) -> Iterator[Diagnosis]:
    """A fixed policy is not meant to be the best. Only its values can be wrong."""
    truth = truth_about(run.world, run.policy, run.config.gamma)
    estimates = (run.policy * run.table).sum(axis=1)
    error = float(np.sqrt(np.mean((estimates - truth.values)[truth.met] ** 2)))
    size = float(abs(truth.values[truth.met]).max())
    if not run.steps or is_close_estimate(error, size):
        return
    off = f"The values are {error:.2g} from the policy's exact ones, which reach {number(size)}."
    if run.config.plans:
        yield from filter(None, [_cut_short(run, off)])
        return
    seldom = int((run.visits.sum(axis=1) < 100)[truth.met].sum())
    cause = f" The policy came fewer than 100 times to {count(seldom, 'state')}." * bool(seldom)
    if not run.finished:
        remedy = Remedy("let it train to its end")
    elif seldom or run.config.request.keys().isdisjoint((*_RATES, *LENGTH, "preset")):
        changes = {"algorithm": "value-iteration"}
        remedy = Remedy("work them out with a planner", changes, (*_RATES, *LENGTH, "params"))
    else:
        changes = {"preset": "default"}
        remedy = Remedy("use the default preset's alpha and length", changes, _RATES + LENGTH)
    yield Diagnosis("not-settled", off + cause, remedy)


def _cut_short(run: Evidence, shortfall: str) -> Diagnosis | None:
    config, limits = run.config, ("iterations", "tolerance")
    if not run.finished:
        cause, remedy = "It has not finished.", Remedy("let it run to its end")
    elif any(config.request.get(name) is not None for name in limits):
        asked = " or ".join(f"{n} {config.request[n]:g}" for n in limits if config.request.get(n))
        cause = f"It stopped at {asked}, before the values had spread and settled."
        remedy = Remedy("let the values settle", resets=limits)
    elif run.gave_up:
        cause = (
            f"At gamma {config.gamma:g} the values were still growing or moving when it gave up."
        )
        remedy = Remedy("set gamma to 0.99", {"gamma": 0.99})
    else:
        return None
    return Diagnosis("not-settled", f"{cause} {shortfall}", remedy)
