"""Whether a table was made with slipping switched the other way."""

from dataclasses import replace

from tui_lake.analysis.diagnoses.imported.exam import Exam, Misreading
from tui_lake.analysis.diagnoses.terms import Diagnosis, Remedy
from tui_lake.worlds.catalogue import build_world


def other_ice(exam: Exam) -> Misreading | None:
    if not exam.world.has_goal or "slippery" not in exam.config.takes:
        return None
    slippery, request = not exam.config.slippery, exam.config.request.without("slippery")
    config = replace(exam.config, request=request, slippery=slippery)
    other = replace(exam, config=config, world=build_world(config))
    if other.share < 0.5 or other.share <= exam.share or not _is_for(other, exam):
        return None

    ground = f"moves that {'slip' if slippery else 'do not slip'}"
    if exam.world.map_rows:
        ground = "slippery ice" if slippery else "ice that is not slippery"
    there, here = exam.contrast(other)
    return Misreading(
        other.share,
        Diagnosis(
            "other-ice",
            f"This {'table' if exam.holds_values else 'policy'} seems to be for {ground}: {there} "
            f"there, and {here} here.",
            Remedy(f"use {ground}", {"slippery": slippery}, rescores=True),
        ),
    )


def _is_for(there: Exam, here: Exam) -> bool:
    """A poor policy for slippery ice often crosses firm ice, so any values must agree."""
    does_far_better = there.share >= 2 * here.share
    if not here.holds_values:  # Slipping frees any policy from its loops, so it must do well.
        return does_far_better and here.world.has_ice and there.share >= 0.8
    errors = [
        there.size(abs(each.table - each.targets(each.fitted_gamma)).mean(axis=1))
        for each in (there, here)
    ]
    return errors[0] < (0.7 if does_far_better else 0.25) * errors[1]
