"""Training, solving, and scoring what was made elsewhere."""

import warnings
from os import PathLike
from typing import Any

import gymnasium

from tui_lake.api.mistakes import takes_a_config, without_flags
from tui_lake.api.progress import signs_of_life
from tui_lake.api.requests import Env, as_path, foreign_to, is_made, request_for
from tui_lake.api.run import Run
from tui_lake.config import Config, Settings
from tui_lake.config.algorithms import PLANNERS
from tui_lake.errors import InputError
from tui_lake.storage.policy_file import with_its_policy
from tui_lake.storage.run_file import is_run_path, read_about
from tui_lake.training import run as training
from tui_lake.training import starting
from tui_lake.worlds import catalogue


def new_run(config: Config | Settings) -> training.Run:
    """A run that has yet to take its first step, for callers that advance it themselves."""
    return starting.new_run(with_its_policy(config) if isinstance(config, Config) else config)


@takes_a_config
def train(config: Config | Settings | None = None, *, env: Env | None = None) -> Run:
    """Train from scratch to the end. Given a run's `config`, this repeats that run.

    `env` is a Gymnasium instance or `(P, R)` arrays, in place of a world that `config` names.
    """
    run = new_run(
        config if isinstance(config, Settings) and env is None else request_for(config, env)
    )
    for note in run.notes:
        warnings.warn(note, stacklevel=3)
    return _to_its_end(run)


@takes_a_config
def solve(
    config: Config | Settings | None = None, method: str | None = None, *, env: Env | None = None
) -> Run:
    """Work out the optimal table from the transition probabilities, or an estimate of them.

    It goes the quickest way, unless the settings say how to plan or hold a policy fixed.
    """
    request = request_for(config, env)
    if method is not None and not isinstance(method, str):
        raise InputError(f"method must be one of {', '.join(PLANNERS)}. Give a world as env=.")
    named = request.get("algorithm")
    method = method or (named if named in PLANNERS else "value-iteration")
    if method in PLANNERS and any(
        request.get(n) is not None for n in ("policy", *starting.PLANNING)
    ):
        return _to_its_end(new_run(request.merge(algorithm=method)))
    with signs_of_life("Solving"):
        return Run.of(starting.solved(request, method))


@takes_a_config
def evaluate(
    table: Any,
    config: Config | Settings | None = None,
    *,
    env: Env | None = None,
    actions: Any = None,
) -> Run:
    """Score a table or a policy: an array, list, dict, data frame, agent, run or file's path.

    `actions` says what a table's columns are, or a policy's numbers: "up,right,down,left".
    """
    from tui_lake.storage.importing import reordered, run_of

    with signs_of_life("Scoring"):
        if isinstance(table, str | PathLike):
            run = _opened(table, config, env, actions)
        elif isinstance(table, training.Run):
            request = request_for(config, env, table.config.values())
            run = _only_in(starting.continued(reordered(table, actions), **request), request, env)
        else:
            request = request_for(config, env)
            catalogue.build_world(request)  # So that its faults are not put down to the table.
            try:
                content = getattr(table, "q_table", table)  # As an agent keeps it.
                run = _only_in(run_of(content, request, actions), request, env)
            except InputError as error:
                raise InputError(f"table: {without_flags(str(error))}") from None
            run.notes = list(map(without_flags, run.notes))
        _ = run.score  # Now, as an instance may be changed or closed later.
    return Run.of(run)


def load(
    path: str | PathLike[str], *, env: Env | None = None, actions: Any = None, **settings: Any
) -> Run:
    """Open a run file, or another program's table or policy. `settings` win over the file's own."""
    return Run.of(_opened(path, Config(**settings), env, actions))


@takes_a_config
def make_env(config: Config | Settings, render_mode: str | None = None) -> gymnasium.Env[Any, Any]:
    """The world as a Gymnasium environment, with its step limit."""
    return catalogue.make_env(request_for(config), render_mode)


def _opened(
    path: str | PathLike[str], config: Config | Settings | None, env: Env | None, actions: Any
) -> training.Run:
    from tui_lake.storage import opening

    path = as_path(path)
    earlier = read_about(path).settings if is_made(env) and is_run_path(path) else {}
    request = request_for(config, env, earlier)
    return _only_in(opening.load(path, actions=actions, **request), request, env)


def _only_in(run: training.Run, request: Config, env: Env | None) -> training.Run:
    """What a file says of its own world must not alter one that is already made."""
    foreign = foreign_to(request, run.config.request) if is_made(env) else []
    return starting.continued(run, foreign) if foreign else run


def _to_its_end(begun: training.Run) -> Run:
    run = Run.of(begun)
    try:
        run.advance()
    except KeyboardInterrupt as interruption:
        from tui_lake.storage.recovery import rescue

        if run.steps:
            interruption.add_note(f"{rescue(run)} To carry on: load(path).advance()")
        raise
    if run.world.model is None:
        _ = run.score  # Now, as an instance may be changed or closed later.
    return run
