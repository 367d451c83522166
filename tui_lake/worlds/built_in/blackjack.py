"""Gymnasium's Blackjack, with an endless deck: Sutton and Barto's Example 5.1."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from tui_lake.config import WorldSettings
from tui_lake.worlds.actions import Action
from tui_lake.worlds.environment import Recipe
from tui_lake.worlds.grid import FLOOR, VOID, Axis, Grid
from tui_lake.worlds.gym_world import gym_world
from tui_lake.worlds.model import Model, Outcome, model_from
from tui_lake.worlds.world import Kind, World

Hand = tuple[int, bool]
"""A sum, and whether an ace in it counts as 11."""

_CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
_STATES = np.arange(32 * 11 * 2).reshape(32, 11, 2)
_HIT = 1
# A 21 from the first two cards can pay more than one that was drawn, but the agent sees no
# difference. The model keeps it under this sum, which no hand has.
_NATURAL = 1


def _with_card(hand: Hand, card: int) -> Hand:
    hard = hand[0] - 10 * hand[1] + card
    usable = (hand[1] or card == 1) and hard + 10 <= 21
    return hard + 10 * usable, usable


@cache
def _dealer_ends(hand: Hand) -> dict[int, float]:
    """The chance of each final sum, with 0 for a bust. The dealer sticks from 17."""
    if hand[0] >= 17:
        return {hand[0] * (hand[0] <= 21): 1.0}
    ends: dict[int, float] = {}
    for card, chance in _CARDS.items():
        for end, onward in _dealer_ends(_with_card(hand, card)).items():
            ends[end] = ends.get(end, 0) + chance * onward
    return ends


def _outcomes(rules: Any, state: int, action: int) -> Iterator[Outcome]:
    total, showing, usable = map(int, np.unravel_index(state, _STATES.shape))
    is_natural = total == _NATURAL and usable
    total = 21 if is_natural else total
    if not showing or not (12 if usable else 4) <= total <= 21:
        yield 1.0, state, 0.0, True
    elif action == _HIT:
        for card, chance in _CARDS.items():
            after, ace = _with_card((total, bool(usable)), card)
            yield chance, _STATES[after, showing, int(ace)], -float(after > 21), after > 21
    else:
        ends, pays = _dealer_ends(_with_card((0, False), showing)), Counter[float]()
        for end, chance in ends.items():
            pays[np.sign(total - end)] += chance  # type: ignore[assignment]
        if is_natural and rules.sab:  # Only the dealer's own natural draws with it.
            draw = _CARDS.get(11 - showing, 0) if showing in (1, 10) else 0
            pays = Counter({0: draw, 1: 1 - draw})
        bonus = 1.5 if is_natural and rules.natural and not rules.sab else 1
        for pay, chance in pays.items():
            yield chance, _STATES[total, showing, usable], pay * bonus, True


def _model(rules: Any) -> Model:
    start = np.zeros(_STATES.shape)
    for first, second, showing in product(_CARDS, repeat=3):
        total, usable = _with_card(_with_card((0, False), first), second)
        chance = _CARDS[first] * _CARDS[second] * _CARDS[showing]
        start[_NATURAL if total == 21 else total, showing, int(usable)] += chance
    return model_from(partial(_outcomes, rules), start.ravel(), range(_STATES.size), range(2))


def _chart() -> Grid:
    """As in the book: the sum upwards, the dealer's card across, and a layer for the ace."""
    sums = np.arange(21, 3, -1)
    states = _STATES[sums, 1:].transpose(2, 0, 1)
    kinds = np.zeros_like(states)
    kinds[1, sums < 12] = 1
    return Grid(
        states,
        kinds,
        (FLOOR, VOID),
        dials=(Axis("ace", ("no usable ace", "usable ace")),),
        axes=(
            Axis("your sum", tuple(map(str, sums))),
            Axis("dealer shows", ("A", *map(str, range(2, 11)))),
        ),
    )


def _readings(state: int) -> dict[str, str]:
    total, showing, usable = map(int, np.unravel_index(state, _STATES.shape))
    return {
        "your sum": str(21 if total == _NATURAL else total),
        "dealer shows": "A" if showing == 1 else str(showing),
        "your ace counts 11": "yes" if usable else "no",
    }


def _ending(state: int, reward: float) -> str:
    if np.unravel_index(state, _STATES.shape)[0] > 21:
        return "went bust"
    return "won" if reward > 0 else "lost" if reward < 0 else "drew"


def build(settings: WorldSettings) -> World:
    world = gym_world(Recipe(str(settings.env), json.dumps(settings.env_args)))
    seen_as = _STATES.copy()
    seen_as[_NATURAL, 1:, 1] = _STATES[21, 1:, 1]
    return replace(
        world,
        title="Blackjack",
        task="Get nearer to 21 than the dealer does, without going over.",
        actions=(
            Action("stick", "S", effect="Stop here. The dealer draws to 17 or more."),
            Action("hit", "H", effect="Take another card. Over 21, you lose."),
        ),
        name_ending=_ending,
        readings=_readings,
        model=_model(world.spare_envs[0].env.unwrapped),
        seen_as=seen_as.ravel(),
        tutorials_step=True,
        grid=_chart(),
        state_legend="(sum, dealer, usable ace)",
    )


KINDS = (
    Kind(
        "Blackjack-v1",
        "Hit or stick against the dealer. The best play loses about 4% of a stake.",
        build,
        frozenset({"env_args"}),
        retired=("Blackjack-v0",),
        tables={(704, 2): {}},
        rank=3,
    ),
)
