"""Tables that cannot be right for any policy: blank ones, and ones beyond any return."""

import numpy as np

from tui_lake.analysis.diagnoses.imported.endings import counted_endings
from tui_lake.analysis.diagnoses.imported.exam import Exam, by_hand, rough
from tui_lake.analysis.diagnoses.terms import Diagnosis
from tui_lake.analysis.evaluation import HIGHEST_GAMMA
from tui_lake.analysis.reach import reachable

_SLACK = 0.05


def all_zeros(exam: Exam) -> Diagnosis | None:
    if exam.table.any() or not exam.optimal.any():
        return None
    unpaid = (
        "Perhaps the goal was never reached (argmax of a tied row is always action 0, so "
        "exploration must find it), the loop leaves on done before the last update, the"
        if exam.world.scale.sparse
        else "Perhaps the"
    )
    return Diagnosis(
        "all-zeros",
        f"The table is all zeros: none of its {exam.table.size:,} entries has learned anything. "
        f"{unpaid} array holds integers, or it was saved before its updates.",
        by_hand("check that a reward ever gets into the table"),
    )


def impossible_values(exam: Exam) -> Diagnosis | None:
    """A good policy answers only for the entries that it uses, which have had the most updates."""
    low, high = _possible_returns(exam)
    least, most = exam.start_range
    slack = _SLACK * (high or exam.size(exam.optimal.max(axis=1)))
    excess = np.maximum(exam.table - max(high, most), min(low, least) - exam.table)
    excess[~reachable(exam.world)] = 0
    beyond = excess > slack
    if not beyond.any() or (not exam.falls_short and exam.size(exam.chosen(beyond)) < 0.1):
        return None

    state, action = map(int, np.unravel_index(excess.argmax(), excess.shape))
    worst, move = exam.table[state, action], exam.world.actions[action].name
    limit, cause = f"more than {rough(high)}", "argmax in place of max"
    if worst < low:
        limit, cause = f"less than {rough(low)}", "a wrong sign"
    causes = counted_endings(exam) or (
        f"Usual causes: {cause}, an update that never subtracts the old value, rewards of your "
        "own, or starting values that have not worn off."
    )
    return Diagnosis(
        "impossible-values",
        f"No policy could earn {beyond.sum():,} of these values: {move} at {exam.name(state)} has "
        f"{rough(worst)}, and no episode pays {limit}. {causes}",
        by_hand("check the update rule and the rewards in your program"),
    )


def _possible_returns(exam: Exam) -> tuple[float, float]:
    """Bounds on the return of the luckiest and unluckiest episodes, whatever the gamma."""
    model = exam.model
    possible = (model.probability > 0) & reachable(exam.world)[:, None, None]
    last, onward = (model.reward[possible & (model.terminated == ends)] for ends in (True, False))
    steps = max(exam.world.max_steps, 1 / (1 - min(exam.gamma, HIGHEST_GAMMA)))
    return (
        float(last.min(initial=0) + steps * onward.min(initial=0)),
        float(last.max(initial=0) + steps * onward.max(initial=0)),
    )
