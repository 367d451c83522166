"""One Bellman backup, worked through with its numbers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from rich.text import Text

from tui_lake.render.layers import value_name
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import arrows
from tui_lake.render.terminal.look import Look
from tui_lake.text import count, number, printable
from tui_lake.worlds.episodes import actual_move

if TYPE_CHECKING:
    from tui_lake.training.planner_engine import Backup
    from tui_lake.training.run import Run

_LISTED_ACTIONS, _LISTED_OUTCOMES = 4, 4


@dataclass(frozen=True)
class WorkedBackup:
    backup: "Backup"
    successors: list[int]

    @classmethod
    def of(cls, backup: "Backup", after: "Run") -> Self:
        model = after.world.exact_model
        return cls(
            backup, model.next_state[backup.state][model.probability[backup.state] > 0].tolist()
        )

    @property
    def state(self) -> int:
        return self.backup.state

    @property
    def marks(self) -> dict[int, str]:
        return dict.fromkeys(self.successors, "()") | {self.state: "[]"}


def explain_backup(run: RunView, worked: WorkedBackup, look: Look) -> list[Text]:
    """The outcome first, then each action's sum, the best first: a small pane shows the start."""
    assert run.plan
    state, stage, muted = worked.state, worked.backup.stage, look.style("muted")
    within = f", {stage}" if len(run.plan.stages) > 1 else ""
    lines = [
        Text(f"Backup {run.steps:,}, in iteration {run.plan.iteration:,}{within}", "bold"),
        *_outcome(run, worked.backup, look),
        Text(f"Q = Σ chance × (reward + γ × {_names(run)[0]} next)", muted),
    ]
    weight = worked.backup.old_policy if stage == "evaluation" else np.zeros(run.world.shape[1])
    best_first = np.lexsort((-run.table[state], -weight))
    if (
        len(best_first) > _LISTED_ACTIONS
    ):  # Of many, several can be one move, as too high a stake is.
        kinds = {tuple(_terms(run, worked.backup, each)): each for each in best_first[:200][::-1]}
        best_first = best_first[np.isin(best_first, [*kinds.values()])]
    for action in best_first[:_LISTED_ACTIONS]:
        label = printable(run.world.actions[action].label)
        lines.append(Text.assemble(f"{label}  Q = ", (number(run.table[state, action]), "bold")))
        lines += [Text(term, muted) for term in _terms(run, worked.backup, action)]
    if more := len(best_first[_LISTED_ACTIONS:]):
        lines.append(Text(f"and {count(more, 'other action')}", muted))
    return lines


def _names(run: RunView) -> tuple[str, str]:
    """Of the values that are read, and of those that are written."""
    assert run.plan
    if run.config.order != "synchronous" or len(run.plan.stages) > 1:
        return "V", "V"
    return value_name(run.plan.iteration - 1), value_name(run.plan.iteration)


def _outcome(run: RunView, backup: "Backup", look: Look) -> list[Text]:
    state, q_row = backup.state, run.table[backup.state]
    where = Text(printable(f"[{run.world.describe_state(state)}]"))
    if backup.stage == "improvement":
        old, new = (
            arrows([action for action, p in zip(run.world.actions, row, strict=True) if p], 4)
            for row in (backup.old_policy, run.policy[state])
        )
        if np.array_equal(backup.old_policy, run.policy[state]):
            return [where + printable(f" keeps {old}: no action is better")]
        gain = f": Q {number(q_row.max())} beats {number(backup.old_policy @ q_row)}"
        return [where + Text(printable(f" turns from {old} to {new}"), "bold") + gain]
    rule = "the largest Q" if backup.stage == "optimisation" else "the policy's mean Q"
    new_value = Text(number(run.state_values[state]), "bold")
    was = Text(f", {rule}; was {number(backup.old)}", look.style("muted"))
    return [where, Text.assemble(f"{_names(run)[1]} = ", new_value, was)]


def _terms(run: RunView, backup: "Backup", action: int) -> list[str]:
    model, at, chances = (
        run.world.exact_model,
        (backup.state, action),
        dict[tuple[int, float, bool], float](),
    )
    parts = (model.probability, model.next_state, model.reward, model.terminated)
    for chance, to, reward, ends in zip(*(part[at].tolist() for part in parts), strict=True):
        if chance:
            chances[to, reward, ends] = chances.get((to, reward, ends), 0) + chance
    likeliest = sorted(chances.items(), key=lambda item: -item[1])
    terms = [
        f"  {'+' if place else ' '} {chance:.3g} × ({number(reward)} + {run.config.gamma:g} × "
        f"{number(0 if ends else backup.read[to])})  {_way(run, backup.state, to, ends)}"
        for place, ((to, reward, ends), chance) in enumerate(likeliest[:_LISTED_OUTCOMES])
    ]
    more = len(likeliest) - _LISTED_OUTCOMES
    return terms + [f"  + {count(more, 'more outcome')}"] * (more > 0)


def _way(run: RunView, state: int, to: int, ends: bool) -> str:
    move = actual_move(run.world, state, to)
    way = "stays" if to == state else move.arrow if move else f"to {run.world.name_state(to)}"
    return printable(f"{way} ends" if ends and move else "ends" if ends else way)
