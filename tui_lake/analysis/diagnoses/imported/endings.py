"""Values in the states that end an episode, which are worth nothing."""

import numpy as np

from tui_lake.analysis.diagnoses.imported.exam import Exam, rough
from tui_lake.analysis.reach import reachable
from tui_lake.text import count
from tui_lake.worlds.model import Flags


def counted_endings(exam: Exam) -> str:
    """Starting values do no harm there, unless the moves that lead there have taken them in."""
    model, values = exam.model, exam.table.max(axis=1)
    taken_in = exam.gamma * model.expect(model.terminated * values[model.next_state])
    unexplained = exam.table - exam.targets(exam.gamma) - taken_in
    # Beside a hole, a start that has not worn off looks just the same. Beside the goal it does not.
    winning = model.expect(model.success if exam.world.has_goal else model.terminated) > 0
    if not _holding(exam).any():
        return ""
    for moves in (winning * exam.policy, taken_in != 0):
        held, due, off = (
            exam.size(abs(moves * each).sum(axis=1)) for each in (exam.table, taken_in, unexplained)
        )
        if due <= 0.1 * held or off > 0.4 * due:
            return ""
    return (
        f"{_describe(exam)}, which the last moves seem to count. Perhaps the target is not the "
        "reward alone when an episode ends."
    )


def updated_endings(exam: Exam) -> str:
    """A row with both zeros and other values was not begun that way."""
    if exam.table[_holding(exam)].all():
        return ""
    return f"{_describe(exam)}. Perhaps the update goes to the next state's row."


def _holding(exam: Exam) -> Flags:
    model, in_play = exam.model, reachable(exam.world)
    ends = np.zeros_like(in_play)
    ends[model.next_state[model.terminated & (model.probability > 0) & in_play[:, None, None]]] = 1
    return np.asarray(ends & ~in_play & exam.table.any(axis=1))


def _describe(exam: Exam) -> str:
    rows = exam.table[_holding(exam)]
    largest = rows.flat[abs(rows).argmax()]
    return f"There are values of up to {rough(largest)} in {count(len(rows), 'terminal state')}"
