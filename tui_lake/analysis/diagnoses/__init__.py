"""Why a run is short of the ceiling, and the change most likely to help.

Two gaps are looked at in turn. The first is between the ceiling and the policy that these settings
make optimal, which no amount of training closes. The second is between that policy and this one.
"""

from dataclasses import replace

from tui_lake.analysis.diagnoses.learning import about_the_learning
from tui_lake.analysis.diagnoses.task import about_the_task
from tui_lake.analysis.diagnoses.terms import Diagnosis, Evidence

__all__ = ["Diagnosis", "Evidence", "diagnose"]


_OF_LEARNING = ("goal-never-seen", "policy-loops")


def diagnose(run: Evidence) -> list[Diagnosis]:
    """The most fundamental cause first."""
    found = list(about_the_task(run.config, run.world)) if run.world.has_goal else []
    if not found or found[0].code != "unwinnable":
        found += about_the_learning(run)
    learning = [each for each in found if each.code in _OF_LEARNING]
    if learning and found[0].code in ("step-limit", "reward-misleads"):
        # A better task does nothing for a learner that is failing for reasons of its own.
        found[0] = replace(found[0], remedy=found[0].remedy.then(learning[0].remedy))
    found.sort(key=lambda each: (each.code != "other-ice", each.code == "discount"))
    return [
        replace(each, remedy=each.remedy.trimmed(run.config.request, run.world.scale))
        for each in found
    ]
