from itertools import count

import pytest

from tui_lake import Config, train
from tui_lake.training import pacing
from tui_lake.training.pacing import DEFAULT_SPEED, SPEEDS, Pacer
from tui_lake.training.starting import new_run


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Each look at it takes a hundredth of a second."""
    ticks = count()
    monkeypatch.setattr(pacing, "perf_counter", lambda: next(ticks) / 100)


@pytest.mark.parametrize("settings", [{}, {"preset": "primer"}])
def test_the_paced_seconds_are_spent_before_the_policy_settles(settings):
    run = new_run(Config(**settings))
    pacer, seen = Pacer(run, SPEEDS[DEFAULT_SPEED]), []
    while not run.finished:
        pacer.advance()
        seen.append(run.steps)
    settled = max(at.steps for at in run.curve if at.success < 0.98 * run.curve[-1].success)
    assert settled < run.steps / 5
    assert sum(steps <= settled for steps in seen) > len(seen) / 3
    assert (run.q_table == train(Config(**settings)).q_table).all()


def test_at_a_walk_every_step_is_reported():
    run = new_run(Config())
    pacer, reports = Pacer(run, SPEEDS[1]), []
    for _ in range(260):
        pacer.advance()
        reports += pacer.reports
    assert len(reports) == run.steps == 20
