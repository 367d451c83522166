"""Where and how a table departs from the optimal one, when no single cause accounts for it."""

import numpy as np

from tui_lake.analysis.diagnoses.imported.endings import counted_endings, updated_endings
from tui_lake.analysis.diagnoses.imported.exam import Exam, by_hand, rough
from tui_lake.analysis.diagnoses.imported.gamma import CLOSE, at_fitted_gamma, fairest
from tui_lake.analysis.diagnoses.terms import Diagnosis
from tui_lake.analysis.reach import reachable
from tui_lake.analysis.scores import optimum
from tui_lake.text import number, percent
from tui_lake.worlds.model import Floats

_CHECK = by_hand("look for those causes in your program")
_MATTERS = 0.05


def wrong_values(exam: Exam) -> Diagnosis:
    """For a table that falls short. There is always something to say."""
    if (fairer := fairest(exam)).falls_short:
        exam = fairer
    how = counted_endings(exam) or updated_endings(exam) or _never_updated(exam) or _level(exam)
    return Diagnosis("wrong-values", f"{how} {_first_wrong_arrow(exam)}", _CHECK)


def wrong_despite_policy(exam: Exam) -> Diagnosis | None:
    """For a table with a good policy. Values short of the truth may still be on their way."""
    judged = exam if exam.gamma_is_stated else at_fitted_gamma(exam)
    values, truth = exam.table.max(axis=1), judged.optimal.max(axis=1)
    least, most = exam.start_range
    above = exam.size(np.maximum(values - np.maximum(truth, most), 0))
    below = exam.size(np.maximum(np.minimum(truth, least) - values, 0))
    is_on_policy = below > 0 and judged.on_policy_misfit() < 0.5 * judged.misfit()
    # The max of noisy values is too high, so that side needs the wider margin.
    is_far = max(above / 2, below * (not is_on_policy)) > 0.3 * exam.size(truth)
    how = counted_endings(judged) or (_level(judged) if is_far else "")
    if not how:
        return None
    return Diagnosis("wrong-values", f"The policy is good, but its values are not. {how}", _CHECK)


def wrong_arrow(exam: Exam) -> Diagnosis:
    best = optimum(exam.world, exam.gamma).value
    return Diagnosis(
        "wrong-arrow",
        f"{_first_wrong_arrow(exam)} At gamma {exam.gamma:g} the policy is worth "
        f"{number(exam.value)}, of a possible {number(best)}.",
        by_hand("begin with that move"),
    )


def _never_updated(exam: Exam) -> str:
    in_play = reachable(exam.world)
    is_start = np.isin(exam.table[:, 0], exam.start_range)
    blank = (
        in_play & is_start & (np.ptp(exam.table, axis=1) == 0) & (np.ptp(exam.optimal, axis=1) > 0)
    )
    if (share := exam.size(blank)) < 0.05:
        return ""
    return (
        f"Nothing was learned in {blank.sum():,} of {in_play.sum():,} states, which make up "
        f"{percent(share)} of the best route. Usual causes: {_no_alpha(exam)}too little "
        "exploration, a state that is never moved on, or a target that does not carry the next "
        "state's best value back."
    )


def _no_alpha(exam: Exam) -> str:
    """A cause only where chance enters: elsewhere the target itself is the right value."""
    is_chancy = exam.model.probability[reachable(exam.world)].max(axis=-1).min() < 1 - 1e-9
    return "no alpha (Q = target keeps only the last outcome), " if is_chancy else ""


def _level(exam: Exam) -> str:
    values, truth = exam.table.max(axis=1), exam.optimal.max(axis=1)
    held, due = float(exam.route @ values), float(exam.route @ truth)
    gamma = f"gamma {exam.gamma:g}"
    if exam.misfit() < CLOSE or abs(held - due) < 0.5 * exam.size(values - truth):
        return (
            f"The entries on the best route are {exam.entry_error:.2g} from the optimal ones for "
            f"{gamma}, on average. Usual causes: noise from a constant alpha, rounding, moves too "
            "seldom tried, or a learner that allows for its random moves (SARSA)."
        )
    if held > due:
        way, causes = "high", "a start that has not worn off, a large alpha, or a wrong target"
    else:
        way, causes = "low", "too few updates, or a target that is not the next state's max (SARSA)"
    causes = _no_alpha(exam) + causes
    if (fitted := at_fitted_gamma(exam)).gamma and fitted.misfit() < CLOSE:
        causes = f"another gamma (they are nearest to {fitted.gamma:g}'s), {causes}"
    return (
        f"The values are too {way} for {gamma}: {rough(held)} on average on the best route, "
        f"against {rough(due)}. Usual causes: {causes}."
    )


def _first_wrong_arrow(exam: Exam) -> str:
    """Near ties are passed over: one counts if it costs a fair part of what the worst does."""
    loss = exam.optimal.max(axis=1, keepdims=True) - exam.optimal
    cost = exam.route * exam.chosen(loss)
    if not cost.any():  # The step limit cuts the route short of it.
        cost = reachable(exam.world) * exam.chosen(loss)
    steps_to = _steps_to(exam)
    matters = np.flatnonzero(cost >= _MATTERS * cost.max())
    state = int(min(matters, key=lambda each: (steps_to[each], -cost[each])))
    taken, right = (
        exam.world.actions[np.argmax(each[state])].name
        for each in (exam.policy * loss, exam.best_policy)
    )
    does = "cannot choose" if np.ptp(exam.table[state]) == 0 else f"says {taken}"
    return (
        f"The first costly arrow on the best route is at {exam.name(state)}: it {does}, where "
        f"{right} is best."
    )


def _steps_to(exam: Exam) -> Floats:
    """For each state, the fewest steps in which the best policy can come to it."""
    model = exam.model
    onward = (exam.best_policy[:, :, None] * model.probability > 0) & ~model.terminated
    steps = np.full(len(model.start), np.inf)
    newest, step = np.flatnonzero(model.start), 0
    while len(newest):
        steps[newest] = step
        reached = np.unique(model.next_state[newest][onward[newest]])
        newest, step = reached[np.isinf(steps[reached])], step + 1
    return steps
