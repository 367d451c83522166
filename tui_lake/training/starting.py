"""The ways a run comes to be: from nothing, from a table, from a planner, from another run."""

import warnings
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from tui_lake.analysis.estimating import plan_on_estimates
from tui_lake.analysis.planning import METHODS
from tui_lake.config import SETTINGS, Config, Settings, resolve
from tui_lake.config.setting import as_text
from tui_lake.errors import InputError
from tui_lake.text import clipped
from tui_lake.training.history import Episodes
from tui_lake.training.learner_engine import Engine
from tui_lake.training.pacing import Slicer
from tui_lake.training.run import Run, Source
from tui_lake.worlds.catalogue import build_world, made_whole, retirement_note
from tui_lake.worlds.model import Floats
from tui_lake.worlds.shaping import shaping_potential
from tui_lake.worlds.world import World

BUDGET = frozenset({"episodes", "steps", "score_every"})
_ROOM = 10_000_000


def train(config: Config | Settings | None = None) -> Run:
    """Train from scratch to the end. Given a run's `config`, this repeats that run."""
    run = new_run(config or Config())
    for note in run.notes:
        warnings.warn(note, stacklevel=2)
    slicer = Slicer()  # Compiled code cannot hear ctrl+c.
    while not run.finished:
        slicer.advance(run)
    return run


def solve(config: Config | Settings | None = None, method: str = "value-iteration") -> Run:
    """Work out the optimal table from the transition probabilities, or an estimate of them."""
    if method not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}.")
    request = config.request if isinstance(config, Settings) else config or Config()
    if not resolve(request).learner.learns_values:
        request = request.without("algorithm")
    config, world = settle(request)
    model = None if world.plans_on_estimates else world.exact_model
    METHODS[method](build_world(Config(map="SF/FG")).exact_model, 0.5)  # Compiles, untimed.
    began, planner = perf_counter(), partial(METHODS[method], gamma=config.gamma)
    plan = planner(model) if model else plan_on_estimates(world, planner, config.seed)
    seconds = perf_counter() - began
    values = (plan.q_table - shaping_potential(world, config)[:, None]) * world.playable[:, None]
    source: Source = "value-iteration" if method == "value-iteration" else "policy-iteration"
    run = run_from_table(config.request, values, source)
    run.seconds, run.residuals = seconds, plan.residuals
    return run


def settle(request: Config, *, from_table: bool = False) -> tuple[Settings, World]:
    """Build the world that is asked for, and work out the settings for it."""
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
    engine = Engine(config, world, values, _room_for(config), stepped=stepped)
    return Run(engine, engine.snapshot(), notes=_notes(config, world))


def run_from_table(request: Config, values: Floats, source: Source = "imported") -> Run:
    config, world = settle(request, from_table=True)
    _check_fit(values, world)
    engine = Engine(config, world, values, _room_for(config))
    return Run(engine, engine.snapshot(), source, notes=_notes(config, world))


def continued(run: Run, resets: Collection[str] = (), /, **changes: Any) -> Run:
    """A copy of a run that goes on under changed settings. The original stays as it is."""
    config, world = _amended(run, resets, changes)
    _check_fit(run.q_table, world)
    changed = {name for name in SETTINGS if getattr(config, name) != getattr(run.config, name)}
    if config.learner.learns_values != run.config.learner.learns_values and run.steps:
        raise InputError(
            f"{run.method} and {config.learner.title} keep different things in their tables, "
            "so one cannot carry on from the other."
        )

    history = run.history.with_room(max(run.episodes, len(_room_for(config).reward)))
    shift = run.engine.potential - shaping_potential(world, config)
    values = run.q_table + shift[:, None] if config.learner.learns_values else run.q_table
    stepped = run.engine.stepped and config.env == run.config.env
    engine = Engine(config, world, values, history, stepped=stepped)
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
    before = resolve(was, run.world.scale, from_table=from_table).values()
    after = resolve(at_old_length, world.scale, from_table=from_table).values()
    reached = {name for name in SETTINGS if before[name] != after[name]} | {*changes}
    if BUDGET & {*resets, *changes}:
        reached |= BUDGET
    kept = {name: value for name, value in run.config.values().items() if name not in reached}
    return replace(fresh, **kept), world


def _carry_over(old: Engine, new: Engine, changed: set[str]) -> None:
    """Keep all that was learned, except what a changed setting is there to replace."""
    before, fresh = old.snapshot(), new.snapshot()
    new_world = new.stepped != old.stepped or any(SETTINGS[n].group == "World" for n in changed)
    restart = new_world or bool(changed & {"algorithm", "shaping", "seed"})
    replaced = {"q_table"} | {
        name
        for name in ("alpha", "epsilon")
        if changed & {name, f"{name}_schedule", f"{name}_cooling"}
    }
    if "seed" in changed:
        replaced.add("dice")
    if restart:
        replaced.add("env_log")
    if new_world or changed & {"algorithm", "shaping"}:
        replaced |= {name for name in fresh.arrays if name.startswith("memory_")}
    arrays = {name: (fresh if name in replaced else before).arrays[name] for name in fresh.arrays}
    new.restore(before._replace(arrays=arrays))
    if restart:
        new.abandon_episode()


def _notes(config: Settings, world: World) -> list[str]:
    return [*retirement_note(config.request), *config.notes(), *world.notes()]


def _room_for(config: Settings) -> Episodes:
    # Zeroed memory costs nothing until it is written to.
    return Episodes.empty(min(config.episodes, config.steps or _ROOM, _ROOM) + 1)


def _check_fit(values: Floats, world: World) -> None:
    if values.shape != world.shape:
        raise InputError(
            "The table has {:,} states and {} actions, but {} has {:,} and {}.".format(
                *values.shape, world.title, *world.shape
            )
        )
