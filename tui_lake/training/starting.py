"""The ways a run comes to be: from nothing, from a table, from a planner, from another run."""

import warnings
from collections.abc import Collection
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from tui_lake.analysis.planning import METHODS
from tui_lake.config import SETTINGS, Config
from tui_lake.errors import InputError
from tui_lake.training.defaults import resolve
from tui_lake.training.engine import Engine
from tui_lake.training.history import Episodes
from tui_lake.training.pacing import Slicer
from tui_lake.training.run import Run, Source
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World, build_world, shaping_potential

BUDGET = frozenset({"episodes", "steps", "score_every"})
_ROOM = 10_000_000


def train(config: Config | None = None) -> Run:
    """Train from scratch to the end."""
    run = new_run(config or Config())
    for note in run.notes:
        warnings.warn(note, stacklevel=2)
    slicer = Slicer()  # Compiled code cannot hear ctrl+c.
    while not run.finished:
        slicer.advance(run)
    return run


def solve(config: Config | None = None, method: str = "value-iteration") -> Run:
    """Work out the optimal table from the transition probabilities."""
    if method not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}.")
    config = config or Config()
    if not config.learner.learns_values:
        config = config.without("algorithm")
    world = build_world(config)
    model = world.exact_model
    METHODS[method](build_world(Config(map="SF/FG")).exact_model, 0.5)  # Compiles, untimed.
    began = perf_counter()
    plan = METHODS[method](model, config.gamma)
    seconds = perf_counter() - began
    values = (plan.q_table - shaping_potential(world, config)[:, None]) * world.playable[:, None]
    source: Source = "value-iteration" if method == "value-iteration" else "policy-iteration"
    run = run_from_table(config, values, source)
    run.seconds, run.residuals = seconds, plan.residuals
    return run


def new_run(config: Config) -> Run:
    world = build_world(config)
    resolved = resolve(config, world)
    # Rows where no one can stand are never read, and look less puzzling as zeros.
    values = np.zeros(world.shape)
    values[world.playable] = resolved.initial_value if config.learner.learns_values else 0
    engine = Engine(resolved, world, values, _room_for(resolved))
    return Run(engine, engine.snapshot(), notes=config.notes())


def run_from_table(config: Config, values: Floats, source: Source = "imported") -> Run:
    world = build_world(config)
    _check_fit(values, world)
    resolved = resolve(config, world, from_table=True)
    engine = Engine(resolved, world, values, _room_for(resolved))
    return Run(engine, engine.snapshot(), source, notes=config.notes())


def continued(run: Run, resets: Collection[str] = (), /, **changes: Any) -> Run:
    """A copy of a run that goes on under changed settings. The original stays as it is."""
    asked = run.config.without(*resets).updated(**changes)
    world = build_world(asked)
    _check_fit(run.q_table, world)
    config = resolve(asked, world, from_table=run.source != "trained")
    if {
        *resets,
        *changes,
    } <= BUDGET:  # Even a schedule that was fitted to the old length stays put.
        config = config.filled(**run.config.model_dump(exclude=set(BUDGET)))
    elif config.alpha_cooling and "alpha_cooling" not in config.given:
        config = config.filled(alpha_cooling=run.config.alpha_cooling)
    changed = {name for name in SETTINGS if getattr(config, name) != getattr(run.config, name)}
    if config.learner.learns_values != run.config.learner.learns_values and run.steps:
        raise InputError(
            f"{run.method} and {config.learner.title} keep different things in their tables, "
            "so one cannot carry on from the other."
        )

    history = run.history.with_room(max(run.episodes, len(_room_for(config).reward)))
    shift = run.engine.potential - shaping_potential(world, config)
    values = run.q_table + shift[:, None] if config.learner.learns_values else run.q_table
    engine = Engine(config, world, values, history)
    _carry_over(run.engine, engine, changed - BUDGET)

    notes = asked.notes()
    if "initial_value" in changes and "initial_value" in changed:
        notes.append("initial_value has no effect on a run that has begun.")
    return replace(
        run,
        engine=engine,
        origin=engine.snapshot() if changed - BUDGET else run.origin,
        checkpoints=list(run.checkpoints) if run.steps else [],
        notes=notes,
        ice_is_assumed=run.ice_is_assumed and "slippery" not in changes,
        _scored=None,
        _followed={},
    )


def lengthened(run: Run) -> Run:
    """A finished run, set to train as long again."""
    by_steps = run.config.steps is not None and run.steps >= run.config.steps
    if by_steps:
        return continued(run, steps=2 * run.steps)
    return continued(run, episodes=2 * run.episodes)


def _carry_over(old: Engine, new: Engine, changed: set[str]) -> None:
    """Keep all that was learned, except what a changed setting is there to replace."""
    before, fresh = old.snapshot(), new.snapshot()
    new_world = new.world is not old.world and any(
        SETTINGS[name].group == "World" for name in changed
    )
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


def _room_for(config: Config) -> Episodes:
    # Zeroed memory costs nothing until it is written to.
    return Episodes.empty(min(config.episodes or 0, config.steps or _ROOM, _ROOM) + 1)


def _check_fit(values: Floats, world: World) -> None:
    if values.shape != world.shape:
        raise InputError(
            "The table has {:,} states and {} actions, but {} has {:,} and {}.".format(
                *values.shape, world.title, *world.shape
            )
        )
