"""Telling which action a column is for, by what people call it."""

import re
from collections.abc import Sequence

from tui_lake.errors import InputError

_SYNONYMS = {
    "left": "west ← ⬅ ◀ ◄ ⇐ links gauche izquierda sinistra esquerda влево 左",
    "down": "south ↓ ⬇ ▼ ⇓ unten runter bas abajo giù baixo omlaag вниз 下",
    "right": "east → ➡ ▶ ► ⇒ rechts droite derecha destra direita вправо 右",
    "up": "north ↑ ⬆ ▲ ⇑ oben hoch haut arriba su cima omhoog вверх 上",
    "pickup": "pick",
    "dropoff": "drop",
    "stick": "stand stay",
    "hit": "twist draw",
}
_MEANINGS = {
    word: action for action, words in _SYNONYMS.items() for word in (action, *words.split())
}
_MOVES = ("left", "down", "right", "up")
# One letter says little, so these count only as whole sets.
_INITIALS = [
    *(
        dict(zip(keys, _MOVES, strict=True))
        for keys in ("ldru", "wsen", "asdw", "<v>^", "luro", "gbdh")
    ),
    dict(zip("wsenpd", (*_MOVES, "pickup", "dropoff"), strict=True)),
    {"s": "stick", "h": "hit"},
]
_WORD = re.compile(r"[a-zа-яù]+|[^\x00-\x7f]|[<>^]")


def actions_in(text: str) -> list[str]:
    """The actions that a text names, in its order: `Q_moveLeft` and `WEST (3)` give left."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    words = _WORD.findall(re.sub(r"pick[\W_]*up", "pickup", spaced))
    return list(dict.fromkeys(_MEANINGS[word] for word in words if word in _MEANINGS))


def listed_actions(text: str) -> list[str]:
    """The order given by a remark, such as `up, down, left, right` or `left=2, up=0, ...`."""
    actions = actions_in(text)
    numbers = [int(number) for number in re.findall(r"\b\d\b", text)]
    if re.search(r"\d ?[=:]|[=:] ?\d", text) and len(numbers) == len(actions) and is_count(numbers):
        return [action for _, action in sorted(zip(numbers, actions, strict=True))]
    return actions


def is_action_set(names: Sequence[str]) -> bool:
    """Whether each of these names another action."""
    actions = _by_initials(names) or [_meaning(name) for name in names]
    return None not in actions and len(set(actions)) == len(names) > 1


def is_count(numbers: Sequence[int]) -> bool:
    """Whether these count from 0 or from 1, in any order."""
    return any(sorted(numbers) == list(range(first, first + len(numbers))) for first in (0, 1))


def column_order(theirs: Sequence[str], ours: Sequence[str]) -> list[int] | None:
    """The column of each of our actions, or None if their names do not tell.

    Words come before numbers, as `up (0)` is numbered in the other program's own way.
    """
    wanted = [_meaning(name) or name for name in ours]
    given = _by_initials(theirs) or [_meaning(name) for name in theirs]
    known = [action for action in given if action in wanted]
    if known and len(set(known)) == len(known) >= max(len(wanted) - 1, 2):
        given = [action if action in wanted else None for action in given]
        return [given.index(action if action in known else None) for action in wanted]
    if known and any(each not in (own, None) for each, own in zip(given, wanted, strict=True)):
        raise InputError(
            f"its columns are named {', '.join(name[:20] for name in theirs)}, which cannot be "
            f"matched with the actions {', '.join(ours)}. Give them those names."
        )
    numbers = [int(found[-1]) for name in theirs if (found := re.findall(r"\d{1,9}", name))]
    if len(numbers) == len(theirs) and is_count(numbers):
        return sorted(range(len(numbers)), key=numbers.__getitem__)
    return None


def _meaning(name: str) -> str | None:
    actions = actions_in(name)
    return actions[0] if len(actions) == 1 else None


def _by_initials(names: Sequence[str]) -> list[str | None]:
    letters = ["".join(_WORD.findall(name.lower())[-1:]) for name in names]
    for initials in _INITIALS:
        if sorted(letters) == sorted(initials):
            return [initials[letter] for letter in letters]
    return []
