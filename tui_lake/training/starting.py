"""The ways a run comes to be: from nothing, from a table, from a planner, from another run."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, cast

import numpy as np

from tui_lake.analysis.estimating import plan_on_estimates
from tui_lake.analysis.planning import best_total, plan
from tui_lake.analysis.scores import solution
from tui_lake.config import SETTINGS, Config, Settings, resolve
from tui_lake.config.algorithms import PLANNERS
from tui_lake.config.fixed_policy import RANDOM
from tui_lake.config.own_learners import OwnLearner
from tui_lake.config.setting import as_text
from tui_lake.errors import InputError
from tui_lake.text import clipped
from tui_lake.training.engine import Engine
from tui_lake.training.guarded_engine import GuardedEngine
from tui_lake.training.history import Episodes, Stages, first, with_room
from tui_lake.training.learner_engine import LearnerEngine
from tui_lake.training.planner_engine import PlannerEngine
from tui_lake.training.run import Run, Source
from tui_lake.worlds.catalogue import build_world, made_whole, retirement_note
from tui_lake.worlds.model import Floats
from tui_lake.worlds.shaping import shaping_potential
from tui_lake.worlds.world import World

BUDGET = frozenset({"episodes", "steps", "score_every", "iterations"})
PLANNING = ("order", "iterations", "tolerance")
_ROOM = 10_000_000


def solved(request: Config, method: str) -> Run:
    """The optimal table by the quickest way, as a run that a learner could go on from."""
    if method not in PLANNERS:
        raise InputError(f"method must be one of {', '.join(PLANNERS)}, not {method!r}.")
    request = for_a_table(request)
    if not resolve(request).learner.learns_values:
        request = request.without("algorithm", "params")
    config, world = settle(request)
    plan(build_world(Config(map="SF/FG")).exact_model, 0.5, method)  # Compiles, untimed.
    if world.plans_on_estimates:
        began, planner = perf_counter(), partial(plan, gamma=config.gamma, method=method)
        found = plan_on_estimates(world, planner, config.seed)
        found = replace(found, seconds=perf_counter() - began)
    else:
        best_total(world.exact_model, world.exact_model.reward, 1)  # Compiles for its stencil.
        found = solution(world, config.gamma, method)
    values = (found.q_table - shaping_potential(world, config)[:, None]) * world.playable[:, None]
    run = run_from_table(config.request, values, cast(Source, method))
    run.seconds, run.solver_residuals = found.seconds, found.residuals
    return run


def require_its_learner(request: Config) -> None:
    """For callers that would rather refuse before they have begun than at the first step."""
    if isinstance(learner := request.get("algorithm"), OwnLearner) and learner.is_absent:
        raise learner.absence()


def for_a_table(request: Config) -> Config:
    """Without what asks for a planner, which starts from nothing and cannot go on from a table."""
    plans = request.get("algorithm") in PLANNERS
    return request.without("policy", *PLANNING, *["algorithm"] * plans)


def settle(request: Config, *, from_table: bool = False) -> tuple[Settings, World]:
    """Build the world that is asked for, and work out the settings for it."""
    if isinstance(policy := request.get("policy"), str) and policy != RANDOM:
        raise InputError(f"The policy {policy} can only be held fixed from the start of a run.")
    request = made_whole(request)
    world = build_world(request)
    return resolve(request, world.scale, from_table=from_table), world


def new_run(config: Config | Settings) -> Run:
    config, world = settle(config) if isinstance(config, Config) else (config, build_world(config))
    # Rows where no one can stand are never read, and look less puzzling as zeros.
    values = np.zeros(world.shape)
    values[world.playable] = config.initial_value if config.learner.learns_values else 0
    stepped = (
        world.tutorials_step and config.preset != "default" and config.algorithm == "q-learning"
    )
    engine = new_engine(config, world, values, stepped=stepped)
    return Run(engine, engine.snapshot(), notes=_notes(config, world))


def new_engine(
    config: Settings, world: World, values: Floats, history: Any = None, *, stepped: bool = False
) -> Engine:
    if config.plans:
        if world.plans_on_estimates:
            raise InputError(
                f"{world.title} has no exact model to sweep. solve plans on an estimate of one."
            )
        return PlannerEngine(config, world, history or Stages.empty(1024))
    make = GuardedEngine if isinstance(config.learner, OwnLearner) else LearnerEngine
    return make(config, world, values, history or Episodes.empty(_room(config)), stepped=stepped)


def run_from_table(request: Config, values: Floats, source: Source = "imported") -> Run:
    config, world = settle(for_a_table(request), from_table=True)
    _check_fit(values, world)
    engine = new_engine(config, world, values)
    return Run(engine, engine.snapshot(), source, notes=_notes(config, world))


def continued(run: Run, resets: Collection[str] = (), /, **changes: Any) -> Run:
    """A copy of a run that goes on under changed settings. The original stays as it is."""
    if run.config.plans and changes.keys() & {"episodes", "steps", "algorithm"}:
        request = run.config.request.without("algorithm", *resets).merge(**changes)
        if not resolve(request).plans:  # A learner takes over the planner's table.
            return run_from_table(request, run.q_table, cast(Source, run.config.algorithm))
    config, world = _amended(run, resets, changes)
    _check_fit(run.q_table, world)
    changed = {name for name in SETTINGS if getattr(config, name) != getattr(run.config, name)}
    changed = changed - {"algorithm"} | (
        {"algorithm"} if _is_another(config, run.config) else set()
    )
    if config.plans and (not run.config.plans or changed & {"algorithm", "policy"}):
        raise InputError(f"{config.method} starts from zero, so cannot carry on from {run.method}.")
    if config.learner.learns_values != run.config.learner.learns_values and run.steps:
        raise InputError(
            f"{run.method} and {config.learner.title} keep different things in their tables, "
            "so one cannot carry on from the other."
        )

    history = with_room(first(run.engine.history, run.episodes), max(run.episodes, _room(config)))
    shift = run.engine.potential - shaping_potential(world, config)
    values = run.q_table + shift[:, None] if config.learner.learns_values else run.q_table
    stepped = run.engine.stepped and config.env == run.config.env
    engine = new_engine(config, world, values, history, stepped=stepped)
    _carry_over(run.engine, engine, changed - BUDGET)

    notes = _notes(config, world)
    if "initial_value" in changes and "initial_value" in changed:
        notes.append("initial_value has no effect on a run that has begun.")
    return replace(
        run,
        engine=engine,
        origin=engine.snapshot() if changed - BUDGET else run.origin,
        curve_points=list(run.curve_points) if run.steps else [],
        notes=notes,
        branches=run.branches + _branch(run, config, {*resets, *changes} & changed - BUDGET),
        ice_is_assumed=run.ice_is_assumed and "slippery" not in changes,
        _scored=None,
        _sampled=None,
        _followed={},
    )


def lengthened(run: Run) -> Run:
    """A finished run, set to train as long again."""
    if run.config.plans:
        if run.iterations < run.config.iterations:
            raise InputError("The values have settled, so more iterations would change nothing.")
        return continued(run, iterations=2 * run.iterations)
    by_steps = run.config.steps is not None and run.steps >= run.config.steps
    if by_steps:
        return continued(run, steps=2 * run.steps)
    return continued(run, episodes=2 * run.episodes)


def _branch(run: Run, config: Settings, names: set[str]) -> tuple[tuple[int, str], ...]:
    changes = [
        f"{SETTINGS[name].label} {as_text(getattr(run.config, name))} → {as_text(value)}"
        for name, value in config.values().items()
        if name in names
    ]
    return ((run.episodes, clipped(", ".join(changes), 200)),) if changes and run.steps else ()


def _amended(run: Run, resets: Collection[str], changes: dict[str, Any]) -> tuple[Settings, World]:
    """A run's settings, altered only where these changes reach.

    A new length alone refits nothing, and nor does a later release with other defaults.
    """
    was, from_table = run.config.request, run.source != "trained"
    if not resets and not changes:
        return run.config, run.world
    fresh, world = settle(was.without(*resets).merge(**changes), from_table=from_table)
    at_old_length = Config(**fresh.request.without(*BUDGET), **{n: was[n] for n in BUDGET & {*was}})
    before = resolve(run.config.pinned_request, run.world.scale, from_table=from_table).values()
    after = resolve(at_old_length, world.scale, from_table=from_table).values()
    reached = {name for name in SETTINGS if before[name] != after[name]} | {*changes}
    if BUDGET & {*resets, *changes}:
        reached |= BUDGET
    kept = {name: value for name, value in run.config.values().items() if name not in reached}
    return Settings.checked(fresh.request, fresh.takes, fresh.learner, fresh.values() | kept), world


def _is_another(one: Settings, other: Settings) -> bool:
    """A user's learner is the same one under any name, and another one once it is edited."""
    ours, theirs = (getattr(each.learner, "fingerprint", each.algorithm) for each in (one, other))
    return ours != theirs


def _carry_over(old: Engine, new: Engine, changed: set[str]) -> None:
    """Keep all that was learned, except what a changed setting is there to replace."""
    before, fresh = old.snapshot(), new.snapshot()
    if not isinstance(new, LearnerEngine):
        new.restore(before)
        if changed and isinstance(new, PlannerEngine):
            new.begin_afresh()
        return
    if _is_an_edit(old, new):
        changed = changed - {"algorithm"}
    # A setting can decide the size of a learner's memory.
    is_resized = any(
        name not in before.arrays or before.arrays[name].shape != array.shape
        for name, array in new.arrays().items()
    )
    new_world = new.stepped != old.stepped or any(SETTINGS[n].group == "World" for n in changed)
    restart = new_world or is_resized or bool(changed & {"algorithm", "shaping", "seed"})
    replaced = {"q_table"} | {
        name
        for name in ("alpha", "epsilon")
        if changed & {name, f"{name}_schedule", f"{name}_cooling"}
    }
    if "seed" in changed:
        replaced.add("dice")
    if restart:
        replaced.add("env_log")
    if new_world or is_resized or changed & {"algorithm", "shaping"}:
        replaced |= {name for name in fresh.arrays if name.startswith("memory_")}
    arrays = {name: (fresh if name in replaced else before).arrays[name] for name in fresh.arrays}
    new.restore(before._replace(arrays=arrays))
    if restart:
        new.abandon_episode()


def _is_an_edit(old: Engine, new: LearnerEngine) -> bool:
    """Whether it is the same user's learner with other code, which can go on with its memory."""
    is_same = old.config.learner.title == new.learner.title and isinstance(old, GuardedEngine)
    kinds = [{name: array.dtype for name, array in each.arrays().items()} for each in (old, new)]
    return is_same and kinds[0] == kinds[1] and not new.damage_in(old.snapshot())


def _notes(config: Settings, world: World) -> list[str]:
    return [*retirement_note(config.request), *config.notes(), *world.notes()]


def _room(config: Settings) -> int:
    # Zeroed memory costs nothing until it is written to.
    return 1024 if config.plans else min(config.episodes, config.steps or _ROOM, _ROOM) + 1


def _check_fit(values: Floats, world: World) -> None:
    if values.shape != world.shape:
        raise InputError(
            "The table has {:,} states and {} actions, but {} has {:,} and {}.".format(
                *values.shape, world.title, *world.shape
            )
        )
