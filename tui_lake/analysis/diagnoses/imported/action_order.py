"""Whether a table's columns are this world's actions in another order."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_lake.analysis.diagnoses.imported.exam import Exam, Misreading
from tui_lake.analysis.diagnoses.terms import Diagnosis, Remedy
from tui_lake.analysis.evaluation import greedy_policy
from tui_lake.analysis.reach import reachable
from tui_lake.worlds.model import Counts, Floats

_MOST_NAMED = 8


def action_order(exam: Exam) -> Misreading | None:
    regret = _regret(exam)
    tried = [(_reordered(exam, columns), columns) for columns in _orders(exam, regret)]
    mending = [each for each in tried if _mends(exam, *each, regret)]
    if not mending:
        return None
    other, columns = max(mending, key=lambda each: round(each[0].share, 6))
    names = tuple(exam.world.actions[action].name for action in np.argsort(columns))
    read = f"read as {', '.join(names)}" if len(names) <= _MOST_NAMED else "rearranged"
    there, here = exam.contrast(other)
    return Misreading(
        other.share,
        Diagnosis(
            "action-order",
            f"The actions seem to be in another order: {read}, {there}, "
            f"against {here} as it stands. Your program may number its actions its own way.",
            Remedy("read them in that order", columns=tuple(columns.tolist()), column_names=names),
        ),
    )


def _mends(exam: Exam, other: Exam, columns: Counts, regret: Floats) -> bool:
    """Some order improves almost any poor table, so a better score is not evidence enough."""
    moved = np.count_nonzero(columns != np.arange(len(columns)))
    if not moved or other.value <= exam.value:
        return False
    before, after = exam.chosen(regret), other.chosen(regret)
    if after.sum() >= 0.5 * before.sum():
        return False
    scores_well = other.share >= (1 + exam.share) / 2
    if exam.holds_values:
        return _disagreement(other) < (0.7 if scores_well else 0.3) * _disagreement(exam)
    if np.count_nonzero(exam.policy[reachable(exam.world)].any(axis=0)) == 1:
        return False  # One action everywhere shows no order.
    # Each column that moves can be made to suit one state by chance.
    mended = np.count_nonzero(before) - np.count_nonzero(after)
    return bool(scores_well and mended >= max(1.5 * (moved - 1), 3))


def _disagreement(exam: Exam) -> float:
    """The Bellman error within rows, which a wrong gamma does little to."""
    errors = (exam.table - exam.targets(exam.gamma))[reachable(exam.world)]
    return float(errors.var(axis=1).sum())


def _regret(exam: Exam) -> Floats:
    """What each action loses, from 0 for a state's best to 1, where the table has a preference."""
    loss = exam.optimal.max(axis=1, keepdims=True) - exam.optimal
    has_a_say = reachable(exam.world) & (np.ptp(exam.table, axis=1) > 0) & loss.any(axis=1)
    worst = np.where(has_a_say, loss.max(axis=1), np.inf)
    return np.asarray(np.sqrt(loss / worst[:, None]))


def _orders(exam: Exam, regret: Floats) -> Iterator[Counts]:
    """Matching actions with columns is an assignment problem, so no search is needed.

    Values come first, as they can place even a column that is never the greedy one.
    """
    from scipy.optimize import linear_sum_assignment

    costs = [regret.T @ exam.policy]
    if exam.holds_values:
        rows = reachable(exam.world)
        costs.insert(0, -exam.targets(exam.gamma)[rows].T @ exam.table[rows])  # Least squares.
    for cost in costs:
        leave_be = 1e-12 * np.ptp(cost) * np.eye(len(cost))
        yield linear_sum_assignment(cost - leave_be)[1]


def _reordered(exam: Exam, columns: Counts) -> Exam:
    table = exam.table[:, columns].copy()
    return replace(exam, table=table, policy=greedy_policy(table, exam.config.ties))
