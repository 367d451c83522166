"""Telling which action a column is for, by what people call it."""

import re
from collections.abc import Sequence

from tui_lake.errors import InputError
from tui_lake.worlds.actions import Action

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
ARROWS = "".join(word for word in _MEANINGS if len(word) == 1) + "<>^"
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
    return numbered_order(theirs)


def numbered_order(names: Sequence[str]) -> list[int] | None:
    """The columns in the order of their numbers, if names such as `a3` give them all one."""
    numbers = [int(found[-1]) for name in names if (found := re.findall(r"\d{1,9}", name))]
    if len(numbers) == len(names) and is_count(numbers):
        return sorted(range(len(numbers)), key=numbers.__getitem__)
    return None


def is_action_word(text: str) -> bool:
    """Whether this is an action's name and no more, as `left` and `Pick up` are."""
    return len(text) > 1 and re.sub(r"^action\.|[\W_]", "", text.lower()) in _MEANINGS


def named_actions(text: str, actions: Sequence[Action]) -> list[int]:
    """The numbers of the actions that a text names in words or arrows, if it names no others."""
    ours = [_meaning(action.name) for action in actions]
    named = actions_in(text)
    return [ours.index(name) for name in named] if set(named) <= set(ours) else []


def alphabets(actions: Sequence[Action]) -> list[dict[str, int]]:
    """Each set of single letters for these actions, the likeliest first."""
    ours = {_meaning(action.name): at for at, action in enumerate(actions)}
    usual = [{key: ours[name] for key, name in keys.items() if name in ours} for keys in _INITIALS]
    drawn = {
        action.arrow.lower(): at for at, action in enumerate(actions) if action.arrow.isalpha()
    }
    initials = {action.name[0].lower(): at for at, action in enumerate(actions)}
    pointed = next((keys for keys in usual if keys.keys() & {*"<v>^"}), {})
    own = [initials] if len(initials) == len(actions) else []
    return [pointed | alphabet for alphabet in (drawn, *usual, *own)]


def _meaning(name: str) -> str | None:
    actions = actions_in(name)
    return actions[0] if len(actions) == 1 else None


def _by_initials(names: Sequence[str]) -> list[str | None]:
    letters = ["".join(_WORD.findall(name.lower())[-1:]) for name in names]
    for initials in _INITIALS:
        if sorted(letters) == sorted(initials):
            return [initials[letter] for letter in letters]
    return []
