"""Why this arrow? Each action's outcomes and worth, and in a sentence why the best one is best."""

import numpy as np
from rich.text import Text

from tui_lake.analysis.scores import optimum
from tui_lake.render.explanations.outcomes import outcome_lines, possible
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.grid import LISTED_ACTIONS, distinct_actions, leading_actions
from tui_lake.render.terminal.look import Look
from tui_lake.text import number, percent, printable
from tui_lake.worlds.grid import Tile
from tui_lake.worlds.model import Floats


def looks_odd(run: RunView, state: int) -> bool:
    """Whether the arrow points at a wall, which is what makes people ask."""
    grid, action = run.world.grid, run.world.actions[int(run.policy[state].argmax())]
    if not (grid and action.offset and run.known[state] and run.policy[state].max() == 1):
        return False
    row, column, layer = grid.locate(state)
    row, column = row + action.offset[0], column + action.offset[1]
    is_inside = row in range(grid.height) and column in range(grid.width)
    return not is_inside or grid.tile(grid.state_at(row, column, layer)).look == "wall"


def explain_arrow(run: RunView, state: int, look: Look) -> list[Text]:
    world, muted = run.world, look.style("muted")
    if not world.playable[state]:
        return _explain_tile(run, state)
    is_place = world.grid and world.grid.is_a_place
    where = "here" if is_place else f"at {printable(world.describe_state(state))}"
    lines = [Text(f"Why this {'arrow' if is_place else 'action'} {where}?", "bold")]
    best = optimum(world, run.config.gamma).q_table[state] if world.model else None
    if run.config.policy and run.optimal_table is not None:
        best = run.optimal_table[state] + run.potential[state]
        lines += [
            Text("The policy is fixed. Each Q is of one move, and the policy after it."),
            Text(),
        ]
    elif best is not None:
        lines += [Text(printable(_verdict(run, state, best))), Text()]
    learned = "planned" if run.plan else "learned" if run.has_values else "prefers"
    has_tries = run.steps > 0 and not run.plan
    columns = [learned, *["exact" if run.config.policy else "optimal"] * (best is not None)]
    columns += ["tries"] * has_tries
    lines.append(Text(f"{'':12}" + "".join(f"{name:>9}" for name in columns), muted))
    for index in leading_actions(run, state, LISTED_ACTIONS):
        cells = [short(run.table[state, index], 6)]
        if best is not None:
            cells.append(short(best[index] - run.potential[state], 6))
        cells += [short(run.visits[state, index])] * has_tries
        chosen = bool(run.policy[state, index] > 0 and run.known[state])
        row = f"{world.actions[index].label + '*' * chosen:12}"
        lines.append(
            Text(row + "".join(f"{c:>9}" for c in cells), look.style("good") if chosen else "")
        )
        lines += [Text(f"  {line}", muted) for line in outcome_lines(run, state, index)]
    if best is None:
        lines += [Text(), Text("This world does not tell the odds of its outcomes.", muted)]
    elif is_place:
        lines.append(Text("(chance, the way it goes, the value there)", muted))
    return lines


def _explain_tile(run: RunView, state: int) -> list[Text]:
    tile = run.world.grid.tile(state) if run.world.grid else Tile("", noun="an ending", ends=True)
    pay = "what any step does" if tile.reward is None else number(tile.reward)
    if tile.look == "void":
        text = "No episode ever comes to this state."
    elif tile.look == "wall":
        text = "A move into it leaves the agent where it was, so no one ever chooses here."
    elif tile.to:
        text = (
            f"Arriving pays {pay}, and puts the agent at row {tile.to[0] + 1}, column "
            f"{tile.to[1] + 1}. The episode goes on from there, so no one ever chooses here."
        )
    else:
        effect = (
            "Its reward shows in the moves that lead here, and spreads back from them"
            if tile.look == "goal"
            else "The moves that may lead here lose whatever could have come after"
        )
        text = (
            f"Arriving pays {pay} and ends the episode. No move follows, so its own value is 0 "
            f"and it has no arrow. {effect}."
        )
    title = f"No arrow: this is {tile.noun}" if tile.look != "void" else "No such state"
    return [Text(printable(title), "bold"), Text(text)]


def _danger(run: RunView, state: int, action: int) -> tuple[float, str]:
    """The chance of meeting one, and what it is."""
    bad = [(p, t.noun) for p, _, t in possible(run, state, action) if t and t.look == "danger"]
    return sum(chance for chance, _ in bad), bad[0][1] if bad else ""


def _verdict(run: RunView, state: int, best: Floats) -> str:
    actions, chosen = run.world.actions, np.flatnonzero(run.policy[state])
    equals = np.flatnonzero(best >= best.max() - 1e-9 * abs(best.max()))
    agrees = bool(run.known[state] and np.isin(chosen, equals).all())
    right = int(chosen[0] if agrees else equals[0])
    dangers = [_danger(run, state, action) for action in range(len(actions))]
    riskiest = max(range(len(actions)), key=dangers.__getitem__)
    (own, _), (worst, noun) = dangers[right], dangers[riskiest]
    verdict = f"The best move is {actions[right].label}: "
    if own < worst:
        chance = f"leads to {noun} {percent(own)} of the time" if own else f"never leads to {noun}"
        verdict += f"it {chance}, against {percent(worst)} for {actions[riskiest].label}."
    else:
        verdict += "on average its outcomes are worth the most."
    distinct = distinct_actions(run, state)
    if others := [actions[at].label for at in equals if at != right and at in distinct]:
        verdict += (
            f" In truth, just as good: {', '.join(others[:3])}{' and more' * (len(others) > 3)}."
        )
    if run.config.slippery and "slippery" in run.config.takes:
        verdict += " A move can slip to either side, but never backwards."
        if agrees and looks_odd(run, state):
            back = tuple(-each for each in actions[right].offset or ())
            behind = next((each.name for each in actions if each.offset == back), "back")
            verdict += f" Facing the wall costs time, but it can never go {behind}."
    if agrees:
        return verdict
    lacks = "The planner has not found" if run.plan else "The agent has not learned"
    return f"{verdict} {lacks} that{' yet' * (run.steps > 0)}."
