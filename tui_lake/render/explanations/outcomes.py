"""Where a move leads: the true odds, and those that the learner has counted."""

from collections import defaultdict

import numpy as np

from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import short
from tui_lake.rule.learner import Counted
from tui_lake.text import printable
from tui_lake.worlds.episodes import Move, actual_move, tile_reached
from tui_lake.worlds.grid import Tile

_LISTED = 3

Arrival = tuple[int, bool]
"""The next state as the learner sees it, and whether the episode ends: all that it counts by."""


def outcome_lines(run: RunView, state: int, action: int) -> list[str]:
    """The likeliest outcomes side by side, with what was counted under each."""
    chances, labels = _true_odds(run, state, action) if run.world.model else ({}, {})
    times = _times(run, run.counted, (state, action), labels) if run.counted else {}
    weights, total = chances or times, sum(times.values())
    listed = sorted(weights, key=lambda label: -weights[label])[:_LISTED]
    rows = {}
    if chances:
        rows["true "] = [f"{chances[each]:.0%} {printable(each)}" for each in listed]
    if total:
        names = ["" if chances else f" {printable(each)}" for each in listed]
        came = [times.get(each, 0) for each in listed]
        rows["seen "] = [
            f"{n / total:.0%}{name} ({short(n)})" for n, name in zip(came, names, strict=True)
        ]
    widths = [max(map(len, column)) for column in zip(*rows.values(), strict=True)]
    more = ["…"] * (len(weights) > _LISTED)
    return [
        (heading * bool(run.counted) + "  ".join([*map(str.ljust, row, widths), *more])).rstrip()
        for heading, row in rows.items()
    ]


def possible(run: RunView, state: int, action: int) -> list[tuple[float, Move, Tile | None]]:
    model, found = run.world.exact_model, []
    for outcome in np.flatnonzero(model.probability[state, action])[:200]:
        at = (state, action, outcome)
        ends = bool(model.terminated[at])
        move = Move(state, action, float(model.reward[at]), int(model.next_state[at]), ends, False)
        found.append((float(model.probability[at]), move, tile_reached(run.world, move)))
    return found


def _true_odds(
    run: RunView, state: int, action: int
) -> tuple[dict[str, float], dict[Arrival, str]]:
    """The chance of each label, and the label of each arrival."""
    seen_as = run.world.as_seen(np.arange(run.world.n_states))
    found = [
        (chance, (int(seen_as[move.next_state]), move.terminated), _label(run, move, tile))
        for chance, move, tile in possible(run, state, action)
    ]
    alike: dict[Arrival, dict[str, None]] = defaultdict(dict)
    for _, arrival, label in found:
        alike[arrival][label] = None
    # Beside the counts, outcomes that differ only in their reward are one, as they are there.
    labels = {
        arrival: "ends" if arrival[1] and len(names) > 1 else "/".join(names)
        for arrival, names in alike.items()
    }
    chances: dict[str, float] = defaultdict(float)
    for chance, arrival, label in found:
        chances[labels[arrival] if run.counted else label] += chance
    return chances, labels


def _times(
    run: RunView, counted: Counted, pair: tuple[int, int], labels: dict[Arrival, str]
) -> dict[str, float]:
    times: dict[str, float] = defaultdict(float)
    for came, to, reward, ends in zip(*(each[pair].tolist() for each in counted), strict=True):
        if came:
            move = Move(*pair, reward, to, ends, False)
            label = labels.get((to, ends)) or _label(run, move, tile_reached(run.world, move))
            times[label] += came
    return times


def _label(run: RunView, move: Move, tile: Tile | None) -> str:
    """As the grid shows it: the way the agent goes, and what is written there."""
    world, to = run.world, move.next_state
    way = actual_move(world, move.state, to)
    if tile and tile.label:
        return f"{way.arrow + ' ' if way and not tile.to else ''}{tile.label}"
    if move.terminated:
        return f"ends, {move.reward:+.4g}"
    if to == move.state:
        return "stay"
    if way:
        return f"{way.arrow} {short(run.state_values[to])}"
    place = world.describe_state(to)
    if world.grid and world.grid.is_a_place and world.grid.dials:
        return world.grid.describe_layer(world.grid.locate(to)[2]).partition(", ")[0]
    return f"to {place if world.grid and world.grid.is_a_place else place.partition(', ')[0]}"
