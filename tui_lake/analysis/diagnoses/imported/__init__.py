"""What is wrong with a table or a policy that another program made.

Nothing is known of how it was learned, so it is examined against the truth. One that falls short
is always told why. One with a good policy is told only of what neither noise, nor its starting
values, nor stopping early would explain.
"""

from dataclasses import replace

import numpy as np

from tui_lake.analysis.diagnoses.imported.action_order import action_order
from tui_lake.analysis.diagnoses.imported.departure import (
    wrong_arrow,
    wrong_despite_policy,
    wrong_values,
)
from tui_lake.analysis.diagnoses.imported.exam import Exam, by_hand
from tui_lake.analysis.diagnoses.imported.gamma import other_gamma
from tui_lake.analysis.diagnoses.imported.ice import other_ice
from tui_lake.analysis.diagnoses.imported.limits import all_zeros, impossible_values
from tui_lake.analysis.diagnoses.learning import looping
from tui_lake.analysis.diagnoses.terms import Diagnosis, Evidence
from tui_lake.analysis.reach import reachable
from tui_lake.worlds.shaping import shaping_potential


def about_the_import(run: Evidence) -> list[Diagnosis]:
    """The most basic cause first."""
    values = run.table + shaping_potential(run.world, run.config)[:, None]
    exam = Exam(run.config, run.world, values, run.policy, _holds_values(run), _is_stated(run))
    if blank := all_zeros(exam):
        return [blank]
    impossible = impossible_values(exam) if exam.holds_values else None
    if not exam.falls_short:
        found = exam.holds_values and (
            impossible or other_gamma(exam) or wrong_despite_policy(exam)
        )
        return [found] if found else []

    # A table that is misread would fail the later tests too, for no fault of its own.
    suspected = filter(None, (action_order(exam), other_ice(exam)))
    if misreadings := [each for each in suspected if each.share >= 0.5 or not impossible]:
        likeliest = max(misreadings, key=lambda each: each.share).diagnosis
        return [likeliest, impossible] if impossible else [likeliest]
    if not exam.holds_values:
        return [*_loops(run), wrong_arrow(exam)]
    return [impossible or other_gamma(exam) or wrong_values(exam), *_loops(run)]


def _holds_values(run: Evidence) -> bool:
    """Rows that are all probabilities are a policy, whatever the file calls them."""
    if run.source == "policy" or not run.config.learner.learns_values:
        return False
    rows = run.table[reachable(run.world)]
    return not (rows.min() >= 0 and np.allclose(rows.sum(axis=1), 1, atol=1e-3))


def _is_stated(run: Evidence) -> bool:
    return "gamma" in run.config.request and run.config.gamma != run.recorded_gamma


def _loops(run: Evidence) -> list[Diagnosis]:
    if not (loop := looping(run)):
        return []
    if "ties" in loop.remedy.changes:
        return [replace(loop, remedy=replace(loop.remedy, rescores=True))]
    return [replace(loop, remedy=by_hand("look at the moves that it makes there"))]
