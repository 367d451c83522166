"""Whether a table's values are right for another discount."""

from dataclasses import replace

from tui_lake.analysis.diagnoses.imported.exam import Exam, by_hand, rough
from tui_lake.analysis.diagnoses.terms import Diagnosis, Remedy
from tui_lake.text import percent

CLOSE = 0.15
"""The most by which values can be off, as a share, and still be said to fit."""
_NO_DISCOUNT = 0.998
_LOWEST_USUAL = 0.8


def at_fitted_gamma(exam: Exam) -> Exam:
    gamma = 1.0 if exam.fitted_gamma >= _NO_DISCOUNT else exam.fitted_gamma
    return replace(exam, config=replace(exam.config, gamma=gamma))


def fairest(exam: Exam) -> Exam:
    """Where no gamma is stated, the table has the benefit of a usual one that suits it better."""
    if exam.gamma_is_stated or exam.fitted_gamma < _LOWEST_USUAL:
        return exam
    return min(exam, at_fitted_gamma(exam), key=Exam.misfit)


def other_gamma(exam: Exam) -> Diagnosis | None:
    """A gamma that was only assumed is brought up only where it accounts for a shortfall."""
    if not exam.gamma_is_stated and not exam.falls_short:
        return None
    other = at_fitted_gamma(exam)
    if exam.gamma_is_stated or other.gamma == 1:
        fits = _fits_better(other, exam)
    else:
        fits = not other.falls_short and (fairest(exam) is not exam or _fits_better(other, exam))
    if not fits or other.misfit() > CLOSE or exam.table.min() == exam.table.max():
        return None

    held, due = (rough(exam.model.start @ each.max(axis=1)) for each in (exam.table, exam.optimal))
    found = "no discount" if other.gamma == 1 else f"gamma {other.gamma:g}"
    given = f"{'gamma' if exam.gamma_is_stated else 'the assumed'} {exam.gamma:g}"
    remedy = Remedy(f"set gamma to {other.gamma:g}", {"gamma": other.gamma}, rescores=True)
    if other.gamma == 1:
        remedy = by_hand("check that the target multiplies the next state's value by gamma")
    return Diagnosis(
        "other-gamma",
        f"The values fit {found}, not {given}: the start has {held}, where {exam.gamma:g} gives "
        f"{due}. On the best route they are {percent(other.misfit())} from the optimal ones for "
        f"{found}. {_cause(other.gamma, exam)}",
        remedy,
    )


def _cause(gamma: float, exam: Exam) -> str:
    if gamma == 1 and exam.idle_rows.size:
        return "Perhaps the target leaves gamma out, or a high start has not worn off."
    if gamma == 1:
        return "Perhaps the target leaves gamma out, so that dawdling looks as good as arriving."
    if gamma < _LOWEST_USUAL:
        return (
            "Perhaps it was made with that one, alpha and gamma are swapped, or it stopped early."
        )
    if not exam.gamma_is_stated:
        return "Its policy is good for that gamma."
    if gamma < exam.gamma:
        return "Perhaps it was made with that one, or it discounts twice, or it is SARSA's."
    return "Perhaps it was made with that one, or a large alpha has inflated it."


def _fits_better(other: Exam, exam: Exam) -> bool:
    """The margins are wide, as several harmless things pass for another gamma, but loosely."""
    there, here = other.misfit(), exam.misfit()
    if other.gamma == 0 or here < 0.01:
        return False
    if here > 30 * there:
        return True
    began_high = exam.start_range[1] > exam.route @ exam.optimal.max(axis=1) > 0
    if other.gamma > exam.gamma and not began_high:  # Only noise can do that.
        return here > (10 if here < CLOSE else 5) * there
    # Values on their way from their start lag most in the moves that are seldom taken.
    has_settled = here > 4 * other.entry_error / other.size(other.optimal.max(axis=1))
    return here > 8 * there and has_settled and exam.on_policy_misfit() > 1.5 * there
