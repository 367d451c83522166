"""What one cell of a policy means: an action's number, name, initial or arrow, or no action."""

import re
from collections.abc import Collection, Sequence

from tui_lake.errors import InputError
from tui_lake.storage.action_names import alphabets, named_actions
from tui_lake.worlds.actions import Action

ENDS = frozenset({"h", "g", "x", "t", "#", "■", "█", "hole", "goal", "wall", "terminal", "end"})
"""Marks for a tile on which no one stands."""
_BLANKS = frozenset({"", "-1", "-", "--", ".", "·", "*", "?", "_", "none", "null", "nan", "start"})


def is_mark(cell: str) -> bool:
    return cell.lower() in ENDS | _BLANKS


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


def meanings(
    cells: Collection[str], actions: Sequence[Action], numbered: Sequence[int]
) -> dict[str, list[int]]:
    """The actions in each cell that names any. `numbered` has the action for each number."""
    letters = {cell.lower() for cell in cells if len(cell) == 1 and cell.isalpha()}
    # One letter says little: D is down beside U, but right beside W, A and S.
    alphabet = max(alphabets(actions), key=lambda known: len(letters & known.keys()))
    numbers = {str(number): action for number, action in enumerate(numbered)}
    known = alphabet | numbers | {action.name.lower(): at for at, action in enumerate(actions)}
    found = {}
    for cell in cells:
        parts = [part.strip() for part in cell.lower().split("/")]
        if all(part in known for part in parts):
            found[cell] = [known[part] for part in parts]
        elif named := named_actions(cell, actions):
            found[cell] = named
        elif cell and all(letter in alphabet for letter in cell.lower()):
            found[cell] = [alphabet[letter] for letter in cell.lower()]
    return found


def action_order(names: str | Sequence[str | int], actions: Sequence[Action]) -> list[int]:
    """Our action for each that a user lists, as in `up,right,down,left`, `URDL` or `↑→↓←`."""
    if isinstance(names, str):
        listed = re.split(r"[,;/]" if re.search(r"[,;/]", names) else r"\s+", names.strip())
        listed = (
            list(listed[0].replace("\ufe0f", "")) if len(listed) == 1 < len(actions) else listed
        )
    elif isinstance(names, Collection):
        listed = [str(name) for name in names]
    else:
        raise InputError(f"actions must be a list of names, not {names!r}.")
    cells = [name.strip(" []()'\"") for name in listed if name.strip()]
    found = meanings(cells, actions, range(len(actions)))
    order = [action for cell in cells for action in found.get(cell, [])]
    if len(cells) == len(actions) and sorted(order) == list(range(len(actions))):
        return order
    ours = ",".join(action.name for action in actions[:8]) + ",..." * (len(actions) > 8)
    raise InputError(
        f"--actions must name each of the world's {len(actions)} actions once ({ours}), in the "
        f"table's order; not {str(names)[:80]!r}."
    )
