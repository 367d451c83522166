"""The arithmetic behind the table: one update worked through, and the reason for an arrow."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from rich.text import Text

from tui_lake.agents.agent import learner_named
from tui_lake.analysis.scores import optimum
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.look import Look
from tui_lake.text import count, number, percent
from tui_lake.training.timeline import move_of
from tui_lake.worlds.episodes import Episode, Move, actual_move, result_of, tile_reached
from tui_lake.worlds.grid import Tile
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
    """States whose eligibility traces are still alive."""

    @classmethod
    def between(cls, before: Floats, report: "Report", after: "Run") -> Self:
        table, memory = after.q_table, after.engine.memory
        cells = np.argwhere(table != before).tolist()
        changes = [(s, a, float(before[s, a]), float(table[s, a])) for s, a in cells]
        traces = memory.states[: memory.length[0]].tolist() if hasattr(memory, "weights") else []
        return cls(report, changes, traces)

    @property
    def marks(self) -> dict[int, str]:
        step = self.report.step
        touched = dict.fromkeys([*self.traces, *(change[0] for change in self.changes)], "··")
        return touched | {step.next_state: "()", step.state: "[]"}


def explain_step(
    run: RunView, worked: WorkedStep, look: Look, *, by_user: bool = False
) -> list[Text]:
    world, report, muted = run.world, worked.report, look.style("muted")
    move, learner = move_of(report), learner_named(run.config.algorithm)
    how = "explored" if report.explored else "exploited"
    if not run.config.learner.learns_values:
        how = "drew"
    if by_user:
        how = "your move"
    so_far = Episode(world, move.state, [move])
    ending = f": {so_far.ending()}" if so_far.ended else ""
    result = result_of(world, move).words if world.grid and world.grid.is_a_place else "reached"
    number_of_episode = run.episodes + (not ending)

    def row(label: str, *parts: str | tuple[str, str]) -> Text:
        return Text.assemble((f"{label:9}", muted), *parts)

    shaping = report.step.reward - move.reward
    lines = [
        Text(f"Step {run.steps:,}, in episode {number_of_episode:,}", "bold"),
        row("from", f"{_marked(run, move.state, '[]')}  {how}: {world.actions[move.action].label}"),
        row("to", f"{_marked(run, move.next_state, '()')}  {result}{ending}"),
        row(
            "reward",
            number(move.reward),
            f", shaped to {number(report.step.reward)}" if shaping else "",
        ),
        Text(),
    ]
    update = report.update
    if update.state < 0:
        return [*lines, Text(f"{run.method} learns nothing until the episode ends.")]

    if learner.next_value:
        meaning = "0, as the episode is over" if move.terminated else learner.next_value
        sums = f"{number(report.step.reward)} + {run.config.gamma:g} × {_term(update.next_value)}"
        lines += [
            row("target", f"{sums} = ", (number(update.target), "bold")),
            Text(f"{'':9}reward + γ × {meaning}", muted),
        ]
    else:
        first = f"{world.actions[update.action].label} in state {world.name_state(update.state)}"
        lines += [
            row("target", (number(update.target), "bold")),
            Text(
                f"{'':9}the discounted return of the episode, from its first move: {first}", muted
            ),
        ]
    error, (old, new) = update.target - update.old, _told_apart(update.old, update.new)
    lines += [
        row(
            "TD error" if learner.next_value else "error",
            f"{number(update.target)} − {_term(update.old)} = ",
            (number(error), "bold"),
        ),
        Text(f"{'':9}target − old value", muted),
        row("new", f"{old} + {update.alpha:.3g} × {_term(error)} = ", (new, "bold")),
        Text(f"{'':9}old + α × error, for {learner.estimate}", muted),
    ]
    if run.config.learner.learns_values and update.old == run.config.initial_value != 0:
        hope = f"Values start at {number(update.old)}, so that untried moves look worth a try."
        lines += [Text(), Text(hope, muted)]
    return lines + _side_effects(run, worked, learner.side_effect, look)


def _told_apart(old: float, new: float) -> tuple[str, str]:
    """Both numbers, with enough digits for a small change to show."""
    digits = next((n for n in range(4, 10) if f"{old:.{n}g}" != f"{new:.{n}g}"), 4)
    return f"{old:.{digits}g}", f"{new:.{digits}g}"


def _marked(run: RunView, state: int, marks: str) -> str:
    """A state, framed as it is on the grid."""
    name = run.world.name_state(state)
    return f"{marks[0]}{name}{marks[1]}" if run.world.grid else name


def _term(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _side_effects(run: RunView, worked: WorkedStep, why: str, look: Look) -> list[Text]:
    if not why or not worked.changes:
        return []
    largest = sorted(worked.changes, key=lambda change: -abs(change[3] - change[2]))
    return [Text(), Text(f"{count(len(largest), 'cell')} changed: {why}.")] + [
        Text(
            f"  state {run.world.name_state(state)} {run.world.actions[action].arrow}  "
            f"{' to '.join(_told_apart(old, new))}",
            look.style("muted"),
        )
        for state, action, old, new in largest[:_LISTED_CHANGES]
    ]


def explain_arrow(run: RunView, state: int, look: Look) -> list[Text]:
    """Each action's outcomes and worth, and in a sentence why the best one is best."""
    world, muted = run.world, look.style("muted")
    lines = [Text(f"Why this arrow in state {world.name_state(state)}?", "bold")]
    if not world.playable[state]:
        return [*lines, Text("No move is ever made from here.")]
    best = optimum(world, run.config.gamma).q_table[state] if world.model else None
    risks = _risks(run, state)
    learned = "learned" if run.config.learner.learns_values else "prefers"
    columns = [learned, "visits"] if best is None else [learned, "optimal", "risk", "visits"]
    lines.append(Text(f"{'':11}" + "".join(f"{name:>8}" for name in columns), muted))
    for index, action in enumerate(world.actions):
        cells = [short(run.table[state, index], 6)]
        if best is not None:
            cells += [short(best[index] - run.potential[state], 6), f"{risks[index]:.0%}"]
        cells.append(short(run.visits[state, index]))
        chosen = run.policy[state, index] > 0 and run.known[state]
        row = f"{action.label + ('*' if chosen else ''):11}" + "".join(
            f"{cell:>8}" for cell in cells
        )
        lines.append(Text(row, look.style("good") if chosen else ""))
        if best is not None:
            lines.append(Text(f"  {_outcomes(run, state, index)}", muted))
    if best is None:
        return [*lines, Text(), Text("This world does not tell the odds of its outcomes.", muted)]
    return [*lines, Text(), Text(_verdict(run, state, best, risks))]


def _risks(run: RunView, state: int) -> Floats:
    """For each action, the chance of a hole or of the cliff."""
    model = run.world.model
    if model is None or not run.world.has_goal:
        return np.zeros(len(run.world.actions))
    tiles = [[_tile(run, state, *at) for at in np.ndindex(model.reward[state].shape)]]
    bad = np.reshape([bool(t and t.look == "danger") for t in tiles[0]], model.reward[state].shape)
    return np.asarray((model.probability[state] * bad).sum(axis=1))


def _tile(run: RunView, state: int, action: int, outcome: int) -> Tile | None:
    model, at = run.world.exact_model, (state, action, outcome)
    move = Move(state, action, model.reward[at], int(model.next_state[at]), False, False)
    return tile_reached(run.world, move)


def _outcomes(run: RunView, state: int, action: int) -> str:
    world, model = run.world, run.world.exact_model
    chances: dict[str, float] = {}
    for at in np.flatnonzero(model.probability[state, action]):
        to = int(model.next_state[state, action, at])
        way = actual_move(world, state, to)
        label = "stay" if to == state else f"{way.arrow if way else 'to '}{world.name_state(to)}"
        if (tile := _tile(run, state, action, int(at))) and tile.label:
            label = f"{way.arrow if way and not tile.to else ''}{tile.label}"
        chances[label] = chances.get(label, 0) + model.probability[state, action, at]
    listed = sorted(chances.items(), key=lambda item: -item[1])
    shown = "  ".join(f"{chance:.0%} {label}" for label, chance in listed[:4])
    return f"{shown}  …" if len(listed) > 4 else shown


def _verdict(run: RunView, state: int, best: Floats, risks: Floats) -> str:
    actions, right = run.world.actions, int(best.argmax())
    chosen = np.flatnonzero(run.policy[state])
    agrees = bool(run.known[state] and (best[chosen] >= best.max() - 1e-9 * abs(best.max())).all())
    right = int(chosen[0]) if agrees else right
    reason = "on average its outcomes are worth the most"
    if risks[right] < risks.max():
        riskiest = int(risks.argmax())
        danger = (
            next(t.noun for t in run.world.grid.palette if t.look == "danger")
            if run.world.grid
            else ""
        )
        own = f"{percent(risks[right])} of the time" if risks[right] else "never"
        reason = (
            f"{actions[riskiest].label} leads into {danger} {percent(risks[riskiest])} of the "
            f"time, and this move {own}"
        )
    verdict = f"The best move is {actions[right].label}: {reason}."
    equals = np.flatnonzero(best >= best.max() - 1e-9 * abs(best.max()))
    if others := [actions[at].label for at in equals if at != right]:
        verdict += f" Just as good: {', '.join(others)}."
    if run.config.slippery and run.world.has_ice:
        verdict += " A move can slip to either side, but never backwards."
    if agrees:
        return verdict
    return f"{verdict} The agent has not learned that{' yet' if run.steps else ''}."
