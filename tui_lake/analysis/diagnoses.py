"""Why a run is short of the ceiling, and the change most likely to help.

Two gaps are looked at in turn. The first is between the ceiling and the policy that these settings
make optimal, which no amount of training closes. The second is between that policy and this one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tui_lake.analysis.evaluation import action_values, follow, start_value
from tui_lake.analysis.planning import best_total
from tui_lake.analysis.reach import leading_to
from tui_lake.analysis.scores import ceiling, is_near_optimal, on_other_ice, optimum
from tui_lake.config import SETTINGS, Config
from tui_lake.config.environments import MAX_STEP_LIMIT
from tui_lake.text import count, number, percent
from tui_lake.worlds.lake_maps import with_path
from tui_lake.worlds.model import Counts, Floats
from tui_lake.worlds.world import World, build_world, shaping_potential

PATIENT_GAMMA = 0.999
"""Above this, taking longer costs a learner too little to notice."""

_HOPELESS = 1e-3
_LONGER = 5
_LIMIT_COSTS = 0.8
_SETTING_COSTS = 0.9
_SELDOM = 50
_REWARDS = ("goal_reward", "hole_reward", "step_reward")
_EXPLORING = (
    *(name for name in SETTINGS if SETTINGS[name].group == "Exploration"),
    "initial_value",
)
_LEARNING_RATE = tuple(name for name in SETTINGS if name.startswith("alpha"))
_LENGTH = ("episodes", "steps", "score_every")


@dataclass(frozen=True)
class Remedy:
    label: str
    changes: dict[str, Any] = field(default_factory=dict)
    resets: tuple[str, ...] = ()
    """Settings handed back to the preset."""

    def apply(self, config: Config) -> Config:
        return config.without(*self.resets).updated(**self.changes)

    def trimmed(self, config: Config) -> "Remedy":
        """Without the parts that would change nothing."""
        resets = tuple(name for name in self.resets if name in config.given)
        rest = config.without(*resets).updated(preset=self.changes.get("preset", config.preset))
        changes = {
            name: value
            for name, value in self.changes.items()
            if getattr(config if name == "preset" else rest, name) != value
        }
        return Remedy(self.label, changes, resets)

    def as_flags(self) -> str:
        """The change as it would be typed; empty for a new map."""
        flags = [
            f"--{'' if value else 'no-'}{name}"
            if isinstance(value, bool)
            else f"{SETTINGS[name].flag} {value}"
            for name, value in self.changes.items()
            if name != "map"
        ]
        if self.resets:
            flags.append(f"without {', '.join(SETTINGS[name].flag for name in self.resets)}")
        return " ".join(flags)


@dataclass(frozen=True)
class Diagnosis:
    code: str
    message: str
    remedy: Remedy


@dataclass(frozen=True)
class Evidence:
    config: Config
    world: World
    table: Floats
    policy: Floats
    visits: Counts
    episodes: int
    goals: int
    last_epsilon: float
    finished: bool
    untried: bool
    """Whether the table has yet to be trained under these settings."""


def diagnose(run: Evidence) -> list[Diagnosis]:
    """The most fundamental cause first."""
    found = list(_about_the_task(run.config, run.world)) if run.world.has_goal else []
    if not found or found[0].code != "unwinnable":
        found += _about_the_learning(run)
    found.sort(key=lambda each: (each.code != "other-ice", each.code == "discount"))
    return [replace(each, remedy=each.remedy.trimmed(run.config)) for each in found]


def _about_the_task(config: Config, world: World) -> Iterator[Diagnosis]:
    model, best = world.exact_model, ceiling(world).success
    longer = min(max(_LONGER * world.max_steps, _usual_limit(config)), MAX_STEP_LIMIT)
    # On a huge lake, working out a longer limit would take longer than the run.
    affordable = longer * model.reward.size < 4e9
    with_time = best
    if best < _LIMIT_COSTS and affordable:
        with_time = best_total(model, model.success, longer)

    if with_time < _HOPELESS and config.family == "lake":
        yield _unwinnable(config, world, best)
        return
    if best < _LIMIT_COSTS * with_time:
        yield Diagnosis(
            "step-limit",
            f"The step limit holds the score down: no policy can pass {percent(best)} in "
            f"{count(world.max_steps, 'step')}, but with {longer:,} one reaches "
            f"{percent(with_time)}.",
            Remedy(f"allow {longer:,} steps", {"max_steps": longer}),
        )
    if optimum(world, config.gamma).success < _SETTING_COSTS * best:
        yield from _wrong_aim(config, world, best)


def _usual_limit(config: Config) -> int:
    return build_world(config.filled(max_steps=None)).max_steps


def _unwinnable(config: Config, world: World, best: float) -> Diagnosis:
    rows, opened = world.recipe.rows, with_path(world.recipe.rows)
    if holes := "".join(rows).count("H") - "".join(opened).count("H"):
        return Diagnosis(
            "unwinnable",
            "This lake cannot be won: the ceiling is 0%, as every way from S to G crosses at "
            f"least {count(holes, 'hole')}.",
            Remedy(f"freeze {count(holes, 'hole')} over", {"map": opened}),
        )
    return Diagnosis(
        "unwinnable",
        "This lake cannot be won in practice: there is a path, but on this ice the best possible "
        f"policy reaches the goal with probability {number(best)}.",
        Remedy("turn slipping off", {"slippery": False}),
    )


def _wrong_aim(config: Config, world: World, best: float) -> Iterator[Diagnosis]:
    """The optimal policy itself is far below the ceiling: blame the rewards or the discount."""
    aimed = optimum(world, config.gamma).success
    if config.family == "lake":
        plain_world = build_world(
            config.filled(**{name: SETTINGS[name].default for name in _REWARDS})
        )
        plain = optimum(plain_world, config.gamma).success
        if aimed < _SETTING_COSTS * plain:
            yield Diagnosis(
                "reward-misleads",
                "The rewards pay for something other than the goal: the policy that earns most "
                f"reaches G {percent(aimed)} of the time, against {percent(plain)} if only G paid.",
                Remedy("pay for the goal alone", resets=_REWARDS),
            )
            return
    others = {}
    for gamma in (0.99, 0.995, 0.999):  # The lowest that will do, as it is the easiest to learn.
        others[gamma] = optimum(world, gamma).success
        if others[gamma] >= _SETTING_COSTS * best and aimed < _SETTING_COSTS * others[gamma]:
            break
    gamma = max(others, key=others.__getitem__)
    if aimed < _SETTING_COSTS * others[gamma]:
        habit = "a quicker, riskier route" if gamma > config.gamma else "too slow a route"
        yield Diagnosis(
            "discount",
            f"Gamma {config.gamma:g} prefers {habit}: its optimal policy succeeds "
            f"{percent(aimed)} of the time, against {percent(others[gamma])} at gamma {gamma:g} "
            f"and a ceiling of {percent(best)}.",
            Remedy(f"set gamma to {gamma:g}", {"gamma": gamma}),
        )


def _other_ice(run: Evidence) -> Diagnosis | None:
    if not run.world.has_goal:
        return None
    here = follow(run.world.exact_model, run.policy, run.world.max_steps).success
    there = on_other_ice(run.config, run.policy)
    fit_here = here / max(ceiling(run.world).success, _HOPELESS)
    fit_there = there.success / max(there.best_success, _HOPELESS)
    if fit_there < 0.5 or fit_here > 0.5 * fit_there:
        return None
    return Diagnosis(
        "other-ice",
        f"This table seems to be for {there.ice}: it succeeds {percent(there.success)} of the "
        f"time there, and {percent(here)} here.",
        Remedy(f"use {there.ice}", {"slippery": there.slippery}),
    )


def _about_the_learning(run: Evidence) -> Iterator[Diagnosis]:
    config, world, model = run.config, run.world, run.world.exact_model
    best = optimum(world, config.gamma)
    value = start_value(model, run.policy, config.gamma, world.max_steps)
    if is_near_optimal(value, best.value):
        return
    shortfall = (
        f"The policy is worth {number(value)}, against {number(best.value)} for the optimal one."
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
    if loop := _loop(run):
        yield loop
    if never_seen or not run.episodes:
        return
    if config.gamma > PATIENT_GAMMA and config.family == "lake":
        yield Diagnosis(
            "discount",
            f"Gamma {config.gamma:g} puts almost no price on time, so to a learner dawdling looks "
            f"as good as arriving. {shortfall}",
            Remedy("set gamma to 0.99", {"gamma": 0.99}),
        )
        return
    if _uses_epsilon(config) and not config.learner.off_policy:
        shortfall += " This learner allows for its own random moves, so may prefer a safer route."

    # Weigh each state by how much of an optimal episode is spent there.
    weight = best.time_in / best.time_in.sum()
    tries = np.where(best.policy > 0, run.visits, 0).max(axis=1)
    neglected = float(weight[tries < _SELDOM].sum())
    if neglected > 0.05 and run.last_epsilon <= 0.1 and _uses_epsilon(config):
        yield Diagnosis(
            "exploration-ended",
            f"Exploration ended too early: epsilon is down to {run.last_epsilon:.2g}, yet on "
            f"{percent(neglected)} of the best route the right move was tried fewer than "
            f"{_SELDOM} times. {shortfall}",
            _explore_more(run),
        )
    else:
        yield Diagnosis("not-settled", f"{_unrest(run, weight)} {shortfall}", _settle(run))


def _uses_epsilon(config: Config) -> bool:
    return SETTINGS["epsilon"].applies(config)


def _loop(run: Evidence) -> Diagnosis | None:
    model = run.world.exact_model
    trapped = np.ones(run.world.n_states, np.bool_)
    trapped[leading_to(model, model.terminated, run.policy > 0)] = False
    if not trapped.any() or not run.world.has_goal:
        return None
    course = follow(model, run.policy, run.world.max_steps)
    if (stuck := float(course.still_in[trapped].sum())) < 0.05:
        return None
    by_ties = run.config.ties == "first"
    return Diagnosis(
        "policy-loops",
        f"The greedy policy loops: {percent(stuck)} of its episodes get caught where its moves "
        f"never lead to an end, most often in state {np.argmax(course.still_in * trapped)}.",
        Remedy("break ties at random", {"ties": "random"}) if by_ties else _settle(run),
    )


def _unrest(run: Evidence, weight: Floats) -> str:
    """How far the table is from agreeing with itself, along the best route."""
    if not run.config.learner.learns_values:
        wrong = (run.policy * (optimum(run.world, run.config.gamma).policy == 0)).sum(axis=1)
        share = percent(float(weight @ wrong))
        return f"The preferences have not settled: on {share} of the best route they are wrong."
    table = run.table + shaping_potential(run.world, run.config)[:, None]
    targets = action_values(run.world.exact_model, table.max(axis=1), run.config.gamma)
    error = float(weight @ abs(targets - table).mean(axis=1))
    return (
        f"The values have not settled: along the best route they are still {error:.2g} from "
        "their targets, on average."
    )


def _explore_more(run: Evidence) -> Remedy:
    return _back_to_default(run, _EXPLORING + _LEARNING_RATE, "explore as the default preset does")


def _settle(run: Evidence) -> Remedy:
    return _back_to_default(run, _LEARNING_RATE + _EXPLORING, "use the default preset's schedules")


def _back_to_default(run: Evidence, resets: tuple[str, ...], label: str) -> Remedy:
    """The smallest of: the default schedules, the default length, Q-learning, more steps."""
    config = run.config
    if not run.finished and not run.untried:
        return Remedy("let it train to its end")
    if config.preset != "default" or config.given.keys() & set(resets):
        keep_ice = {"slippery": config.slippery} if config.family == "lake" else {}
        return Remedy(label, {"preset": "default", **keep_ice}, resets + _LENGTH)
    if not run.episodes or "episodes" in config.given:
        return Remedy("train for the default length", resets=_LENGTH)
    if config.gamma > PATIENT_GAMMA:
        return Remedy("set gamma to 0.99", {"gamma": 0.99})
    if config.algorithm != "q-learning" and "steps" not in config.given:
        return Remedy("use Q-learning", {"algorithm": "q-learning"})
    steps = 4 * int(run.visits.sum())
    return Remedy(f"train for {steps:,} steps", {"steps": steps})
