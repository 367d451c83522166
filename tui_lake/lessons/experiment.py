"""Carrying a lesson out, and putting what came of it into its words."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean, median
from typing import TYPE_CHECKING, Any

from tui_lake.analysis.scores import course_of
from tui_lake.api.run import Run
from tui_lake.api.running import train
from tui_lake.api.sweep_result import SweepResult
from tui_lake.api.sweeping import sweep
from tui_lake.config.algorithms import ALGORITHMS
from tui_lake.errors import InputError
from tui_lake.lessons.lesson import Lesson, filled
from tui_lake.render.figure_list import FIGURE_LIST
from tui_lake.sweeps.results import Row
from tui_lake.sweeps.variants import Variant, variants_of
from tui_lake.text import number, percent
from tui_lake.training.summary import score_figures, training_figures
from tui_lake.worlds.observations import state_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PANELS = 12


@dataclass(frozen=True)
class Outcome:
    variant: Variant
    run: Run
    """With seed 0."""
    figures: dict[str, Any]
    """Over all the seeds, where a sweep records them."""

    @property
    def label(self) -> str:
        return ",".join(self.variant.labels.values())


@dataclass(frozen=True)
class Experiment:
    lesson: Lesson
    outcomes: list[Outcome]
    swept: SweepResult | None

    @classmethod
    def of(cls, lesson: Lesson) -> "Experiment":
        def varied(row: Row) -> tuple[object, ...]:
            return tuple(row[name] for name in lesson.vary)

        config, swept = lesson.config, None
        variants = variants_of(config, lesson.vary, lesson.seeds, {})
        if lesson.seeds > 1:
            swept = sweep(config, vary=lesson.vary, seeds=lesson.seeds, rank_by=lesson.rank_by)
        rows = {labels: [*each] for labels, each in groupby(swept.rows if swept else (), varied)}
        seeds = list(rows.values()) or [[] for _ in variants]
        return cls(lesson, list(map(_outcome, variants, seeds)), swept)

    @cached_property
    def finding(self) -> str:
        return filled(self.lesson.finding, self._value_of)

    def figures(self) -> "list[Figure]":
        """Those that the lesson names: a sweep's once, and a run's for each variant."""
        drawn = []
        for name in self.lesson.figures:
            if self.swept and name not in FIGURE_LIST:
                drawn.append(self.swept.plot(name))
                continue
            if len(drawn) + len(self.outcomes) > MAX_PANELS:
                raise InputError(f"A lesson's figure has at most {MAX_PANELS} panels.")
            for outcome in self.outcomes:
                drawn.append(outcome.run.plot(name))
                if outcome.label:
                    drawn[-1].texts[0].set(text=_in_words(outcome.variant), parse_math=False)
        return drawn

    def _value_of(self, blank: str) -> str:
        """For `success`, `V 3`, `action 16,10,0` or `leader`, and `@ label` where settings vary."""
        if blank == "leader" and self.swept:
            return _in_words(self.swept.ranked.standings[0].variant)
        what, _, label = (part.strip() for part in blank.partition("@"))
        label = label.replace(" ", "").lower()
        named = [each for each in self.outcomes if each.label.lower() == label]
        if not named:
            labels = "; ".join(each.label for each in self.outcomes) or "nothing is varied"
            raise InputError(f"In the finding, {{{blank}}} needs one of these after @: {labels}.")
        (name, _, state), (run, figures) = what.partition(" "), (named[0].run, named[0].figures)
        if name in ("V", "action"):
            with suppress(ValueError):
                at = state_number(tuple(map(int, state.split(","))), run.world.observation_parts)
                action = run.world.actions[int(run.policy[at].argmax())]
                return number(run.values[at]) if name == "V" else action.name
            raise InputError(f"In the finding, {{{blank}}} names no state of {run.world.title}.")
        if what not in figures:
            raise InputError(f"In the finding, {{{blank}}} is not among {', '.join(figures)}.")
        if figures[what] is None:
            return "none"
        if what.endswith("success"):
            return percent(figures[what])
        return number(float(f"{figures[what]:.3g}") if self.swept else figures[what])


def _in_words(variant: Variant) -> str:
    return ", ".join(
        ALGORITHMS[label].title if label in ALGORITHMS else f"{name.replace('_', ' ')} {label}"
        for name, label in variant.labels.items()
    )


def _outcome(variant: Variant, rows: list[Row]) -> Outcome:
    run = train(variant.config)
    figures = score_figures(run) | training_figures(run)
    if run.world.model:
        figures["episode_length"] = course_of(run.world, run.policy).time_in.sum()
    for name in rows[0].keys() - {"seed", *variant.labels} if rows else ():
        found = [row[name] for row in rows if isinstance(row[name], int | float)]
        if found or name in figures:
            figures[name] = (
                (median if name.endswith("_to_optimal") else fmean)(found) if found else None
            )
    return Outcome(variant, run, figures)
