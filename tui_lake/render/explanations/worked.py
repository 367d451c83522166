"""The arithmetic behind the table: one update, worked through."""

from dataclasses import dataclass
from math import isclose
from typing import TYPE_CHECKING, Self, cast

import numpy as np
from rich.text import Text

from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.look import Look
from tui_lake.rule.learner import Learner
from tui_lake.text import count, number, printable
from tui_lake.training.timeline import move_of
from tui_lake.worlds.episodes import Episode, result_of
from tui_lake.worlds.model import Floats

if TYPE_CHECKING:
    from tui_lake.training.loop import Report
    from tui_lake.training.run import Run

_LISTED_CHANGES = 4


@dataclass(frozen=True)
class WorkedStep:
    """One real training step: the learner's own report, and the cells that it changed."""

    report: "Report"
    changes: list[tuple[int, int, float, float]]
    """State, action, old value and new value."""
    traces: list[int]
    """States that the learner asks to have marked, as for eligibility traces that are alive."""

    @classmethod
    def between(cls, before: Floats, report: "Report", after: "Run") -> Self:
        table = after.q_table
        cells = np.argwhere(table != before).tolist()
        changes = [(s, a, float(before[s, a]), float(table[s, a])) for s, a in cells]
        return cls(report, changes, after.engine.highlighted())

    @property
    def state(self) -> int:
        return self.report.step.state

    @property
    def ends_episode(self) -> bool:
        return self.report.step.terminated or self.report.step.truncated

    @property
    def marks(self) -> dict[int, str]:
        step = self.report.step
        touched = dict.fromkeys([*self.traces, *(change[0] for change in self.changes)], "••")
        return touched | {step.next_state: "()", step.state: "[]"}


def explain_step(
    run: RunView, worked: WorkedStep, look: Look, *, by_user: bool = False
) -> list[Text]:
    world, report, muted = run.world, worked.report, look.style("muted")
    move, learner = move_of(report), cast(Learner, run.config.learner)
    how = "explored" if report.explored else "exploited"
    if not learner.learns_values or run.config.policy:
        how = "drew"
    if by_user:
        how = "your move"
    so_far = Episode(world, move.state, [move])
    result = result_of(world, move).words if world.grid and world.grid.is_a_place else ""
    number_of_episode = run.episodes + (not so_far.ended)
    outcome = ": ".join(filter(None, (result, so_far.ending() if so_far.ended else "")))
    is_nowhere = world.grid and not world.grid.shows(move.next_state)  # Such as a bust hand.
    reached = "" if is_nowhere else _marked(run, move.next_state, "()")

    def row(label: str, *parts: str | tuple[str, str]) -> Text:
        return Text.assemble((f"{label:9}", muted), *parts)

    shaping = report.step.reward - move.reward
    lines = [
        Text(f"Step {run.steps:,}, in episode {number_of_episode:,}", "bold"),
        row("from", f"{_marked(run, move.state, '[]')} {how}: {world.actions[move.action].label}"),
        row("to", f"{reached} {outcome}".strip()),
        row(
            "reward",
            number(move.reward),
            f", shaped to {number(report.step.reward)}" if shaping else "",
        ),
        Text(),
    ]
    update = report.update
    if update.state < 0:
        lines.append(Text(printable(f"{learner.title} {learner.waiting}.")))
        return lines + _side_effects(run, worked, "its rule wrote to them", look)

    # A user's rule may report any target. It is taken apart only where the sum holds.
    if learner.next_value and isclose(
        update.target, report.step.reward + run.config.gamma * update.next_value
    ):
        meaning = "0, as the episode is over" if move.terminated else learner.next_value
        sums = f"{number(report.step.reward)} + {run.config.gamma:g} × {_term(update.next_value)}"
        lines += [
            row("target", f"{sums} = ", (number(update.target), "bold")),
            Text(printable(f"{'':9}reward + γ × {meaning}"), muted),
        ]
    elif learner.next_value:
        lines.append(row("target", (number(update.target), "bold")))
    else:
        first = f"{world.actions[update.action].label} at {world.describe_state(update.state)}"
        lines += [
            row("target", (number(update.target), "bold")),
            Text(printable(f"{'':9}{learner.whole_target}, from the move {first}"), muted),
        ]
    error = 0.0 if isclose(update.target, update.old) else update.target - update.old
    old, new = _told_apart(update.old, update.new)
    target, before = _told_apart(update.target, update.old, spare=2)
    difference = f"{target} − {f'({before})' if update.old < 0 else before} = "
    lines += [
        row("TD error" if learner.next_value else "error", difference, (f"{error:.3g}", "bold")),
        Text(f"{'':9}target − old value", muted),
        row(
            "new", f"{old} + {update.alpha:.3g} × {_term(float(f'{error:.3g}'))} = ", (new, "bold")
        ),
        Text(printable(f"{'':9}old + α × error, for {learner.estimate}"), muted),
    ]
    if run.config.learner.learns_values and update.old == run.config.initial_value != 0:
        hope = f"Values start at {number(update.old)}, so that untried moves look worth a try."
        lines += [Text(), Text(hope, muted)]
    if report.explored and not by_user and run.config.in_use().get("close_call"):
        lines += [Text(), Text("Whatever epsilon is, close calls get extra tries.", muted)]
    why = learner.side_effect or ("its rule wrote to them" if len(worked.changes) > 1 else "")
    return lines + _side_effects(run, worked, printable(why), look)


def _told_apart(old: float, new: float, spare: int = 0) -> tuple[str, str]:
    """Both numbers, with enough digits for a small change to show."""
    digits = max(next((n + spare for n in range(1, 10) if f"{old:.{n}g}" != f"{new:.{n}g}"), 4), 4)
    return f"{old:.{digits}g}", f"{new:.{digits}g}"


def _marked(run: RunView, state: int, marks: str) -> str:
    """A state, framed as it is on the grid."""
    return f"{marks[0]}{printable(run.world.describe_state(state))}{marks[1]}"


def _term(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _side_effects(run: RunView, worked: WorkedStep, why: str, look: Look) -> list[Text]:
    if not why or not worked.changes:
        return []
    largest = sorted(worked.changes, key=lambda change: -abs(change[3] - change[2]))
    return [Text(), Text(f"{count(len(largest), 'cell')} changed: {why}.")] + [
        Text(
            f"  {printable(run.world.describe_state(state))} {run.world.actions[action].arrow}  "
            f"{' to '.join(_told_apart(old, new))}",
            look.style("muted"),
        )
        for state, action, old, new in largest[:_LISTED_CHANGES]
    ]
