"""Why a run is short of the ceiling, and the change most likely to help.

Two gaps are looked at in turn. The first is between the ceiling and the policy that these settings
make optimal, which no amount of training closes. The second is between that policy and this one.
Where another program made the table, the second is examined by `imported`.
"""

from dataclasses import replace
from functools import reduce

from tui_lake.analysis.diagnoses.imported import about_the_import
from tui_lake.analysis.diagnoses.learning import about_the_learning, buys_time
from tui_lake.analysis.diagnoses.planning import about_the_estimate, about_the_plan
from tui_lake.analysis.diagnoses.task import about_the_task
from tui_lake.analysis.diagnoses.terms import Diagnosis, Evidence, Remedy

__all__ = ["Diagnosis", "Evidence", "Remedy", "diagnose"]


def diagnose(run: Evidence) -> list[Diagnosis]:
    """The most fundamental cause first."""
    request, scale = run.config.pinned_request, run.world.scale
    return [replace(each, remedy=each.remedy.trimmed(request, scale)) for each in _found(run)]


def _found(run: Evidence) -> list[Diagnosis]:
    if run.config.policy:
        return list(about_the_estimate(run))
    of_task = list(about_the_task(run.config, run.world)) if run.world.has_goal else []
    join = _of_an_import if run.source in ("imported", "policy") else _of_our_own
    return join(run, of_task)


def _of_our_own(run: Evidence, of_task: list[Diagnosis]) -> list[Diagnosis]:
    faults = {each.code for each in of_task}
    about_the_method = about_the_plan if run.config.plans else about_the_learning
    of_learning = [] if "unwinnable" in faults else list(about_the_method(run))
    if "step-limit" in faults:  # A learner that lacks nothing but time is held back by the limit.
        of_learning = [each for each in of_learning if not buys_time(each.remedy)]
    found = of_task + of_learning
    if of_task and not any(each.code == "other-ice" for each in found):
        # A better task does nothing for a failing learner, nor a better learner for a wrong task.
        whole = reduce(Remedy.then, (each.remedy for each in of_task + of_learning[:1]))
        found = [replace(each, remedy=whole) for each in found]
    found.sort(key=lambda each: (each.code != "other-ice", each.code == "discount"))
    return [_rescoring(each) if each.code == "other-ice" else each for each in found]


def _of_an_import(run: Evidence, of_task: list[Diagnosis]) -> list[Diagnosis]:
    """Nothing here can learn it again: a remedy scores it otherwise, or is the user's to make."""
    if any(each.code == "unwinnable" for each in of_task):
        return [each if each.remedy.by_hand else _rescoring(each) for each in of_task]
    return about_the_import(run) + [
        _rescoring(each)
        if each.code == "step-limit"
        else replace(each, remedy=Remedy(f"{each.remedy.label} in your program", by_hand=True))
        for each in of_task
    ]


def _rescoring(diagnosis: Diagnosis) -> Diagnosis:
    return replace(diagnosis, remedy=replace(diagnosis.remedy, rescores=True))
