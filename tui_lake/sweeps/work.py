"""What a worker does: train a batch of runs and report on each."""

from dataclasses import replace
from math import isfinite, nan
from statistics import median
from time import perf_counter
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from tui_lake.analysis.nearness import is_near
from tui_lake.analysis.scores import is_near_optimal, optimum
from tui_lake.cancelling import cancellation_point
from tui_lake.config import Config
from tui_lake.config.own_learners import OwnLearner
from tui_lake.sweeps.results import Figures, Point, Result
from tui_lake.training.history import CurvePoint, stretch_means
from tui_lake.training.pacing import Slicer
from tui_lake.training.run import Run
from tui_lake.training.starting import new_run
from tui_lake.training.summary import score_figures, training_figures

Job = tuple[int, dict[str, Any]]
"""A run's number and its settings."""

COMPILED: WeakValueDictionary[str, OwnLearner] = WeakValueDictionary()
"""Users' learners by fingerprint. A job carries only a description; a fork inherits the code."""

_MAX_CURVE_POINTS = 100
_EPISODES_MEASURED = 100
_TIMINGS, _TIMING_SECONDS = 5, 0.2


def run_batch(jobs: list[Job]) -> list[str]:
    """One line of JSON for each job."""
    lines = []
    for index, given in jobs:
        if isinstance(learner := given.get("algorithm"), OwnLearner):
            given["algorithm"] = COMPILED[learner.fingerprint]
        try:
            result = _run_one(index, Config(**given))
        except Exception as error:  # One bad run must not take the rest with it.
            result = Result(index=index, error=str(error) or type(error).__name__)
        lines.append(result.model_dump_json())
    return lines


def _run_one(index: int, config: Config) -> Result:
    run = new_run(config)
    is_exact, plans = run.world.model is not None, run.config.plans
    seeks_best, predicts = is_exact and not run.config.policy, is_exact and bool(run.config.policy)
    near = _train_until_near_optimal(run) if seeks_best else {}
    early = _first_episodes(run) if predicts and not plans else []
    _advance(run)

    figures = score_figures(run) | training_figures(run)
    figures |= {"near_optimal": None, "steps_to_optimal": None, **near}
    if seeks_best:
        best = optimum(run.world, run.config.gamma).value
        figures["near_optimal"] = int(is_near_optimal(figures["value"], best))
    if plans:
        figures["seconds"] = _median_seconds(run)
    points, lengths = run.curve, run.history.length[-100:]
    if early:
        figures["mean_error"] = _mean_error(sorted([*early, *points]))
    figures["recent_length"] = float(lengths.mean()) if len(lengths) else None
    figures["table_error"] = _known(points[-1].error)
    return Result(
        index=index,
        figures={name: value for name, value in figures.items() if "interval" not in name},
        diagnoses=[diagnosis.code for diagnosis in run.diagnoses],
        curve=_curve(run, points),
    )


def _advance(run: Run) -> None:
    slicer = Slicer()  # A worker that is a thread cannot be killed, only asked to stop.
    while not run.finished:
        slicer.advance(run)


def _train_until_near_optimal(run: Run) -> Figures:
    """The work done until the policy is first within 2% of the optimal value.

    It comes and goes before it stays. So once wide strides have found it, the stretch before is
    gone over again in short ones. In a large world a look takes time, so there the strides are
    all of a middling length, and once is enough.
    """
    world, found = run.world, None
    wide, short = (5, 60) if world.n_states <= 100 else (10, 10)  # As parts of the steps so far.
    least = world.n_states * (1 if run.config.plans else len(world.actions))  # To try all once.
    while not run.finished and found is None:
        cancellation_point()
        run.advance(stride := max(run.steps // wide, least))
        found = run.steps if is_near(world, run.policy, run.config.gamma) else None
    if found is None:
        return dict.fromkeys(_work_done(run))
    if stride <= found // short:
        return _work_done(run)
    again, steps, looked_at = _from_the_start(run), found // 4, -1
    while steps < found:
        again.engine.go(steps)
        before, looked_at = looked_at, int(again.engine.table.changes[0])
        may_differ = looked_at != before or run.config.plans
        if may_differ and is_near(world, again.policy, run.config.gamma):
            return _work_done(again)
        steps += 1 + steps // short
    return _work_done(run)


def _work_done(run: Run) -> Figures:
    played = {"steps_to_optimal": run.steps, "episodes_to_optimal": run.episodes}
    return {"backups_to_optimal": run.engine.backups, **({} if run.config.plans else played)}


def _from_the_start(run: Run) -> Run:
    again = replace(run, engine=run.engine.twin(run.engine.history.empty(run.episodes + 1)))
    again.engine.restore(run.origin)
    return again


def _median_seconds(run: Run) -> float:
    """A planner is run once, and the clock is all that would differ, so time it a few times."""
    if run.seconds > _TIMING_SECONDS:
        return run.seconds
    timings = []
    for _ in range(_TIMINGS):
        engine = _from_the_start(run).engine
        began = perf_counter()
        engine.go(until_episode=run.episodes)
        timings.append(perf_counter() - began)
    return median(timings)


def _first_episodes(run: Run) -> list[CurvePoint]:
    """The error falls fastest and least evenly at first, so it is measured after each of these."""
    run.prepare()
    points = []
    while not run.finished and run.episodes < _EPISODES_MEASURED:
        run.advance(episodes=1)
        points.append(run.latest_point)
    return points


def _mean_error(points: list[CurvePoint]) -> float | None:
    """Over the ends of all episodes, taking the error to run straight from point to point."""
    episodes, errors = np.array([(point.episodes, point.error) for point in points]).T
    total = np.trapezoid(errors, episodes) + (errors[-1] - errors[0]) / 2
    return _known(float(total / episodes[-1])) if episodes[-1] else None


def _curve(run: Run, points: list[CurvePoint]) -> list[Point]:
    points = [*points[: -1 : len(points) // _MAX_CURVE_POINTS + 1], points[-1]]
    ends, stages = [point.episodes for point in points], len(run.config.stages)
    rewards, lengths = (
        [nan] * len(ends) if stages else stretch_means(each, ends).tolist()
        for each in (run.history.reward, run.history.length)
    )
    return [
        (
            *((0, 0) if stages else (point.episodes, point.steps)),
            *map(_known, (point.success, point.mean_return, reward, length, point.error)),
            point.episodes / stages if stages else None,
            int(point.backups),
        )
        for point, reward, length in zip(points, rewards, lengths, strict=True)
    ]


def _known(value: float) -> float | None:
    return value if isfinite(value) else None
