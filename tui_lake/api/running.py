"""Training and solving."""

import warnings

from tui_lake.config import Config, Settings
from tui_lake.config.algorithms import PLANNERS
from tui_lake.storage.policy_file import with_its_policy
from tui_lake.training import starting
from tui_lake.training.pacing import Slicer
from tui_lake.training.run import Run


def new_run(config: Config | Settings) -> Run:
    """A run that has yet to take its first step."""
    return starting.new_run(with_its_policy(config) if isinstance(config, Config) else config)


def train(config: Config | Settings | None = None) -> Run:
    """Train from scratch to the end. Given a run's `config`, this repeats that run."""
    run = new_run(config or Config())
    for note in run.notes:
        warnings.warn(note, stacklevel=2)
    return _to_its_end(run)


def solve(config: Config | Settings | None = None, method: str | None = None) -> Run:
    """Work out the optimal table from the transition probabilities, or an estimate of them.

    It goes the quickest way, unless the settings say how to plan or hold a policy fixed.
    """
    request = config.request if isinstance(config, Settings) else config or Config()
    named = request.get("algorithm")
    method = method or (named if named in PLANNERS else "value-iteration")
    if method in PLANNERS and any(
        request.get(n) is not None for n in ("policy", *starting.PLANNING)
    ):
        return _to_its_end(new_run(request.merge(algorithm=method)))
    return starting.solved(request, method)


def _to_its_end(run: Run) -> Run:
    slicer = Slicer()  # Compiled code cannot hear ctrl+c.
    while not run.finished:
        slicer.advance(run)
    return run
