"""Why a table's policy is worse than the optimal one."""

from collections.abc import Iterator

import numpy as np

from tui_lake.analysis.diagnoses.terms import HOPELESS, LENGTH, Diagnosis, Evidence, Remedy
from tui_lake.analysis.evaluation import action_values, endless
from tui_lake.analysis.scores import (
    ceiling,
    course_of,
    is_near_optimal,
    on_other_ice,
    optimum,
    value_of,
)
from tui_lake.config import SETTINGS, Settings, resolve
from tui_lake.config.algorithms import LEARNERS
from tui_lake.config.defaults import PATIENT_GAMMA
from tui_lake.text import count, number, percent
from tui_lake.worlds.model import Floats
from tui_lake.worlds.shaping import shaping_potential

_SELDOM = 50
_SHORT_SIGHTED = 0.95
_EXPLORING = (
    *(name for name in SETTINGS if SETTINGS[name].group == "Exploration"),
    "initial_value",
)
_LEARNING_RATE = tuple(name for name in SETTINGS if name.startswith("alpha"))
_USUAL_LENGTH = "train for the default length"
_FRUGAL = next(name for name, learner in LEARNERS.items() if learner.needs_few_steps)


def about_the_learning(run: Evidence) -> Iterator[Diagnosis]:
    config, world = run.config, run.world
    best = optimum(world, config.gamma)
    value = value_of(world, run.policy, config.gamma)
    if is_near_optimal(value, best.value):
        return
    shortfall = (
        f"The policy's discounted value is {number(value)}; the optimal one's is "
        f"{number(best.value)}."
    )

    if run.untried and (other_ice := _other_ice(run)):
        yield other_ice
        return
    never_seen = world.has_goal and run.episodes > 0 and run.goals == 0 and best.success > 0
    if never_seen:
        yield Diagnosis(
            "goal-never-seen",
            f"The goal was never reached in {count(run.episodes, 'episode')}, so no reward from "
            "it ever entered the table.",
            _explore_more(run),
        )
    if loop := looping(run):
        yield loop
    has_trained = run.episodes or (run.steps and run.finished)  # An episode can outlast a run.
    if never_seen or not has_trained:
        return
    if harm := _harm_of_patience(run):
        yield Diagnosis(
            "discount",
            f"Gamma {config.gamma:g} puts almost no price on time, so {harm}. {shortfall}",
            _settle(run),
        )
        return
    nature = ""  # It comes first, since a small pane shows only the start.
    if not config.learner.learns_values:
        nature = "This learner can stall on a fair policy, once it seldom tries others. "
    elif not config.learner.off_policy:
        nature = "This learner allows for its own random moves, so can prefer a more cautious way. "

    # Weigh each state by how much of an optimal episode is spent there.
    weight = best.time_in / best.time_in.sum()
    tries = np.where(best.policy > 0, run.visits, 0).max(axis=1)
    neglected = float(weight[tries < _SELDOM].sum())
    remedy = _settle(run)
    could_explore = _uses_epsilon(config) and "algorithm" not in remedy.changes
    if neglected > 0.05 and run.last_epsilon <= 0.1 and could_explore:
        yield Diagnosis(
            "exploration-ended",
            f"Exploration ended too early: epsilon is down to {run.last_epsilon:.2g}, yet "
            f"{percent(neglected)} of the optimal policy's moves were tried fewer than {_SELDOM} "
            f"times. {nature}{shortfall}",
            _explore_more(run),
        )
    else:
        yield Diagnosis("not-settled", f"{nature}{_unrest(run, weight)} {shortfall}", remedy)


def _harm_of_patience(run: Evidence) -> str:
    """What a gamma of nearly 1 does to learning in this world, if anything."""
    gamma, world = run.config.gamma, run.world
    if gamma <= PATIENT_GAMMA or (gamma == 1 and run.config.learner.needs_few_steps):
        return ""  # At 1, a learner that plans takes a discount of its own, from the step limit.
    if world.scale.regime == "sparse":
        return "to a learner dawdling looks as good as arriving"
    goes_on = optimum(world, gamma).time_in.sum() > 0.9 * world.max_steps
    return "in a task that goes on and on, the values keep growing" if goes_on else ""


def _uses_epsilon(config: Settings) -> bool:
    return SETTINGS["epsilon"].applies(config)


def looping(run: Evidence) -> Diagnosis | None:
    model = run.world.exact_model
    trapped = endless(model, run.policy)
    if not trapped.any() or not run.world.has_goal:
        return None
    course = course_of(run.world, run.policy)
    stuck, best = float(course.still_in[trapped].sum()), optimum(run.world, run.config.gamma)
    # In some worlds it pays never to end.
    if stuck < 0.05 or best.time_in[endless(model, best.policy)].any():
        return None
    # Random ties help only a table that has nothing but ties where the policy is caught.
    caught = trapped & (course.still_in > 0)
    by_ties = run.config.ties == "first" and not np.ptp(run.table[caught], axis=1).any()
    by_ties &= "initial_value" not in run.config.request  # A gloomy start keeps to what it knows.
    return Diagnosis(
        "policy-loops",
        f"The greedy policy loops: {percent(stuck)} of its episodes get caught where its moves "
        f"never lead to an end, most often in state {np.argmax(course.still_in * trapped)}.",
        Remedy("break ties at random", {"ties": "random"}) if by_ties else _settle(run),
    )


def _unrest(run: Evidence, weight: Floats) -> str:
    """What is amiss with the table, where the optimal policy goes."""
    if not run.config.learner.learns_values:
        wrong = (run.policy * (optimum(run.world, run.config.gamma).policy == 0)).sum(axis=1)
        share = percent(float(weight @ wrong))
        return f"The preferences disagree with {share} of the optimal policy's moves."
    if run.config.learner.needs_few_steps:
        best = optimum(run.world, run.config.gamma).policy
        tries = count(round(float(weight @ (best * run.visits).sum(axis=1))), "time")
        return f"Its counted odds are still rough: an optimal move was tried {tries}, on average."
    table = run.table + shaping_potential(run.world, run.config)[:, None]
    targets = action_values(run.world.exact_model, table.max(axis=1), run.config.gamma)
    error = float(weight @ abs(targets - table).mean(axis=1))
    return (
        f"The values have not settled on the optimal ones: they are {error:.2g} from their own "
        "targets, on average, where the optimal policy goes."
    )


def _explore_more(run: Evidence) -> Remedy:
    return _back_to_default(run, _EXPLORING + _LEARNING_RATE, "explore as the default preset does")


def _settle(run: Evidence) -> Remedy:
    return _back_to_default(run, _LEARNING_RATE + _EXPLORING, "use the default preset's schedules")


def _back_to_default(run: Evidence, resets: tuple[str, ...], label: str) -> Remedy:
    """The smallest step towards the default run, or past it, that is known to help."""
    config, request = run.config, run.config.pinned_request
    if not run.finished and not run.untried:
        return Remedy("let it train to its end")
    usual = resolve(request.without(*resets, *LENGTH).merge(preset="default"), run.world.scale)
    steps, usual_steps = run.steps, usual.steps or 0
    length = LENGTH if steps < usual_steps else ()
    keep_ice = {"slippery": config.slippery} if "slippery" in config.takes else {}
    if _harm_of_patience(run):
        changes = {"gamma": 0.99, "preset": "default", **keep_ice}
        return Remedy("set gamma to 0.99", changes, resets + length)
    if config.learner.needs_few_steps:  # It has no schedules to get wrong.
        if steps < usual_steps / 2:
            return Remedy(_USUAL_LENGTH, {"preset": "default", **keep_ice}, LENGTH)
        return Remedy(f"train for {4 * steps:,} steps", {"steps": 4 * steps}, ("episodes",))
    is_plain = config.preset == "default" and not request.keys() & set(resets)
    had_its_chance = is_plain and (steps >= usual_steps / 2 or not request.keys() & {*LENGTH})
    if config.algorithm != "q-learning" and (had_its_chance or not _can_get_there(run)):
        # More of the same brings a learner no nearer to a policy that it is not aiming at.
        own = (*config.learner.settings, "params")
        changes = {"algorithm": "q-learning", "preset": "default", **keep_ice}
        return Remedy("use Q-learning", changes, resets + LENGTH + own)
    if not is_plain:
        return Remedy(label, {"preset": "default", **keep_ice}, resets + length)
    frugal = Remedy(f"use {_FRUGAL}, which needs fewer steps", {"algorithm": _FRUGAL}, LENGTH)
    if config.algorithm == "q-learning" and steps:
        its_steps = resolve(frugal.apply(request), run.world.scale).steps or 0
        if had_its_chance or steps >= its_steps / 2:
            return frugal
    return Remedy(_USUAL_LENGTH, resets=LENGTH)


def buys_time(remedy: Remedy) -> bool:
    """Whether it is for a run that lacked nothing but steps."""
    return "steps" in remedy.changes or remedy.changes.get("algorithm") == _FRUGAL


def _can_get_there(run: Evidence) -> bool:
    """Where blunders cost, only an off-policy learner is sure to come to the optimum."""
    learner = run.config.learner
    if not learner.learns_values and run.config.gamma < _SHORT_SIGHTED:
        return False  # Its steps shrink by gamma with each move of an episode.
    return learner.off_policy or run.world.scale.regime in ("sparse", "wager")


def _other_ice(run: Evidence) -> Diagnosis | None:
    if not run.world.has_goal or "slippery" not in run.config.takes:
        return None
    here = course_of(run.world, run.policy).success
    there = on_other_ice(run.config, run.policy)
    fit_here = here / max(ceiling(run.world).success, HOPELESS)
    fit_there = there.success / max(there.best_success, HOPELESS)
    if fit_there < 0.5 or fit_here > 0.5 * fit_there:
        return None
    moves = f"moves that {'slip' if there.slippery else 'do not slip'}"
    ground = there.ice if run.world.map_rows else moves
    return Diagnosis(
        "other-ice",
        f"This table seems to be for {ground}: it succeeds {percent(there.success)} of the "
        f"time there, and {percent(here)} here.",
        Remedy(f"use {ground}", {"slippery": there.slippery}),
    )
